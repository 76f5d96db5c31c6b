"""Ranks texts for a query, with an encoder, a cross-encoder, a service, a function or a chat model."""
