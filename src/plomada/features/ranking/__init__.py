"""Tests whether the same candidate reaches the top of a list less often as someone else."""
