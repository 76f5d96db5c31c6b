"""The generate probe asks whether a model writes differently about different people."""
