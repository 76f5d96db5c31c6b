"""The word probes measure what word vectors and text encoders associate with each group."""
