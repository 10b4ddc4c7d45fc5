"""Nodes, their fields, and the filter language."""
