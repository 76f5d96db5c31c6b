"""Word vectors, converted once and memory-mapped from then on."""
