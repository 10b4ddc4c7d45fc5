"""A polite, bounded walk through one web site, for its pictures."""

from collections import deque
from collections.abc import Sequence
from pathlib import PurePosixPath

from httpx2 import URL
from protego import Protego

from findsight.core.fetching import CrawlOptions
from findsight.core.fields import Fields
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.downloads import Wanted
from findsight.interchange.fetching.fetcher import ROBOT, SpentError, StatusError
from findsight.interchange.fetching.haul import Haul
from findsight.interchange.fetching.web_pages import ICON_SIDE, Shown, read_page
from findsight.interchange.records import Record

MAX_PAGE_BYTES = 5_000_000

_HTML = ("text/html", "application/xhtml")


class Crawler:
    """Breadth first from `start`. Pictures may also come from `picture_hosts`."""

    def __init__(self, haul: Haul, start: URL, picture_hosts: Sequence[str] = ()) -> None:
        self._haul = haul
        self._start = start
        self._picture_hosts = picture_hosts
        self._robots: dict[URL, Protego] = {}
        self._pictures: set[URL] = set()

    def run(self, bounds: CrawlOptions) -> None:
        queue, known = deque([(self._start, 0)]), {self._start}
        try:
            while queue:
                url, depth = queue.popleft()
                links = self._visit(url) if depth else self._read(url)
                self._haul.report_progress(len(known) - len(queue), len(known), "pages")
                for link in links if depth < bounds.depth else ():
                    if link in known or not self._is_on_site(link):
                        continue
                    if len(known) < bounds.pages:
                        known.add(link)
                        queue.append((link, depth + 1))
                    else:
                        self._haul.notice = "Stopped at the limit on pages."
        except SpentError as limit:
            self._haul.notice = f"Stopped at {limit}. Another run keeps what is there."

    def _visit(self, url: URL) -> list[URL]:
        with self._haul.noting_failure():
            return self._read(url)
        return []

    def _read(self, url: URL) -> list[URL]:
        """Takes a page's pictures, and returns its links."""
        haul = self._haul
        reply = haul.fetcher.get(url, limit=MAX_PAGE_BYTES, permit=self._permit, types=_HTML)
        if not reply.content and url == self._start:
            raise FetchError(f"{url} is not a web page")
        haul.documents += 1
        page = read_page(reply)
        for shown in page.pictures:
            if shown.addresses[0] not in self._pictures:
                self._pictures.update(shown.addresses)
                with haul.noting_failure():
                    self._take(shown)
        return page.links

    def _take(self, shown: Shown) -> None:
        addresses = [str(url) for url in shown.addresses]
        wanted = Wanted(addresses[0], PurePosixPath(shown.addresses[0].path).stem, addresses)
        path = self._haul.downloads.get(wanted, permit=self._permit_picture, least_side=ICON_SIDE)
        if path:
            fields: Fields = {**shown.fields, "source_url": [wanted.key]}
            self._haul.records.append(Record(fields, wanted.key, [str(path)], origin=wanted.key))
            self._haul.files.append(path)

    def _is_on_site(self, url: URL) -> bool:
        """With or without www, and by http or https."""
        here, there = ((u.host.removeprefix("www."), u.port) for u in (self._start, url))
        return here == there

    def _permit(self, url: URL) -> None:
        if not self._is_on_site(url):
            raise FetchError(f"{url} is on another site")
        self._ask_robots(url)

    def _permit_picture(self, url: URL) -> None:
        if not self._is_on_site(url) and url.host not in self._picture_hosts:
            raise FetchError(
                f"{url} is on another site; to take it, add --pictures-from {url.host}"
            )
        self._ask_robots(url)

    def _ask_robots(self, url: URL) -> None:
        """As RFC 9309 has it, a missing robots.txt allows all, and an unreachable one nothing."""
        fetcher, address = self._haul.fetcher, url.join("/robots.txt")
        if address not in self._robots:
            try:
                text = fetcher.get(address, limit=MAX_PAGE_BYTES).content
            except StatusError:
                text = b""
            rules = self._robots[address] = Protego.parse(text.decode("utf-8-sig", "replace"))
            fetcher.delay = max(fetcher.delay, rules.crawl_delay(ROBOT) or 0)
        if not self._robots[address].can_fetch(str(url), ROBOT):
            raise FetchError(f"the site's robots.txt asks robots to keep away from {url}")
