"""What a library keeps on disk: SQLite, previews and descriptor columns."""
