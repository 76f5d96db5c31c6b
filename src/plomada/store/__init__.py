"""Large data in the form that is quickest to open again."""
