"""The questions probe asks whether a model falls back on a stereotype where there is a right answer."""
