"""Flags from the declared options, and options from the parsed flags."""

import argparse
from typing import Any

from webfold.options import DECLARED, Options, flag

FETCHING = ("limits", "no_robots", "access", "browser")
CRAWLING = ("scope", "discovery", *FETCHING)
CONVERTING = ("content", "markdown")


def add_options(parser: argparse.ArgumentParser, *wanted: str) -> None:
    """Add the flags of these groups of options, or of these single options."""
    sections: dict[str, Any] = {group.title or "": group for group in parser._action_groups}
    for name, spec in DECLARED.items():
        about = spec.metadata
        if name not in wanted and about["group"] not in wanted:
            continue
        if about["group"] not in sections:
            sections[about["group"]] = parser.add_argument_group(about["group"])
        shown = f" (default: {spec.default})" if spec.default else "; may be repeated" * (spec.default == ())
        settings: dict[str, Any] = {"action": "store_true"}
        if about["metavar"]:
            settings = {"action": "append" if spec.default == () else "store", "metavar": about["metavar"]}
        flags = ["-o", flag(name)] if name == "out" else [flag(name)]
        sections[about["group"]].add_argument(
            *flags, dest=f"option:{name}", default=None, help=about["help"] + shown, **settings
        )


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    given = vars(args).items()
    return {
        key.removeprefix("option:"): value for key, value in given if key.startswith("option:") and value is not None
    }


def options_from(args: argparse.Namespace, **fixed: object) -> Options:
    """`fixed` holds what the command decides itself, or takes from flags of its own."""
    return Options.read(given_options(args) | fixed)
