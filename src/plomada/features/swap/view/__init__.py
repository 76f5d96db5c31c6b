"""How findings about swapped texts are shown."""
