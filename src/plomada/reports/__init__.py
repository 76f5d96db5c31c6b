"""Turns a finding into sentences, charts and tables, once for the web, the terminal and reports."""
