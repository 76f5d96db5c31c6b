"""The word pages."""
