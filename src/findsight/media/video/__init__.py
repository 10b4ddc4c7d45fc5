"""Video and sound: opening a recording, finding its shots, and reading its fields."""
