"""The guided first audit, which takes a newcomer from a hypothesis to a report."""
