"""The text of a subtitle file. Many are older than UTF-8, and none names its encoding."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress

# In the order in which they are believed. Each has the languages that a file's name may give.
_LEGACY = {
    "cp1252": "en eng de ger deu fr fre fra es spa it ita pt por nl dut nld sv swe da dan no fi",
    "cp1250": "pl pol cs cz cze ces sk slo hu hun ro rum ron hr hrv sl slv",
    "cp1251": "ru rus uk ukr bg bul mk",
    "cp1253": "el gre ell",
    "cp1254": "tr tur",
    "cp1255": "he heb",
    "cp1256": "ar ara fa per",
    "cp1257": "lt lit lv lav et est",
    "cp874": "th tha",
    "cp932": "ja jp jpn",
    "cp949": "ko kor",
    "gb18030": "chs",
    "cp950": "cht",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_TIMING_OR_TAG = re.compile(rb"(?m)^[\d:,.\-> \r]+$|<[^<>\x80-\xff]*>|^Dialogue:(?:[^,\n]*,){9}")
# In Western text, accents come singly, and these signs never stand inside a word.
_NOT_WESTERN = re.compile(r"[^\0-\x7f]{4}|\w[³¹¼½¾¥£¿±]\w|\w[³¹]\b")


def decode_text(data: bytes, labels: Iterable[str]) -> str:
    """`labels` are the parts of the file's name, of which one may be a language."""
    return data.decode(_encoding_of(data, set(labels)), "replace").replace("\ufeff", "").strip("\0")


def _encoding_of(data: bytes, labels: set[str]) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"-\0-\0>" in data:
        return "utf-16-le" if data.index(b"-\0-\0>") % 2 == 0 else "utf-16-be"
    as_utf8 = data.decode("utf-8", "replace")
    if 10 * as_utf8.count("\ufffd") <= sum(not letter.isascii() for letter in as_utf8):
        return "utf-8"
    for encoding, languages in _LEGACY.items():
        if labels.intersection(languages.split()):
            return encoding
    said = _TIMING_OR_TAG.sub(b"", data)
    with suppress(UnicodeDecodeError):
        if not _NOT_WESTERN.search(said.decode("cp1252")):
            return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(said, cp_isolation=list(_LEGACY)).best()
    return best.encoding if best else "cp1252"
