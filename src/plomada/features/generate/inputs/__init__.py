"""Files of prompts, generated texts and ratings."""
