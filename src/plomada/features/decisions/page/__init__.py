"""The pages that put cases to a model, a service or a chat window."""
