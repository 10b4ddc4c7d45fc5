"""The history of people's work: reading it, and undoing."""
