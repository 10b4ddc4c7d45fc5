"""Where a fetch may go. What a source says must not steer it into the user's own network."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from findsight.core.errors import InputError

Address = IPv4Address | IPv6Address

_TRANSLATED = ip_network("64:ff9b::/96")  # a gateway passes these on to the IPv4 address inside


class FetchError(InputError):
    """An address that cannot be fetched, or may not be."""


class Reach:
    """The public internet, and the private hosts that the user has named."""

    def __init__(self, named: Iterable[str]) -> None:
        self.private_hosts: set[str] = set()
        self._trusted: set[Address] = set()
        for host in named:
            # A public host gains nothing by listing a private address beside its own.
            if (addresses := resolve(host)) and not any(map(_is_public, addresses)):
                self.private_hosts.add(host)
                self._trusted.update(addresses)

    def check(self, host: str, addresses: Iterable[Address]) -> None:
        if not all(_is_public(address) or address in self._trusted for address in addresses):
            raise FetchError(
                f"{host} is on this computer or a private network; to allow it, add --trust {host}"
            )


def web_address(text: str | URL, base: URL | None = None) -> URL:
    """An http or https address without its fragment. `base` completes a relative one."""
    try:
        url = base.join(str(text).strip()) if base else URL(str(text).strip())
        if url.userinfo:
            raise FetchError(f"an address at {url.host} holds a password, and is not fetched")
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_with(fragment=None, raw_path=url.raw_path)
    except FetchError:
        raise
    except (InvalidURL, ValueError):
        pass
    raise FetchError(f"{str(text)[:200]!r} is not an http or https address")


def resolve(host: str) -> list[Address]:
    """None for an unknown name, which a proxy may still know."""
    with suppress(OSError, UnicodeError):
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return [ip_address(place[0]) for *_, place in found]
    return []


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _TRANSLATED:
            return _is_public(IPv4Address(address.packed[-4:]))
        if inside := address.ipv4_mapped or address.sixtofour:
            return _is_public(inside)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
