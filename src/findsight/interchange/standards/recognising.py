"""Which standard a file is in, judged by its start."""

import re

SIGNATURE = "<!-- Written by Findsight -->"

_NOT_CATALOGUES = {"html", "svg", "gpx", "kml", "workbook", "table"}
_ROOTS = {"ead": "EAD", "eadgrp": "EAD", "mpeg7": "MPEG-7", "didl": "DIDL", "xmpmeta": "XMP"}
_BLANK = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # with the byte order marks
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(rb"<(?:!DOCTYPE\s+)?(?:[\w.-]{1,40}:)?([\w.-]+)", re.IGNORECASE)
_JSON = re.compile(rb'\[\s*(?:\{|\]\s*\Z)|\{ *"[^\n]*(?:\}\s*\n|\Z)')
_OWN_JSON = re.compile(rb'\W*(?:line":\s*\d+,|id":\s*\d+,\s*"kind")')


def is_export(head: bytes) -> bool:
    """Whether Findsight wrote it. Any sidecar counts, as it repeats what its picture says."""
    is_own = is_signed(head) or _OWN_JSON.match(head) is not None
    return is_own or standard_of(head) in ("XMP", "XMP in a ZIP")


def is_signed(head: bytes) -> bool:
    return SIGNATURE.encode() in head[:200]


def standard_of(head: bytes) -> str | None:
    """Any other XML may hold Dublin Core somewhere, and its reader says so if it does not."""
    if head.startswith(b"PK\x03\x04"):
        return "XMP in a ZIP" if b".xmp" in head[:2048].lower() else None
    text = head.replace(b"\0", b"").lstrip(_BLANK)  # which makes UTF-16 legible enough
    if _JSON.match(text):
        return None if b'"@context"' in text else "JSON"
    if not text.startswith(b"<") or not (root := _ROOT.search(_COMMENT.sub(b"", text))):
        return None
    name = root[1].decode().lower()
    return None if name in _NOT_CATALOGUES else _ROOTS.get(name, "Dublin Core")
