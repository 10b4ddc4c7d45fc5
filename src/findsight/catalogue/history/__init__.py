"""What people changed, and how to take it back."""
