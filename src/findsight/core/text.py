"""Text as it is compared, and as it is shown."""

import re
import unicodedata

# Letters whose mark is part of the code point, so that decomposing leaves them as they are.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "\u0131": "i"}
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# Latin, Greek and Cyrillic accents, and the vowel points that Hebrew and Arabic usually omit.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not mark where their words end.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)
_INDIC = "\u0900-\u0963\u0971-\u0dff"  # whose vowel signs are not letters to `re`
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_TOKEN = re.compile(rf"\d+|[{_UNSPACED}{_EMOJI}]|(?:[^\W\d_{_UNSPACED}]|[{_INDIC}])+")
# One point is always a decimal point, and one comma before three digits always groups them.
_NUMBER = re.compile(
    r"(?P<sign>[-+\u2212]?)(?P<whole>(?!\d+\.\d+$)"
    r"[1-9]\d{0,2}(?P<mark>[,. '\u2019\xa0\u202f])\d{3}(?:(?P=mark)\d{3}){0,3}|\d{1,15})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def fold(text: str) -> str:
    """The tokens of `text` without case, accents or punctuation, joined by spaces.

    Letters and digits part ("DSC0042" is "dsc 0042"), and each character of an unspaced script
    is a token, so that a phrase search finds 東京 in 東京タワー.
    """
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).casefold().translate(_PLAIN_LETTERS)
    return " ".join(_TOKEN.findall(text.lower()))


def readable(text: str) -> str:
    """`text` as valid Unicode: the bytes of a file name that were not UTF-8 become U+FFFD."""
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))


def printable(text: str) -> str:
    """`text` as XML can hold it: a control character becomes a space."""
    return _NOT_IN_XML.sub(" ", _SURROGATE.sub("\ufffd", text))


def unescaped(text: str) -> str:
    """With characters for references such as &eacute;. Python refuses to read a very long one."""
    from html import unescape

    return unescape(_LONG_REFERENCE.sub("\ufffd", text))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    return " ".join(readable(name).casefold().split())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock(seconds: float, decimals: int = 0) -> str:
    """A time in a recording, such as 1:05 or 2:01:05.4."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    end = f"{rest:0{2 + bool(decimals) + decimals}.{decimals}f}"
    return f"{hours}:{minutes:02}:{end}" if hours else f"{minutes}:{end}"


def number_in(text: str) -> float | None:
    """The number that a whole text is, as people write it: 1200, 1,200, 1 200, 4.5 or 4,5."""
    if not (match := _NUMBER.fullmatch(text)):
        return None
    whole = re.sub(r"\D", "", match["whole"])
    return float(f"{match['sign']}{whole}.{match['fraction'] or 0}".replace("\u2212", "-"))
