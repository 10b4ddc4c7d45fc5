"""Findsight and a peer, measured in one run."""
