"""Probes of masked and causal language models."""
