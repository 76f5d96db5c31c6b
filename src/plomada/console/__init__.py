"""What a command is written with, in the command line itself and in a feature."""
