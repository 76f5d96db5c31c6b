"""The things examined: what each can do, and the adapters that make it so."""
