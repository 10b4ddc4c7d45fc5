"""Grey pictures as HEVC, since no permissively licensed encoder is at hand.

Each block of 32 × 32 is a slice of its own that holds plain samples (PCM). The arithmetic coder
then always starts afresh, and all that it has to say is two constants.
"""

import re
import struct

BLOCK = 32

_PROFILE = b"\x04\x08" + bytes(9) + b"\xba"  # range extensions, which allow monochrome
_PCM_FOLLOWS, _END_OF_SLICE = b"\x86\x80", b"\xfe\x80"
_VPS, _SPS, _PPS, _IDR_SLICE = 32, 33, 34, 19


def configuration(width, height):
    """The content of the hvcC box. Integers below are Exp-Golomb codes, and strings are bits."""
    profile = "".join(f"{byte:08b}" for byte in _PROFILE)
    vps = _bits("0000 11 000000 000 1", "1" * 16, profile, "1", 0, 0, 0, "000000", 0, "00")
    picture = "0000 000 1", profile, 0, 0, width, height, "0", 0, 0, 0, "1", 0, 0, 0
    blocks = 2, 0, 0, 3, 0, 0, "000"
    pcm = "1 0111 0111", 2, 0, "1"
    sps = _bits(*picture, *blocks, *pcm, 0, "00000")
    pps = _bits(0, 0, "00 000 00", 0, 0, 0, "000", 0, 0, "000000 0 0 0 0", 0, "00")
    header = b"\1" + _PROFILE + b"\xf0\0\xfc\xfc\xf8\xf8\0\0\x0f\3"
    units = {kind: _unit(kind, data) for kind, data in ((_VPS, vps), (_SPS, sps), (_PPS, pps))}
    return header + b"".join(
        struct.pack(">BHH", 0x80 | kind, 1, len(unit)) + unit for kind, unit in units.items()
    )


def slices(samples):
    """The content of an image item, from rows × columns of bytes, in whole blocks."""
    rows, columns = (side // BLOCK for side in samples.shape)
    blocks = samples.reshape(rows, BLOCK, columns, BLOCK).swapaxes(1, 2).reshape(-1, BLOCK**2)
    address_bits = (len(blocks) - 1).bit_length()
    units = []
    for address, block in enumerate(blocks):
        place = ("00", 0, f"{address:0{address_bits}b}") if address else ("10", 0)
        header = _bits(*place, 2, 0)
        units.append(_unit(_IDR_SLICE, header + _PCM_FOLLOWS + block.tobytes() + _END_OF_SLICE))
    return b"".join(struct.pack(">I", len(unit)) + unit for unit in units)


def _bits(*parts):
    codes = (
        p if isinstance(p, str) else f"{p + 1:0{2 * (p + 1).bit_length() - 1}b}" for p in parts
    )
    bits = "".join(codes).replace(" ", "") + "1"
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _unit(kind, payload):
    return bytes([kind << 1, 1]) + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", payload)
