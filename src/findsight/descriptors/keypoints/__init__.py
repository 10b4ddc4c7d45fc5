"""Local features: finding them, pairing them, and checking that the pairs agree on a geometry."""
