"""Has candidates ranked, and measures how each group fares."""
