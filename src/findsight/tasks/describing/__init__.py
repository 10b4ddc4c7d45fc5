"""Cataloguing: schemes, description units, and the files of one item."""
