"""Translation findings as sentences, charts and tables."""
