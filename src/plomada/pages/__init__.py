"""The parts that pages are built from, both in the web app itself and in features."""
