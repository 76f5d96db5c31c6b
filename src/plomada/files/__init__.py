"""Files as people save them, read into plain values."""
