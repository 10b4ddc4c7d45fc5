"""Fetch, compile and run neural models."""
