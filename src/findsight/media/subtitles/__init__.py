"""Subtitles as timed lines of plain text."""
