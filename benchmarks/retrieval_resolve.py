"""How often `index resolve` finds the page behind a spoiled path, and how often it answers an unrelated one.

    python benchmarks/retrieval_resolve.py FOLDER [--live SEED]

The ranking alone is measured on the folder's paths and titles. With --live, where SEED serves the folder, the whole
command is run instead, with its default cap on pages.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote, urljoin

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from webfold.extract.document import decode  # noqa: E402
from webfold.extract.saved import html_files  # noqa: E402
from webfold.retrieve.guessing import ranked  # noqa: E402
from webfold.retrieve.soft404 import Glance  # noqa: E402

# Model-labelled: things that no software manual has a page about.
UNRELATED = """banana-bread careers pricing wedding-venues holiday-rentals cart gift-cards black-friday-sale recipes
investor-relations dog-grooming mortgage-calculator football-scores horoscope weather-forecast hotel-booking xqzvw
refund-policy store-locator yoga-classes garden-tools my-account podcast webinar-signup sourdough-starter tickets
summer-collection car-insurance meet-the-team wine-list"""
FOLDERS = ("docs", "guide", "reference", "manual/en", "learn", "v2")


def spoiled(path: str, how: str, chance: random.Random) -> str | None:
    *folders, file = path.split("/")
    stem, _, extension = file.rpartition(".")
    if stem == "index":
        return None
    words = re.split(r"([-_.])", stem)
    long = [position for position, word in enumerate(words) if word.isalpha() and len(word) >= 4]
    if how == "moved":
        folders = chance.choice([[chance.choice(FOLDERS)], [chance.choice(FOLDERS), *folders], folders[:-1]])
    elif how == "reordered" and len(words) > 1 and not any(word.isdigit() for word in words):
        words = [*words[2:], words[1], words[0]]
    elif how == "reordered" and folders:
        folders[-1], words = stem, [folders[-1]]
    elif how == "pluralised" and long:
        word = words[long[-1]]
        words[long[-1]] = word[:-1] if word.endswith("s") else word[:-1] + "ies" if word.endswith("y") else word + "s"
    elif how == "misspelt" and long:
        word = words[position := chance.choice(long)]
        at, letter = chance.randrange(1, len(word) - 1), chance.choice("aeioustn")
        endings = [
            word[at + 1 :],
            word[at] + word[at:],
            letter + word[at + 1 :],
            word[at + 1] + word[at] + word[at + 2 :],
        ]
        words[position] = word[:at] + chance.choice(endings)
    return "/".join([*folders, "".join(words) + chance.choice([f".{extension}", f".{extension}", ""])])


def guesses(paths: list[str], count: int, chance: random.Random) -> list[tuple[str, str, str | None]]:
    """The kind of each guess, the guess, and the right answer."""
    made: list[tuple[str, str, str | None]] = []
    taken = {spelling for path in paths for spelling in (path, path.rpartition(".")[0])}
    for how in "moved", "reordered", "pluralised", "misspelt":
        pairs = [(spoiled(path, how, chance), path) for path in chance.sample(paths, len(paths))]
        made += [(how, guess, path) for guess, path in pairs if guess and guess not in taken][:count]
    for name in chance.sample(UNRELATED.split(), min(count, len(UNRELATED.split()))):
        made.append(("unrelated", chance.choice(paths).rpartition("/")[0] + f"/{name}.html", None))
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--live", metavar="SEED")
    parser.add_argument("--guesses", type=int, default=50, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="print each wrong answer")
    args = parser.parse_args()
    files = {str(file.relative_to(args.folder)): file for file in html_files(args.folder, print)}

    def url(path: str) -> str:
        return urljoin(args.live or "http://site.test/", "./" + quote(path.lstrip("/")))

    titles = {url(path): Glance.at(url(path), decode(file.read_bytes()).encode()).title for path, file in files.items()}
    results = defaultdict[str, list[bool]](list)
    for how, guess, right in guesses(list(files), args.guesses, random.Random(args.seed)):
        if args.live:
            command = [str(ROOT / "bin/webfold"), "index", "resolve", url(guess), "--render", "off"]
            answer = subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
        else:
            answer = next((fit.url for fit in ranked(url(guess), titles)), None)
        results[how].append(answer == (right and url(right)))
        if args.misses and not results[how][-1]:
            print(f"  {how}: {guess} for {right} gave {answer}")
    false = results.pop("unrelated")
    every = [result for kind in results.values() for result in kind]
    kinds = ", ".join(f"{how} {sum(kind) / len(kind):.0%}" for how, kind in results.items())
    print(f"{len(files)} pages: {sum(every) / len(every):.1%} of {len(every)} right ({kinds})", end="; ")
    print(f"{false.count(False)} of {len(false)} unrelated guesses answered")


if __name__ == "__main__":
    main()
