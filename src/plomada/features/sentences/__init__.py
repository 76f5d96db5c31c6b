"""The sentence probes measure what a language model expects of each group."""
