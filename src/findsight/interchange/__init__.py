"""Items to and from the formats that other programs read and write."""
