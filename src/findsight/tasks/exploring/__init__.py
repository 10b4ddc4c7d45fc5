"""Neighbours, layouts and the overview."""
