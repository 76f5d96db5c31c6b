"""Computes a transformers model's outputs. `passes.py` is the way in. Its modules import torch."""
