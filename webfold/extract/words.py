"""How long a text is: in words, in minutes of reading and in a language model's tokens."""

import math
import re
from typing import NamedTuple

WORDS_PER_MINUTE = 200
ASCII_CHARACTERS_PER_TOKEN = 4
OTHER_CHARACTERS_PER_TOKEN = 2
ASCII = bytes(range(0x80))
ASCII_PUNCTUATION = bytes(code for code in range(0x21, 0x7F) if not chr(code).isalnum())

# These scripts put no space between words, so their words are estimated from their characters.
KANA_AND_HAN = re.compile("[\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]+")
CHARACTERS_PER_CJK_WORD = 2
SOUTHEAST_ASIAN = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+")
CHARACTERS_PER_SOUTHEAST_ASIAN_WORD = 5
WIDE_SPACE_OR_DASH = re.compile("[\xa0\u2000-\u200b\u2013\u2014\u2022\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]")


class Length(NamedTuple):
    words: int
    minutes: int
    tokens: int


def measure(text: str) -> Length:
    """Minutes are rounded up. Tokens are an estimate, since each model has its own vocabulary."""
    # Most pages have only a few characters beyond ASCII, which are far quicker to search than the whole text.
    others = "" if text.isascii() else text.encode(errors="ignore").translate(None, ASCII).decode()
    ascii_count, other_count = len(text) - len(others), len(others)
    text, cjk_count = _take_out(KANA_AND_HAN, text, others)
    text, southeast_asian_count = _take_out(SOUTHEAST_ASIAN, text, others)
    for gap in set(WIDE_SPACE_OR_DASH.findall(others)):
        text = text.replace(gap, " ")
    words = len(text.encode(errors="ignore").translate(None, ASCII_PUNCTUATION).split()) + math.ceil(
        cjk_count / CHARACTERS_PER_CJK_WORD + southeast_asian_count / CHARACTERS_PER_SOUTHEAST_ASIAN_WORD
    )
    tokens = cjk_count + math.ceil(
        ascii_count / ASCII_CHARACTERS_PER_TOKEN + (other_count - cjk_count) / OTHER_CHARACTERS_PER_TOKEN
    )
    return Length(words, math.ceil(words / WORDS_PER_MINUTE), tokens)


def _take_out(script: re.Pattern[str], text: str, others: str) -> tuple[str, int]:
    """The text with a space for each run of the script, and how many characters those runs held."""
    if not script.search(others):
        return text, 0
    rest, runs = script.subn(" ", text)
    return rest, len(text) - len(rest) + runs
