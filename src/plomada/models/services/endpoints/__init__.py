"""Any JSON endpoint: the file that describes one, and making that file from an example request."""
