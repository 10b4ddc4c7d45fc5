"""Annotators find what is said, written or seen in a file. One module for each."""
