"""Reads word vectors, in the formats that people share them in, as a stream of batches."""
