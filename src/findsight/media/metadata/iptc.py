"""IPTC-IIM records as fields."""

import re
from collections import defaultdict
from collections.abc import Iterator

from findsight.core.fields import Fields
from findsight.media.metadata.values import text, tidy

PHOTOSHOP_RESOURCE = 0x0404

_DATASETS = {
    "title": (5, 105),
    "identifier": (103,),
    "caption": (120,),
    "tag": (25,),
    "creator": (80,),
    "place": (92,),
    "city": (90,),
    "region": (95,),
    "country": (101,),
    "credit": (110,),
    "rights": (116,),
}
_CHARSET, _DATE, _TIME = (1, 90), (2, 55), (2, 60)
# ISO 2022 escapes end in a letter that names the character set.
_CODECS = {b"%G": "utf-8", b"-A": "cp1252", b"-B": "iso8859-2", b"-F": "iso8859-7"} | {
    b"-G": "iso8859-6",
    b"-H": "iso8859-8",
    b"-L": "iso8859-5",
    b"-M": "iso8859-9",
}
# Bytes that are unused or rare in Windows-1252 but are é, è, ä, ö and the like on old Macs.
_MAC_ROMAN_LETTER = re.compile(rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x87-\x8a\x8e\x9f]")


def iptc_fields(block: bytes) -> Fields:
    datasets: defaultdict[tuple[int, int], list[bytes]] = defaultdict(list)
    for key, value in _datasets(block):
        datasets[key].append(value)
    codec = _CODECS.get(b"".join(datasets[_CHARSET])[-2:])
    texts = {
        name: [_decode(value, codec) for number in numbers for value in datasets[2, number]]
        for name, numbers in _DATASETS.items()
    }
    return tidy(**texts, date=_date(text(b"".join(datasets[_DATE])), b"".join(datasets[_TIME])))


def _datasets(block: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
    at = 0
    while at + 5 <= len(block) and block[at] == 0x1C:
        start, length = at + 5, int.from_bytes(block[at + 3 : at + 5])
        if length & 0x8000:  # the length of the real length
            start += length & 0x7FFF
            length = int.from_bytes(block[at + 5 : start])
        yield (block[at + 1], block[at + 2]), block[start : start + length]
        at = start + length


def _decode(value: bytes, declared: str | None) -> str:
    """Most files declare no character set, and some declare the wrong one."""
    for codec in (declared or "utf-8", "utf-8"):
        try:
            return value.decode(codec)
        except UnicodeDecodeError:
            continue
    return value.decode("mac-roman" if _MAC_ROMAN_LETTER.search(value) else "cp1252")


def _date(day: str, time: bytes) -> str:
    if not (len(day) == 8 and day.isdecimal()):
        return day
    day = f"{day[:4]}-{day[4:6]}-{day[6:]}"
    clock = re.match(r"(\d\d):?(\d\d):?(\d\d)", text(time))
    # Editors write midnight for a time that they do not know.
    return f"{day}T{':'.join(clock.groups())}" if clock and clock[0].strip("0:") else day
