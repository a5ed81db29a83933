"""Text as FTS5 must be given it, so that `c++` is not `c` and scripts without spaces can be searched.

Each character of such a script is a token, and a word is found as a phrase of them.
"""

import re
import unicodedata
from functools import cache

TOKENIZE = "tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'\""
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
SEPARATOR = "\x1f"
# Private-use characters count as letters.
SIGNS = {"++": "\U0010ff00", "#": "\U0010ff01"}
SIGN = re.compile(r"(?:\+\+(?<=[A-Za-z]\+\+)|#(?<=\b[A-Za-z]#))(?![A-Za-z])")
RESTORED = {ord(SEPARATOR): "", **{ord(letter): sign for sign, letter in SIGNS.items()}}


@cache
def unspaced_runs() -> re.Pattern[str]:
    """Compiled on use, since a search in ASCII should not pay for these ranges."""
    return re.compile(f"[{UNSPACED}]+")


def normal(text: str) -> str:
    """One spelling for full-width letters, ligatures and composed accents."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.encode(errors="replace").decode())


def indexed(text: str) -> str:
    text = SIGN.sub(lambda sign: SIGNS[sign[0]], text)
    return text if text.isascii() else unspaced_runs().sub(lambda run: SEPARATOR.join(["", *run[0], ""]), text)


def restored(text: str) -> str:
    return text.translate(RESTORED)


def phrase(text: str) -> str:
    """An FTS5 query for the text's tokens in order. Nothing in it is syntax."""
    return '"' + indexed(text).replace('"', " ") + '"'
