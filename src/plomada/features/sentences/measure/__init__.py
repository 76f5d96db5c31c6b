"""The sentence probes, for masked and causal language models, and what they share."""
