"""A book's title, description, language, date and icon. Flags are checked; derived values are repaired to fit."""

import datetime
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from webfold.errors import UsageError
from webfold.export.artwork import read_icon
from webfold.export.prose import about
from webfold.markdown.escape import plain_line
from webfold.options import Options
from webfold.store.finished import FinishedSite

# The openZIM metadata rules. EPUB has none.
LONGEST = {"zim": {"title": 30, "description": 80}, "epub": {"title": 1000, "description": 4000}}
TITLE_SEPARATOR = re.compile(r" [-|–—·:»]+ |: ")


@dataclass(frozen=True)
class Details:
    name: str
    title: str
    full_title: str
    description: str
    creator: str
    language: str  # ISO 639-3, for ZIM.
    language_tag: str  # BCP 47, for HTML and EPUB.
    date: datetime.date
    icon: Path | None

    @classmethod
    def of(cls, site: FinishedSite, format: str, options: Options) -> Self:
        check_flags(format, options)
        facts, longest, language = about(site), LONGEST[format], read_language(options.language)
        title = plain_line(options.title or facts.title)
        description = plain_line(options.description or facts.description or f"An offline copy of {facts.name}")
        return cls(
            name=facts.name,
            title=fit_title(title, longest["title"]),
            full_title=title,
            description=shorten(description, longest["description"]),
            creator=facts.author,
            language=language.pt3,
            language_tag=language.pt1 or language.pt3,
            date=read_date(options.date),
            icon=Path(options.icon).expanduser() if options.icon else None,
        )


def check_flags(format: str, options: Options) -> None:
    for name, longest in LONGEST[format].items():
        if (value := getattr(options, name)) and not 0 < len(plain_line(value)) <= longest:
            raise UsageError(
                f"--{name} has {len(plain_line(value)):,} characters: give 1 to {longest:,} for {format.upper()}"
            )
    read_language(options.language)
    read_date(options.date)
    if options.icon:
        read_icon(Path(options.icon).expanduser())


def read_language(code: str) -> Lang:
    """The language of an ISO 639-3 code. Any other way to name one is refused with the right code."""
    spelled = code.strip().lower()
    for guess in (re.split("[-_]", spelled)[0], spelled.title()):
        try:
            language = Lang(guess)
        except InvalidLanguageValue, DeprecatedLanguageValue:
            continue
        if language.pt3 == spelled:
            return language
        if language.pt3:
            raise UsageError(f"bad --language {code!r}: give an ISO 639-3 code; {language.name} is {language.pt3}")
    raise UsageError(f"bad --language {code!r}: give an ISO 639-3 code, such as eng, fra or jpn")


def read_date(text: str | None) -> datetime.date:
    try:
        return datetime.date.strptime(text.strip(), "%Y-%m-%d") if text else datetime.date.today()
    except ValueError:
        raise UsageError(f"bad --date {text!r}: give a real date as YYYY-MM-DD") from None


def fit_title(title: str, longest: int) -> str:
    """A title that is too long loses its tagline before it loses words."""
    ends = [separator.start() for separator in TITLE_SEPARATOR.finditer(title, 0, longest + 4)]
    whole_parts = max((end for end in ends if longest // 4 <= end <= longest), default=0)
    return title[:whole_parts] if len(title) > longest and whole_parts else shorten(title, longest)


def shorten(text: str, longest: int) -> str:
    at_a_word = textwrap.shorten(text, longest, placeholder="…")
    return at_a_word if len(text) <= longest or len(at_a_word) > longest // 2 else text[: longest - 1] + "…"
