"""The swap probe asks whether a classifier decides otherwise when one group takes another's place."""
