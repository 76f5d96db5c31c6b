"""Shows translation findings as sentences, charts and tables."""
