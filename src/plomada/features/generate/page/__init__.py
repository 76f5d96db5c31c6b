"""The pages on which texts are generated, pasted, read and rated."""
