"""Files whose bytes are in the cloud: opening one would start a download."""

import os
import sys

# The field of `os.stat` that tells, and its bits.
if sys.platform == "win32":
    _OFFLINE, _RECALL_ON_OPEN, _RECALL_ON_DATA_ACCESS = 0x1000, 0x40000, 0x400000
    FLAGS, IN_CLOUD = "st_file_attributes", _OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_DATA_ACCESS
else:
    FLAGS, IN_CLOUD = "st_flags", 0x40000000  # SF_DATALESS of macOS


def is_in_cloud(path: os.PathLike[str]) -> bool:
    return bool(getattr(os.stat(path), FLAGS, 0) & IN_CLOUD)
