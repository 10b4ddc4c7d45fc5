"""The tree, the dates, and the orders in which to walk a collection."""
