"""From a seeds file to the sites that nodes are asked to crawl."""

import json
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from webfold import urls
from webfold.destination import EXTENSIONS, choose_destination
from webfold.errors import UsageError
from webfold.job import read_seed
from webfold.limits import MAX_SEEDS_MB, MEGABYTE
from webfold.nodes.secrets import inline_secret
from webfold.options import Options
from webfold.packing import digest
from webfold.textfiles import read_lines

NAME_LENGTH = 100
# These say how to go about a crawl, not what it gives, so changing them repeats no finished site.
PACE_OPTIONS = ("workers", "delay", "timeout", "resume", "force")
SECRETS_MEND = "Scrapyd would log it: put it in a file on each node, and give --header @FILE or --proxy @FILE"


class Site(NamedTuple):
    seed: str
    host: str  # Sites with the same one never run at once.
    arguments: dict[str, str]
    key: str  # Stands for the seed and for what was asked of it.


def read_sites(path: Path, options: Options) -> list[Site]:
    """Each distinct seed once, in the file's order. `out` is the folder on the nodes that holds all the outputs."""
    if secret := inline_secret(options):
        raise UsageError(f"the {secret} is given in clear, and {SECRETS_MEND}")
    if options.out == "-" or (options.out or "").lower().endswith(sum(EXTENSIONS.values(), ())):
        raise UsageError("-o is the folder on each node that holds the sites' outputs: pick their format with --format")
    if path.is_file() and path.stat().st_size > MAX_SEEDS_MB * MEGABYTE:
        raise UsageError(f"{path} is over {MAX_SEEDS_MB} MB: give a file with one URL a line, or split it")
    format = choose_destination(Options.read(options.changed() | {"out": None}), "site").format
    sites: dict[str, Site] = {}
    for number, line in read_lines(path, "seeds").items():
        try:
            seed = seed_in(line)
        except UsageError as error:
            raise UsageError(f"{path}, line {number}: {error}") from None
        out = posixpath.join(options.out or "", output_name(seed) + EXTENSIONS.get(format, ("",))[0])
        sites.setdefault(out, site_of(seed, out, options, format))
    if not sites:
        raise UsageError(f"{path} holds no seed: give one URL a line")
    return list(sites.values())


def seed_in(line: str) -> str:
    text = re.split(r"\s#", line, maxsplit=1)[0].strip()
    if re.search(r"[\s\"<>]|[,;]$|[,;]https?://", text):
        shown = urls.without_password(text)[:80]
        raise UsageError(f"{shown!r} is not one URL: give one a line, and start a comment with #")
    url = read_seed(text)
    if url.username or url.password:
        raise UsageError(f"the seed holds a password, and {SECRETS_MEND}")
    if "://" not in text and not re.fullmatch(r"localhost|[\w-]+(\.[\w-]+)+\.?|.+:\d+|\[.+\]", url.host):
        raise UsageError(f"{text[:80]!r} is not a URL: start a heading with #, or a local host with http://")
    return urls.split_fragment(url.href)[0]


def output_name(seed: str) -> str:
    """The name that `site` would choose, with the path added where there is one. It depends on no other seed."""
    name = re.sub(r"[^\w.-]+", "_", urls.host(seed) + urls.path_and_query(seed)).strip("_.")
    if urls.path_and_query(seed) == "/" and len(name) <= NAME_LENGTH:
        return name
    return f"{name[:NAME_LENGTH]}-{digest(seed.partition('://')[2].encode())[:4].hex()}"


def site_of(seed: str, out: str, options: Options, format: str) -> Site:
    # A host's name may end as a format's extension does, as example.md would.
    given = options.changed() | {"seed": seed, "out": out + "/" * (format == "folder")}
    if options.max_age is not None:
        given["max_age"] = f"{options.max_age:.0f}s"
    arguments = {name: value if isinstance(value, str) else json.dumps(value) for name, value in given.items()}
    asked = sorted((name, value) for name, value in arguments.items() if name not in PACE_OPTIONS)
    return Site(seed, urls.host(seed).removeprefix("www."), arguments, digest(repr(asked).encode()).hex())
