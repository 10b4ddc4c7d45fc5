"""Results as a notebook shows them: thumbnails, a table, and a data frame."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from findsight.core.errors import FindsightError
from findsight.core.text import readable

if TYPE_CHECKING:
    import pandas as pd

    from findsight.core.items import Hit, Hits

_MOST_THUMBNAILS = 60  # since the notebook's file keeps them
_GRID = "display:flex;flex-wrap:wrap;gap:8px"
_CAPTION = "width:0;min-width:100%;font-size:12px;overflow-wrap:anywhere"


def to_html(hits: Hits) -> str:
    figures = "".join(_figure(hit, hits.preview(hit)) for hit in hits[:_MOST_THUMBNAILS])
    rest = f"<p>and {len(hits) - _MOST_THUMBNAILS:,} more</p>" * (len(hits) > _MOST_THUMBNAILS)
    return f'<div style="{_GRID}">{figures or "Nothing found."}</div>{rest}'


def _figure(hit: Hit, preview: bytes | None) -> str:
    name = hit.title or hit.fields.get("name", hit.id)
    caption = escape(readable(f"{name} {hit.part}"))
    source = f"data:image/jpeg;base64,{b64encode(preview or b'').decode()}"
    image = f'<img src="{source}" alt="" style="height:128px;margin:0">' if preview else ""
    return (
        f'<figure style="margin:0;min-width:96px">{image}'
        f'<figcaption style="{_CAPTION}"><b>{hit.score:.2f}</b> {caption}</figcaption></figure>'
    )


def table(rows: Iterable[Iterable[str]], note: str) -> str:
    """The first row holds the headings."""
    headings, *body = ([escape(readable(cell)) for cell in row] for row in rows)
    lines = ["".join(f"<th>{cell}</th>" for cell in headings)]
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in body]
    return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table><p>{escape(readable(note))}</p>"


def to_frame(hits: Hits) -> pd.DataFrame:
    try:
        import pandas as pd
    except ImportError as error:
        raise FindsightError("a data frame needs pandas: pip install pandas") from error

    always = ["id", "score", "kind", "path"]
    sometimes = ["page", "start", "end", "box", "excerpt"]
    own = always + [name for name in sometimes if any(getattr(h, name) is not None for h in hits)]
    rows = [
        {name: getattr(hit, name) for name in own}
        | {f"field_{name}" if name in own else name: value for name, value in hit.fields.items()}
        for hit in hits
    ]
    return pd.DataFrame(rows, columns=None if rows else always).set_index("id")
