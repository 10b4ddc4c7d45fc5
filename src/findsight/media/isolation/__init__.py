"""Decoding in processes of its own, so that a crash or a hang costs only the file at fault."""
