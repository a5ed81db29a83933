"""Prints the command reference from the parser: `.venv/bin/python bin/reference.py > docs/reference.md`."""

import argparse
from collections.abc import Iterable, Iterator

from webfold.cli.arguments import add_options
from webfold.cli.main import COMMANDS, Parser, build_parser
from webfold.options import DECLARED, flag

OPENING = """# Command reference

<!-- Written by bin/reference.py. Change the help texts, then run that again. -->

Data goes to standard output, and progress, summaries and errors to standard error. Every command takes `-q` (print only
errors), `-v` (print Scrapy's log) and `--help`. [Limits](limits.md#exit-statuses) has the exit statuses.
"""
SHARED_OPENING = """## Shared options

An option has one name everywhere: `--max-pages 200` is `-a max_pages=200` in Scrapy, and `max_pages=200` in Python.
"""
EVERYWHERE = ("help", "quiet", "verbose")


def commands(parser: argparse.ArgumentParser) -> Iterator[argparse.ArgumentParser]:
    """Those that run something, so `index map` and not `index`."""
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    if not groups:
        yield parser
    for group in groups:
        for command in group.choices.values():
            yield from commands(command)


def table(actions: Iterable[argparse.Action]) -> str:
    rows = []
    for action in actions:
        value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
        name = " ".join(filter(None, [", ".join(action.option_strings), action.nargs != 0 and value]))
        about = (action.help or "").replace("%%", "%").replace("*", "\\*").replace("<", "\\<")
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{name}`", about)) + " |\n")
    return "| Argument | Meaning |\n|---|---|\n" + "".join(rows) if rows else ""


def shared_options(command: argparse.ArgumentParser) -> str:
    """Whole groups by their names, and other options by their flags."""
    taken = {action.dest.removeprefix("option:") for action in command._actions if action.dest.startswith("option:")}
    parts = []
    for group in dict.fromkeys(spec.metadata["group"] for spec in DECLARED.values()):
        names = [name for name, spec in DECLARED.items() if spec.metadata["group"] == group]
        if taken.issuperset(names):
            parts.append(f"[{group}](#{group.replace(' ', '-')}-options)")
        else:
            parts += [f"`{flag(name)}`" for name in names if name in taken]
    return f"Shared options: {', '.join(parts)}.\n" if parts else ""


def sections() -> Iterator[str]:
    yield OPENING
    for command in commands(build_parser(list(COMMANDS))):
        yield f"## {command.prog}\n\n{command.description}\n"
        yield table(one for one in command._actions if one.dest not in EVERYWHERE and ":" not in one.dest)
        yield shared_options(command)
        yield f"```sh\n{command.epilog}\n```\n"
    yield SHARED_OPENING
    add_options(every := Parser(), *DECLARED)
    for group in every._action_groups[2:]:
        yield f"### {str(group.title).capitalize()} options\n\n{table(group._group_actions)}"


if __name__ == "__main__":
    print("\n".join(filter(None, sections())), end="")
