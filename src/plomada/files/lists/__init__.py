"""Word lists as people type, save and export them."""
