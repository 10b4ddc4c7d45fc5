"""The addresses under which the server may be reached."""

import ipaddress
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from findsight.core.errors import InputError

LOOPBACK = "127.0.0.1"

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Addresses:
    host: str = LOOPBACK  # on which it listens
    origins: tuple[str, ...] = ()  # that people type, such as that of a proxy

    @classmethod
    def of(cls, host: str, urls: Sequence[str]) -> "Addresses":
        return cls(host.strip("[]").lower(), tuple(map(_origin_of, urls)))

    @property
    def is_public(self) -> bool:
        """Whether other computers may reach it."""
        return bool(self.origins) or not self._is_on_loopback

    def url(self, port: int) -> str:
        """Where to open the page."""
        if self.origins:
            return f"{self.origins[0]}/"
        name = {"": LOOPBACK, "0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{name}]' if ':' in name else name}:{port}/"

    def answers_to(self, host: str) -> bool:
        """A foreign name that resolves to this computer is how DNS rebinding reads a server."""
        name = _without_port(host)
        if name in (*_LOOPBACK_NAMES, self.host, *map(_name_in, self.origins)):
            return True
        if self._is_on_loopback:
            return False
        own = socket.gethostname().lower()
        return name in (own, f"{own}.local") or _as_number(name) is not None

    def is_own(self, origin: str, host: str, scheme: str) -> bool:
        """Whether a page from `origin` is ours. A proxy may have put another name in `host`."""
        return origin in (f"{scheme}://{host}", *self.origins)

    @property
    def _is_on_loopback(self) -> bool:
        number = _as_number(self.host)
        return number.is_loopback if number else self.host == "localhost"


def _origin_of(url: str) -> str:
    try:
        parts = urlsplit(url.lower())
        port, name = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        name = ""
    if not name or parts.scheme not in _USUAL_PORTS or parts.path.strip("/") or parts.username:
        raise InputError(f"{url[:200]!r} is not an address like https://archive.example.org")
    suffix = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{suffix}"


def _name_in(origin: str) -> str:
    return _without_port(origin.partition("://")[2])


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return name if colon and port.isdecimal() else host


def _as_number(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return None
