"""The tree, and the orders in which to walk a collection."""
