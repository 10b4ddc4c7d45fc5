"""From pixels or encoder output to arrays, and their scores."""
