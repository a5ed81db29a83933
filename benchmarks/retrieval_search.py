"""Known-item search on a folder of saved HTML: is the right page among the first three?

    python benchmarks/retrieval_search.py FOLDER --index 'genindex*.html'

The queries are the site's own: the texts of links between its pages, and the entries of its back-of-book index.
The index pages are left out of the corpus.
"""

import argparse
import random
import re
import sqlite3
import sys
from collections import defaultdict
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote, urljoin

sys.path.insert(0, str(Path(__file__).parent.parent))

from webfold.extract.document import Element, decode, parse
from webfold.extract.lone import extract_lone
from webfold.options import Options
from webfold.retrieve.files import Listing, documents_under
from webfold.retrieve.folder import index_files
from webfold.retrieve.index import Index
from webfold.retrieve.search import RANKERS, Ranker, search

MOST_TARGETS = 3  # A text that leads to more pages, such as "next" or "source", names no one page.

type Queries = dict[str, set[str]]


def target(page: str, link: Element) -> str:
    return unquote(urljoin("/" + page, link.get("href", "").strip()).partition("#")[0])[1:]


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def link_texts(folder: Path, pages: set[str]) -> Queries:
    queries = defaultdict[str, set[str]](set)
    for page in sorted(pages):
        for link in extract_lone(parse(decode((folder / page).read_bytes()))).iter("a"):
            if (found := target(page, link)) in pages and found != page:
                queries[text_of(link)].add(found)
    return {text: targets for text, targets in queries.items() if len(targets) <= MOST_TARGETS}


def index_entries(folder: Path, index_pages: set[str], pages: set[str]) -> Queries:
    def term(entry: Element) -> str:
        first = entry.find("a[@href]")
        return (entry.text or "").strip(" \n,") or ("" if first is None else text_of(first))

    def parent(entry: Element) -> Element | None:
        outer = next(entry.iterancestors("li", "dd"), None)
        return outer.getprevious() if outer is not None and outer.tag == "dd" else outer

    queries = defaultdict[str, set[str]](set)
    for page in sorted(index_pages):
        for entry in parse(decode((folder / page).read_bytes())).iter("li", "dt"):
            # Under "close() (bz2 method)" stands "(gzip method)", which needs only the parent's first part.
            above = "" if (outer := parent(entry)) is None else term(outer).partition(" (")[0]
            queries[f"{above} {term(entry)}".strip()] |= {
                target(page, link) for link in entry.findall("a")[:20]
            } & pages
    return {text: targets for text, targets in queries.items() if targets}


def sample(queries: Queries, count: int, seed: int) -> Queries:
    usable = sorted(text for text in queries if re.search(r"[^\W\d_]{2}", text) and len(text) < 200)
    return {text: queries[text] for text in random.Random(seed).sample(usable, min(count, len(usable)))}


def build(folder: Path, stamps: Listing, options: Options, path: str = ":memory:") -> Index:
    index = Index(sqlite3.connect(path))
    index_files(index, folder, stamps, options)
    return index


def top_three(index: Index, queries: Queries, ranker: Ranker) -> float:
    found = (any(hit.key in pages for hit in search(index, text, 3, ranker).hits) for text, pages in queries.items())
    return sum(found) / len(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--index", nargs="*", default=[], metavar="GLOB", help="the back-of-book index's pages")
    parser.add_argument("--skip", nargs="*", default=[], metavar="GLOB", help="generated lists of every page or link")
    parser.add_argument("--queries", type=int, default=300, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    stamps = documents_under(args.folder, ["html"], print)
    index_pages = {name for name in stamps if any(fnmatch(name, glob) for glob in args.index)}
    left_out = {name for name in stamps if any(fnmatch(name, glob) for glob in args.index + args.skip)}
    stamps = {name: stamp for name, stamp in stamps.items() if name not in left_out}
    kinds = {
        "link texts": sample(link_texts(args.folder, set(stamps)), args.queries, args.seed),
        "index entries": sample(index_entries(args.folder, index_pages, set(stamps)), args.queries, args.seed),
    }
    folded, whole = (build(args.folder, stamps, options) for options in (Options(), Options(select="body")))
    for kind, queries in kinds.items():
        if queries:
            bm25, tf = (top_three(folded, queries, ranker) for ranker in RANKERS.values())
            body = top_three(whole, queries, RANKERS["bm25"])
            print(f"{len(stamps)} pages, {len(queries)} {kind}: bm25 {bm25:.1%}, tf {tf:.1%}, --select body {body:.1%}")


if __name__ == "__main__":
    main()
