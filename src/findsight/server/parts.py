"""What the bodies of requests are built from."""

from findsight.search.parts import Body, Part

__all__ = ["Body", "Part"]
