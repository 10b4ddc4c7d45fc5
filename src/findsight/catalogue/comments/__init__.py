"""Comments: where they are anchored, and how they are found."""
