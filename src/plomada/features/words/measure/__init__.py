"""The word probes, and the calculations that they share."""
