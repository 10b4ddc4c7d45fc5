"""Labelling pictures from their labelled neighbours, or from a list of words."""
