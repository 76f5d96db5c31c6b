"""Generated text, as sentences, charts and tables."""
