"""Albums, saved searches, exports and evaluation."""
