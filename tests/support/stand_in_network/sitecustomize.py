"""A world made of loopback addresses, in which 127.0.0.1 counts as public and the others as private.

Python loads this in each process that has its folder on PYTHONPATH.
"""

import itertools
import socket
from ipaddress import ip_address

from webfold.crawl import addresses

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"
ANSWERS = {
    "public.localhost": itertools.repeat([PUBLIC]),
    "cdn.localhost": itertools.repeat([PUBLIC]),
    "inside.localhost": itertools.repeat([PRIVATE]),
    "mixed.localhost": itertools.repeat([PRIVATE, PUBLIC]),
    "fickle.localhost": itertools.chain([[PUBLIC]], itertools.repeat([PRIVATE])),
}


def getaddrinfo(name, port, *_, **__):
    if name not in ANSWERS and not name.startswith("127."):
        raise socket.gaierror(socket.EAI_NONAME, "not in the stand-in's table")
    found = next(ANSWERS[name]) if name in ANSWERS else [name]
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0)) for address in found]


is_private = addresses.is_private
socket.getaddrinfo = getaddrinfo
addresses.is_private = lambda address: address != ip_address(PUBLIC) and is_private(address)
