"""The findsight command."""
