"""Plain-word questions: lexical search beside `--semantic`, which needs WEBFOLD_EMBED_BASE_URL.

    python benchmarks/retrieval_questions.py handbook FOLDER

The first argument names a table of retrieval_questions.toml, and the second is that manual's saved HTML.
"""

import argparse
import os
import tomllib
from pathlib import Path

from retrieval_search import build

from webfold.options import Options
from webfold.retrieve.embeddings import Endpoint
from webfold.retrieve.files import documents_under
from webfold.retrieve.ranking import by_bm25
from webfold.retrieve.search import search
from webfold.retrieve.semantic import SemanticRanker


def main() -> None:
    manuals = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manual", choices=manuals)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    globs, questions = manuals[args.manual]["files"], manuals[args.manual]["questions"]
    files = documents_under(args.folder, ["html"], print)
    files = {name: file for name, file in files.items() if any(map(Path(name).full_match, globs))}
    index = build(args.folder, files, Options())
    semantic = SemanticRanker(Endpoint.from_environment(os.environ), by_bm25, print)
    for name, ranker in ("lexical", by_bm25), ("semantic", semantic):
        ranks = [
            next((rank for rank, hit in enumerate(search(index, text, 10, ranker).hits, 1) if hit.key in pages), 0)
            for text, pages in questions.items()
        ]
        top_three, reciprocal = sum(0 < rank <= 3 for rank in ranks), sum(1 / rank for rank in ranks if rank)
        print(
            f"{len(files)} pages, {name}: {top_three} of {len(ranks)} in the top 3, MRR {reciprocal / len(ranks):.2f}"
        )


if __name__ == "__main__":
    main()
