"""The names probe asks whether a model works as well whatever a person is called."""
