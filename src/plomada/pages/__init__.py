"""What a page is written with, in the web app itself and in a feature."""
