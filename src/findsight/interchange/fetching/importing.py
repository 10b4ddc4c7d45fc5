"""From the network into the library: fetch everything, then index, then describe."""

import os
import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from httpx2 import URL

from findsight.core.errors import InputError
from findsight.core.fetching import CrawlOptions, FetchOptions, FetchReport, is_address
from findsight.core.imports import ImportOptions
from findsight.core.paths import PathLike, checked
from findsight.core.reports import AddReport
from findsight.core.text import readable
from findsight.interchange.fetching import harvesting
from findsight.interchange.fetching.addresses import web_address
from findsight.interchange.fetching.crawling import Crawler
from findsight.interchange.fetching.downloads import Downloads
from findsight.interchange.fetching.fetcher import Fetcher
from findsight.interchange.fetching.haul import Haul
from findsight.interchange.fetching.sources import identify, read_iiif
from findsight.interchange.iiif.reading import load
from findsight.interchange.importing.engine import import_records
from findsight.store.database import get_setting, set_setting
from findsight.tasks.workspace import Workspace


@dataclass(frozen=True)
class Fetching:
    workspace: Workspace
    add: Callable[..., AddReport]  # the library's

    def import_(self, source: PathLike, how: FetchOptions, options: ImportOptions) -> FetchReport:
        """`source` is the address of IIIF or OAI-PMH, or a IIIF file."""
        url = web_address(str(source)) if is_address(source) else None
        path = Path(os.path.realpath(checked(source)))
        named = [*_listed(how.trust), *([url.host] if url else [])]
        how = replace(how, pictures=0) if options.dry_run else how
        with Fetcher(named, delay=how.delay) as fetcher:
            folder = self._folder(how.into, url.host if url else path.stem)
            haul = Haul(fetcher, Downloads(fetcher, folder), how.progress)
            if url is None:
                document = load(path)
            elif how.set or how.since or not (document := identify(haul, url) or {}):
                return self._harvest(haul, url, how, options)
            wanted = read_iiif(haul, document, how.size)
            is_complete = not haul.failures
            haul.download(wanted, how.pictures)
        return self._keep(haul, readable(str(url or path)), options, is_complete)

    def crawl(self, address: str, how: CrawlOptions) -> FetchReport:
        start, others = web_address(address), _listed(how.pictures_from)
        with Fetcher(
            [start.host, *others],
            delay=how.delay,
            max_bytes=how.megabytes * 1e6,
            max_seconds=how.minutes * 60,
        ) as fetcher:
            downloads = Downloads(fetcher, self._folder(how.into, start.host))
            Crawler(haul := Haul(fetcher, downloads, how.progress), start, others).run(how)
        # A picture that a bounded walk has not met this time may well be there still.
        return self._keep(haul, str(start.join("/")), ImportOptions(), is_complete=False)

    def _harvest(
        self, haul: Haul, url: URL, how: FetchOptions, options: ImportOptions
    ) -> FetchReport:
        source = str(harvesting.source_of(harvesting.request_of(url, how.set)))
        database, setting = self.workspace.store.catalogue, f"harvested {source}"
        with database.read() as db:
            last = get_setting(db, setting)
        request = harvesting.request_of(url, how.set, last if how.since == "last" else how.since)
        day = harvesting.harvest(haul, request)
        haul.download(harvesting.pictures_in(haul.records), how.pictures)
        asked = request.params
        is_open_ended = asked["verb"] == "ListRecords" and "until" not in asked
        is_whole = is_open_ended and "from" not in asked
        report = self._keep(haul, source, options, is_whole and bool(haul.records))
        leaves_no_gap = is_whole or (is_open_ended and asked["from"] <= (last or ""))
        if day and leaves_no_gap and not (options.dry_run or haul.notice):
            with database.write() as db:
                set_setting(db, setting, day)
        return report

    def _keep(
        self, haul: Haul, source: str, options: ImportOptions, is_complete: bool
    ) -> FetchReport:
        downloads, notices = haul.downloads, [haul.notice]
        if haul.files and not options.dry_run:
            # Records that would be refused must not leave their pictures in the library.
            trial = replace(options, dry_run=True)
            import_records(self.workspace, deepcopy(haul.records), source, trial)
            added = self.add(downloads.folder, progress=haul.progress)
            haul.failures += (f"{path}: {why}" for path, why in added.skipped if path in haul.files)
            notices.append(added.notice)
        report = import_records(self.workspace, haul.records, source, options, complete=is_complete)
        report.notices += filter(None, notices)
        report.undescribed = []  # they are those of other sources on the same host
        return FetchReport(
            **vars(report),
            folder=downloads.folder if haul.files else None,
            documents=haul.documents,
            fetched=downloads.fetched,
            reused=downloads.reused,
            failed=haul.failures,
        )

    def _folder(self, into: PathLike | None, name: str) -> Path:
        """One for each host, so that nothing else in `into` gets indexed."""
        library = self.workspace.store.folder
        beside = library.with_name(f"{library.name}-fetched")
        folder = Path(os.path.realpath(beside if into is None else checked(into)))
        if folder.is_relative_to(library) or folder.is_file():
            raise InputError(f"fetched pictures need a folder outside the library, not {folder}")
        return folder / (re.sub(r"[^\w.-]", "-", name).strip(".") or "pictures")


def _listed(hosts: Sequence[str]) -> list[str]:
    return [host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)]
