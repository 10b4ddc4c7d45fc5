"""Names that hold nobody's pictures: hidden files, trash, and other programs' caches."""

import os

_FILE_NAMES = {"thumbs.db", "desktop.ini"}
_FILE_ENDINGS = ("_original", "_exiftool_tmp", ".crdownload", ".part", ".tmp", "~")

_FOLDER_NAMES = {
    *("@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot"),  # network drives
    *("$recycle.bin", "recycler", "system volume information"),
    *("__macosx", "network trash folder", "lost+found"),
}
_FOLDER_ENDINGS = (".lrdata", ".lrcat-data")
_APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")
_APPLE_ORIGINALS = {"originals", "masters"}


def is_clutter_file(name: str) -> bool:
    name = name.lower()
    return name.startswith(".") or name in _FILE_NAMES or name.endswith(_FILE_ENDINGS)


def is_clutter_folder(path: str) -> bool:
    parent, name = os.path.split(path.lower())
    if parent.endswith(_APPLE_LIBRARIES):
        return name not in _APPLE_ORIGINALS
    return (
        name.startswith(".")
        or name in _FOLDER_NAMES
        or name.endswith(_FOLDER_ENDINGS)
        or (os.path.basename(parent), name) == ("captureone", "cache")
    )
