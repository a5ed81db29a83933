"""The private-address rule: a crawl of a public site reaches nothing inside the user's own network.

>>> [is_private(ip_address(one)) for one in ("10.0.0.1", "::ffff:127.0.0.1", "2001:4860::1")]
[True, True, False]
"""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from webfold import urls
from webfold.reasons import Reason, Refusal

type Address = IPv4Address | IPv6Address

# IPv6 ranges whose last four bytes are an IPv4 address: mapped, compatible, translated and NAT64.
WRAPPING_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "::/96", "::ffff:0:0:0/96", "64:ff9b::/96")))


def is_private(address: Address) -> bool:
    """Whether the address is anything but one host on the public internet."""
    if isinstance(address, IPv6Address):
        if any(address in network for network in WRAPPING_IPV4):
            return is_private(IPv4Address(address.packed[-4:]))
        if address.is_site_local:
            return True
    return not address.is_global or address.is_multicast


async def look_up(name: str) -> list[Address]:
    """IPv4 comes first, since a network with broken IPv6 is commoner than the reverse."""
    try:
        return [ip_address(name)]
    except ValueError:
        pass
    try:
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        # A proxy may know these names for its own machine even where this one does not.
        return [ip_address("127.0.0.1")] if f".{name}".rstrip(".").endswith(".localhost") else []
    return sorted(dict.fromkeys(ip_address(entry[4][0]) for entry in found), key=lambda address: address.version)


class AddressGuard:
    """Each name is looked up once, and connections go to the very addresses that were checked."""

    def __init__(self, seed: str) -> None:
        self.seed_name = urls.hostname(seed).strip("[]")
        self.known: dict[str, list[Address]] = {}

    async def allowed(self, name: str) -> list[Address]:
        """The name's addresses that the crawl may connect to. Raises a Refusal if it has only others."""
        addresses = await self.addresses_of(name)
        public = [address for address in addresses if not is_private(address)]
        if public == addresses or await self.seed_is_private():
            return addresses
        if not public:
            raise Refusal(Reason.PRIVATE, f"{name} is on a private address, and the seed is not")
        return public

    async def seed_is_private(self) -> bool:
        """Local files count as private. A name with public addresses beside private ones does not."""
        if not self.seed_name:
            return True
        addresses = await self.addresses_of(self.seed_name)
        return bool(addresses) and all(map(is_private, addresses))

    async def addresses_of(self, name: str) -> list[Address]:
        if name not in self.known and (found := await look_up(name)):
            self.known.setdefault(name, found)
        return self.known.get(name, [])
