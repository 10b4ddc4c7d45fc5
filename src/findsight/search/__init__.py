"""From a query tree to ranked hits."""
