"""Groups of copies."""
