"""`completion`: a script that has the shell complete commands, flags, choices and paths."""

import argparse
import sys

from webfold.errors import EXIT_DONE

SHELLS = ("bash", "zsh", "tcsh")
PATH_WORDS = ("FILE", "PATH", "DIR", "STORE", "DATASET", "SEEDS")
URL_PATHS = ("--scope-prefix", "--exclude")


def define_completion(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=SHELLS, help="the shell that will load the script")
    parser.epilog = (
        "webfold completion bash > ~/.local/share/bash-completion/completions/webfold\n"
        "webfold completion zsh > ~/.zfunc/_webfold"
    )
    parser.set_defaults(run=run_completion)


def run_completion(args: argparse.Namespace) -> int:
    import shtab

    from webfold.cli.main import COMMANDS, build_parser

    parser = build_parser(list(COMMANDS))
    describe_values(parser, shtab.FILE)
    sys.stdout.write(shtab.complete(parser, args.shell) + "\n")
    return EXIT_DONE


def describe_values(parser: argparse.ArgumentParser, file: object) -> None:
    """Tell shtab what each argument takes. Options check their own values, so argparse knows only the metavar."""
    for action in parser._actions:
        metavar = str(action.metavar or "")
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                describe_values(command, file)
        elif action.choices:
            action.choices = list(action.choices)  # shtab takes any mapping for a table of subcommands.
        elif "|" in metavar and metavar.islower():
            action.choices = metavar.split("|")
        elif any(word in metavar for word in PATH_WORDS) and not set(action.option_strings) & set(URL_PATHS):
            vars(action)["complete"] = file
