"""Exif, IPTC, XMP and Takeout records as fields. Standard library only."""
