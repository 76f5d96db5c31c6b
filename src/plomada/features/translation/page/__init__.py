"""The translation pages."""
