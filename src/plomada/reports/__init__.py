"""A finding as sentence, chart and table, written once for the web, the terminal and reports."""
