"""From a file to upright sRGB pixels, pages and embedded metadata."""
