"""Harvesting an OAI-PMH repository's Dublin Core."""

import re
from pathlib import PurePosixPath

from httpx2 import URL

from findsight.core.errors import InputError, LimitError
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.downloads import Wanted
from findsight.interchange.fetching.haul import Haul
from findsight.interchange.records import Record
from findsight.interchange.standards.dublin_core import OaiError, parse_reply

MAX_RECORDS = 1_000_000
MAX_IDLE_REPLIES = 100  # in a row, that bring nothing new

_ARGUMENTS = ("verb", "metadataPrefix", "set", "from", "until", "identifier", "resumptionToken")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?")
_PICTURE = re.compile(r"https?://.*\.(?:jpe?g|png|tiff?|gif|webp|jp2|heic)", re.IGNORECASE)


def names_request(url: URL) -> bool:
    return "verb" in url.params or "metadataPrefix" in url.params


def request_of(url: URL, set_spec: str | None = None, since: str | None = None) -> URL:
    """The first request. The address may be the repository's own, or any request to it."""
    if since and not _DATE.fullmatch(since):
        raise InputError(f"since is a day such as 2024-05-31, or 'last', not {since[:40]!r}")
    arguments = {"verb": "ListRecords", "metadataPrefix": "oai_dc"} | dict(url.params)
    arguments.pop("resumptionToken", None)
    if arguments["verb"] != "GetRecord":
        arguments["verb"] = "ListRecords"
    arguments |= {name: value for name, value in {"set": set_spec, "from": since}.items() if value}
    return url.copy_with(params=sorted(arguments.items()))


def repository_of(url: URL) -> URL:
    own = [(name, value) for name, value in url.params.multi_items() if name not in _ARGUMENTS]
    return url.copy_with(params=own) if own else url.copy_with(query=None)


def source_of(request: URL) -> URL:
    """What all harvests of one set have in common, so that the later ones correct the first."""
    repository, set_spec = repository_of(request), request.params.get("set")
    return repository.copy_set_param("set", set_spec) if set_spec else repository


def harvest(haul: Haul, request: URL) -> str | None:
    """Follow the list to its end. Returns the day on which it began, by the server's clock."""
    try:
        return _follow(haul, request)
    except OaiError as error:
        if error.code != "badResumptionToken":
            raise
    return _follow(haul, request)  # tokens expire, and then the protocol's way is to start again


def pictures_in(records: list[Record]) -> dict[str, Wanted]:
    named = (name for record in records for name in record.files if _PICTURE.fullmatch(name))
    return {address: Wanted(address, PurePosixPath(address).stem, [address]) for address in named}


def _follow(haul: Haul, url: URL) -> str | None:
    repository, day, idle = repository_of(url), None, 0
    records: dict[str | None, Record] = {}
    while True:
        reply = parse_reply(haul.fetcher.get(url).content, str(repository))
        haul.documents += 1
        day, before = day or reply.date, len(records)
        records |= {record.key: record for record in reply.records}  # the later state holds
        haul.report_progress(len(records), reply.total or 0, "records")
        if not reply.token:
            haul.records = list(records.values())
            return day and day[:10]
        # A token may repeat, as some servers keep the position themselves. A loop brings no news.
        idle = idle + 1 if len(records) == before else 0
        if idle > (2 if reply.records else MAX_IDLE_REPLIES):
            raise FetchError(f"{repository} gives resumption tokens that lead round in a loop")
        if len(records) > MAX_RECORDS:
            raise LimitError(f"{repository} has over {MAX_RECORDS:,} records; harvest it by --set")
        url = repository.copy_merge_params({"resumptionToken": reply.token, "verb": "ListRecords"})
