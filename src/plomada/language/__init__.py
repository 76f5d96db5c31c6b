"""Words and grammar: tokens, frequencies, inflection, and swapping one group for another."""
