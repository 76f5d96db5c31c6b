"""English, where a swap reaches pronouns, titles and articles."""
