"""Tests which gender a translator gives each occupation, and why."""
