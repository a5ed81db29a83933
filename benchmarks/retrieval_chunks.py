"""Are any chunks too long, is any text lost, is any fence left open? Judged with a second CommonMark parser.

python benchmarks/retrieval_chunks.py STORE [--size 4000 500] [--every 1]
"""

import argparse
import re
import sys
from itertools import islice
from pathlib import Path

from markdown_it import MarkdownIt

sys.path.insert(0, str(Path(__file__).parent.parent))

from webfold.options import Options
from webfold.retrieve.chunks import chunks_of
from webfold.store.database import Store, store_in
from webfold.store.finished import FinishedSite

PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
TAG = re.compile(r"</?[a-z][^<>\n]*>")


def open_fences(markdown: str) -> int:
    fences = (token for token in PARSER.parse(markdown) if token.type == "fence" and token.map)
    return sum(fence.map[1] - fence.map[0] != fence.content.count("\n") + 2 for fence in fences)


def keeps_text(markdown: str, chunks: list[str]) -> bool:
    """Every letter outside HTML tags comes again, in order."""
    found = iter("".join(chunks))
    return all(letter in found for letter in re.sub(r"[\W_]", "", TAG.sub("", markdown)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--size", type=int, nargs="+", default=[4000, 500])
    parser.add_argument("--overlap", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    args = parser.parse_args()
    with Store(store_in(args.store)) as store:
        site = FinishedSite(store)
        for size in args.size:
            count = long = unclosed = lossy = placed = 0
            for entry in islice(site.entries(), 0, None, args.every):
                draft = site.draft(entry.id)
                chunks = list(chunks_of(site.page(entry.id), draft, Options(size=size, overlap=args.overlap)))
                texts = [chunk["text"] for chunk in chunks]
                count += len(texts)
                long += sum(len(text) > size for text in texts)
                unclosed += sum(map(open_fences, texts))
                lossy += not keeps_text(draft.render(), texts)
                placed += sum("#" in chunk.get("url", "") or bool(chunk.get("fragment")) for chunk in chunks)
            print(f"--size {size}: {count} chunks, {placed / count:.0%} with a fragment", end="; ")
            print(f"{long} too long, {unclosed} open fences, {lossy} pages that lost text")


if __name__ == "__main__":
    main()
