"""The files of labelling: the user's tree of IRMA codes, and the plot of confusions."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from findsight.core.errors import InputError
from findsight.core.paths import PathLike
from findsight.interchange.tables import TextFile
from findsight.interchange.writing import plot_destination, write_whole
from findsight.store.folder import Store
from findsight.tasks.labels.irma import CodeTree
from findsight.tasks.labels.labels import TreeFiles
from findsight.tasks.labels.results import Validation

_AXES = 4
_WHOLE_CODE = re.compile(r"(?<![0-9a-z])[0-9a-z]{4}(?:-[0-9a-z]{3}){3}(?![0-9a-z])")
_ENTRY = re.compile(r"""[\s\[("']*([0-9a-z]{1,4})(?:[\])"']|[\s,;|:]|$)""")


@dataclass(frozen=True)
class LabelFiles:
    store: Store

    def read_tree(self, files: TreeFiles) -> CodeTree:
        return read_code_tree(files)

    def plotter(self, to: PathLike, *, overwrite: bool) -> Callable[[Validation], None]:
        """A bad name is refused now, before the work."""
        from findsight.tasks.labels.plotting import plot

        path, format = plot_destination(self.store, to, overwrite=overwrite)
        return lambda validation: write_whole(path, [plot(validation, format)])


def read_code_tree(files: TreeFiles) -> CodeTree:
    """Either a table that holds whole codes anywhere, or an outline of each axis in turn."""
    sources = [files] if isinstance(files, str | bytes | os.PathLike) else files
    texts = [TextFile.read(source, "the code tree") for source in sources]
    codes = [code.split("-") for file in texts for code in _WHOLE_CODE.findall(_plain(file))]
    axes = [axis for file in texts for axis in _outlines(file)]
    # An outline may quote a whole code as an example, and a table's row numbers are no outline.
    if len(axes) == _AXES and len(codes) < min(map(len, axes)):
        return CodeTree(axes)
    if codes:
        return CodeTree(list(zip(*codes, strict=True)))
    raise InputError(
        f"{', '.join(file.name for file in texts)}: found {len(axes)} of {_AXES} axes. Give whole "
        "codes such as 1121-110-414-700, or each axis in turn with a code at the start of each line"
    )


def _outlines(file: TextFile) -> list[list[str]]:
    """Lines such as `[112] analog` or `112;analog`. A new axis starts the top level again."""
    axes: list[list[str]] = []
    tops: set[str] = set()
    for entry in filter(None, map(_ENTRY.match, _plain(file).splitlines())):
        code = entry[1]
        if code in ("0", "1") and (not axes or code in tops):
            axes.append([])
            tops = set()
        # Other lines are titles, or names that have run on.
        if axes and (len(code) == 1 or code[0] in tops):
            axes[-1].append(code)
            tops.add(code[0])
    return axes


def _plain(file: TextFile) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", file.text.lower())
