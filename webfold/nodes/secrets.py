"""Scrapyd logs a job's arguments and shows them to its clients, so secrets have to come from files on the node."""

from webfold.options import Options


def inline_secret(options: Options, seed_has_login: bool = False) -> str | None:
    """What is given in clear that may be a secret."""
    if any(not header.startswith("@") for header in options.header):
        return "header"
    if options.proxy and "@" in options.proxy and not options.proxy.startswith("@"):
        return "proxy's password"
    return "seed's password" if seed_has_login else None
