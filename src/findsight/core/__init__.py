"""Value types that every other part shares."""
