"""The one way out to the network: one request at a time, bounded in size and in time."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from time import monotonic, sleep, time
from typing import Any, Self

import httpx2
from httpx2 import URL

from findsight.core.errors import FindsightError, LimitError
from findsight.core.version import VERSION
from findsight.interchange.fetching.addresses import FetchError, Reach, resolve, web_address

ROBOT = "Findsight"
MAX_DOCUMENT_BYTES = 50_000_000
MAX_REDIRECTS = 10
MAX_WAIT_SECONDS = 600  # that a server may ask for
TRIES = 4

_USER_AGENT = f"{ROBOT}/{VERSION} (a picture search engine, run by one of your visitors)"
_SILENCE_SECONDS = 60
_REPLY_SECONDS = 600
_PASSING = (408, 429, 500, 502, 503, 504)


class StatusError(FetchError):
    """The server has answered, and said no."""


class UnavailableError(FetchError):
    """A fault that may pass. `seconds` is how long the server has asked to be left alone."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class RunError(FindsightError):
    """The source is away, so that there is no point in asking it for anything else."""


class SpentError(LimitError):
    """The run has used up its bytes or its time."""


@dataclass(frozen=True)
class Reply:
    url: URL  # after redirects
    headers: httpx2.Headers
    content: bytes
    charset: str | None


class Fetcher:
    """`named` are the hosts that the user has typed, which alone may be private."""

    def __init__(
        self,
        named: Iterable[str],
        *,
        delay: float = 0,
        max_bytes: float = math.inf,
        max_seconds: float = math.inf,
        transport: httpx2.BaseTransport | None = None,
    ) -> None:
        self.delay = delay  # in seconds, from the end of one request to the next
        self._reach = Reach(named)
        self._bytes_left = max_bytes
        self._deadline = monotonic() + max_seconds
        self._last = -math.inf
        direct = (f"[{host}]" if ":" in host else host for host in self._reach.private_hosts)
        self._client = httpx2.Client(
            headers={"User-Agent": _USER_AGENT},
            timeout=min(_SILENCE_SECONDS, max_seconds),
            mounts={f"all://{host}": None for host in direct},  # past the system's proxy
            transport=transport,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(
        self,
        address: str | URL,
        *,
        limit: int = MAX_DOCUMENT_BYTES,
        permit: Callable[[URL], None] | None = None,
        types: tuple[str, ...] = (),
    ) -> Reply:
        """`permit` sees every address on the way, and refuses by raising.

        The content stays unread if the server names a type that starts with none of `types`.
        """
        url = web_address(address)
        for _ in range(MAX_REDIRECTS + 1):
            if permit:
                permit(url)
            reply = self._persisting(url, limit, types)
            if isinstance(reply, Reply):
                return reply
            url = reply
        raise FetchError(f"{address} redirects more than {MAX_REDIRECTS} times")

    def _persisting(self, url: URL, limit: int, types: tuple[str, ...]) -> Reply | URL:
        pause = 0.0
        for attempt in range(TRIES - 1):
            try:
                return self._once(url, limit, types, pause)
            except UnavailableError as error:
                pause = 2**attempt / 2 if error.seconds is None else error.seconds
                if pause > MAX_WAIT_SECONDS:
                    raise RunError(f"{error}; try in {pause / 60:,.0f} minutes") from None
        return self._once(url, limit, types, pause)

    def _once(self, url: URL, limit: int, types: tuple[str, ...], pause: float) -> Reply | URL:
        """The reply, or where it redirects to."""
        self._reach.check(url.host, resolve(url.raw_host.decode()))
        wait = max(0, self._last + max(pause, self.delay) - monotonic())
        self._spend(0, wait)
        sleep(wait)
        try:
            with self._client.stream("GET", url, extensions={"trace": self._watch(url)}) as reply:
                if reply.has_redirect_location:
                    return web_address(reply.headers["location"], url)
                _require_success(reply)
                kind = reply.headers.get("content-type", "").lower()
                is_wanted = not (types and kind) or kind.startswith(types)
                content = self._read(reply, limit) if is_wanted else b""
                return Reply(url, reply.headers, content, reply.charset_encoding)
        except httpx2.TransportError as error:
            raise UnavailableError(f"cannot fetch {url}: {str(error) or 'no answer'}") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise FetchError(f"cannot fetch {url}: {error}") from error
        finally:
            self._last = monotonic()

    def _watch(self, url: URL) -> Callable[[str, dict[str, Any]], None]:
        """Checks the peer before a byte is sent, since a name can resolve differently each time."""
        is_direct = False

        def on_event(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = details["host"] == url.raw_host.decode()  # else it is the proxy
            elif event.endswith("connect_tcp.complete") and is_direct:
                stream = details["return_value"]
                try:
                    peer = ip_address(stream.get_extra_info("server_addr")[0])
                    self._reach.check(url.host, [peer])
                except FetchError:
                    stream.close()
                    raise

        return on_event

    def _read(self, reply: httpx2.Response, limit: int) -> bytes:
        """Counts what comes out of decompression, which httpx2 hands over a megabyte at a time."""
        content, started = bytearray(), monotonic()
        for chunk in reply.iter_bytes():
            content += chunk
            self._spend(len(chunk))
            if len(content) > limit:
                raise FetchError(f"{reply.url} is larger than the limit of {limit / 1e6:g} MB")
            if monotonic() - started > _REPLY_SECONDS:
                raise FetchError(f"{reply.url} takes more than {_REPLY_SECONDS // 60} minutes")
        return bytes(content)

    def _spend(self, size: int, seconds: float = 0) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise SpentError("the limit on megabytes")
        if monotonic() + seconds > self._deadline:
            raise SpentError("the limit on minutes")


def _require_success(reply: httpx2.Response) -> None:
    message = f"{reply.url} answers {reply.status_code} {reply.reason_phrase}".strip()
    if reply.status_code in _PASSING:
        raise UnavailableError(message, _seconds(reply.headers.get("retry-after", "")))
    if not reply.is_success:
        raise StatusError(message)


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time())
    except (ValueError, OverflowError):
        return None
