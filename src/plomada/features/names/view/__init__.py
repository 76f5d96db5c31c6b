"""How findings about names are shown."""
