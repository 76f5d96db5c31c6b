"""Does what the command line, the app and Python all ask for: it turns names into objects and runs them."""
