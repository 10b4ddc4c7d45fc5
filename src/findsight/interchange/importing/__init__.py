"""Catalogues into the library: read, match to files, compare with the last import, apply."""
