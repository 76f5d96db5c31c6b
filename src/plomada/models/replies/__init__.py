"""What is read from a model's reply: its reasoning, and whether it refuses."""
