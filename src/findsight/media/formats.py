"""Tell a file's format from its first bytes."""

import os.path
import re

HEAD_BYTES = 2048
LIVE_SECONDS = 5  # that the video of a Live Photo lasts at most


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


RAW_SUFFIXES = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl"
    " sr2 srf srw"
)
PICTURE_SUFFIXES = RAW_SUFFIXES | _suffixes(
    "apng avif bmp dcm dicom gif heic heif hif j2c j2k jfif jp2 jpe jpeg jpf jpg jpx jxl mpo"
    " pbm pdf pgm png pnm ppm psb psd tif tiff webp"
)
VIDEO_SUFFIXES = _suffixes("3g2 3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv vob webm wmv")
AUDIO_SUFFIXES = _suffixes("aac aif aiff amr caf flac m4a m4b mka mp3 oga ogg opus wav wma")
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES | AUDIO_SUFFIXES

_NETPBM_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_SIGNATURES = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG\r\n\x1a\n",
    "dicom": rb".{128}DICM",  # ahead of TIFF, since the preamble may hold a TIFF header
    "webp": rb"RIFF....WEBP",
    "gif": rb"GIF8[79]a",
    "raw": rb"II\*\0....CR\x02|IIR[OS]\x08\0|MMOR\0\0|IIU\0|FUJIFILMCCD-RAW|\0MRM|II....HEAPCCDR"
    rb"|....ftypcrx ",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "bmp": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",  # ends in a known header size
    "jxl": rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n",
    "jpeg2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  \r\n\x87\n",
    "psd": rb"8BPS\0[\x01\x02]",
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-\d",
    "netpbm": rb"P(?:4G\d+G\d+\s|1G\d+G\d+G[01]|[2356]G\d+G\d+G\d+\s)".replace(b"G", _NETPBM_GAP),
    "video": rb"\x1a\x45\xdf\xa3|RIFF....AVI |FLV\x01|\0\0\x01[\xba\xb3]|\x30\x26\xb2\x75\x8e\x66"
    rb"|\x06\x0e\x2b\x34\x02\x05|OggS.{24,200}?\x80theora|\0...(?:moov|mdat|wide)"
    rb"|(?=.*\0)(?:(?:G.{187}){4}|(?:....G.{187}){4})",  # transport stream packets, not text
    "audio": rb"ID3[\x02-\x04]\0|R(?:IFF|F64)....WAVE|fLaC[\0\x80]|OggS\0|FORM....AIF[FC]|caff\0"
    rb"|#!AMR\n",
}
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), pattern) for name, pattern in _SIGNATURES.items()),
    re.DOTALL,
)
_DNG_VERSION_ENTRIES = (b"\x12\xc6\x01\0\x04\0\0\0", b"\xc6\x12\0\x01\0\0\0\x04")
_DICOM_FIRST_GROUPS = (b"\x02\0", b"\x08\0")
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_AUDIO_BRANDS = {b"M4A ", b"M4B ", b"M4P "}


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def sniff(head: bytes, name: str) -> str | None:
    """The format of a file that starts with `head`, "video" or "audio" for any such, or None.

    The name only breaks ties: most RAW files are TIFF on the outside, and old DICOM files and
    bare MP3 streams have no signature.
    """
    if match := _SIGNATURE.match(head):
        if match.lastgroup == "tiff" and _is_raw_in_tiff(head, name):
            return "raw"
        return match.lastgroup
    if head[4:8] == b"ftyp":
        return _format_by_brand(head)
    if head.startswith(_DICOM_FIRST_GROUPS) and suffix_of(name) in (".dcm", ".dicom"):
        return "dicom"
    return "audio" if head.startswith(b"\xff") and suffix_of(name) in (".mp3", ".aac") else None


def _is_raw_in_tiff(head: bytes, name: str) -> bool:
    return suffix_of(name) in RAW_SUFFIXES or any(entry in head for entry in _DNG_VERSION_ENTRIES)


def _format_by_brand(head: bytes) -> str | None:
    box = head[: int.from_bytes(head[:4])]
    brands = {box[start : start + 4] for start in range(8, len(box), 4)}
    if brands & {b"avif", b"avis"}:
        return "avif"
    if brands & _HEIF_BRANDS:
        return "heic"
    return "audio" if head[8:12] in _AUDIO_BRANDS else "video"
