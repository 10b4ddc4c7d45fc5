"""Finding out what is at an address, and fetching its records with their pictures."""

from contextlib import suppress
from pathlib import PurePosixPath

from httpx2 import URL

from findsight.core.errors import InputError, LimitError
from findsight.interchange.fetching import harvesting
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.downloads import Wanted, safe_name
from findsight.interchange.fetching.fetcher import StatusError
from findsight.interchange.fetching.haul import Haul
from findsight.interchange.iiif.properties import Resource, id_of
from findsight.interchange.iiif.reading import Reader, parse
from findsight.interchange.records import Record, every

MAX_DOCUMENTS = 20_000  # manifests and collections in one run


def identify(haul: Haul, url: URL) -> Resource | None:
    """The IIIF document at `url`, or None if it is an OAI-PMH repository."""
    if harvesting.names_request(url):
        return None
    try:
        reply = haul.fetcher.get(url)
    except StatusError:  # as some repositories answer when they are asked nothing
        if _is_repository(haul, url):
            return None
        raise
    start = reply.content[:4096].lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith((b"{", b"[")):
        haul.documents += 1
        document = parse(reply.content, str(url))
        return document | {"id": id_of(document) or str(url)}
    if b"<OAI-PMH" in start or _is_repository(haul, url):
        return None
    raise InputError(
        f"{url} is neither IIIF nor OAI-PMH. For a web site use `findsight crawl`; "
        "a catalogue file must be downloaded first"
    )


def read_iiif(haul: Haul, document: Resource, size: int) -> dict[str, Wanted]:
    """Follows a collection to its manifests. Returns their pictures, of at most `size` a side."""

    def follow(address: str) -> Resource | None:
        if haul.documents >= MAX_DOCUMENTS:
            raise LimitError(
                f"this collection has over {MAX_DOCUMENTS:,} parts; import one of them"
            )
        haul.documents += 1
        haul.report_progress(haul.documents, 0, "manifests")
        with haul.noting_failure():
            content = haul.fetcher.get(address).content
            try:
                return parse(content, address)
            except InputError as error:
                raise FetchError(str(error)) from None
        return None

    reader = Reader(follow)
    haul.records = [reader.record(document)]
    wanted: dict[str, Wanted] = {}
    for manifest in reader.manifests:
        # A picture that stands alone needs no folder. Numbers keep the others in their order.
        folder = safe_name(_title(manifest), manifest.key or "") if manifest.parts else ""
        shown = (key for record in every([manifest]) for key in record.files)
        for number, key in enumerate(dict.fromkeys(shown), 1):
            painting = reader.paintings[key]
            name = (
                f"{number:04} {PurePosixPath(painting.name).stem}" if folder else _title(manifest)
            )
            if painting.is_picture:
                wanted.setdefault(key, Wanted(key, name, painting.addresses(size), folder))
    return wanted


def _title(record: Record) -> str:
    return str(next(iter(record.fields.get("title", [])), ""))


def _is_repository(haul: Haul, url: URL) -> bool:
    with suppress(FetchError):
        return (
            b"<repositoryName" in haul.fetcher.get(url.copy_set_param("verb", "Identify")).content
        )
    return False
