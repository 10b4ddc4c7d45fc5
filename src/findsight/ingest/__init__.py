"""From folders to a library: walk, compare, read, describe."""
