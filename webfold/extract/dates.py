"""Dates as pages write them, in ISO 8601."""

import re
from datetime import date, datetime

MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = [name[:3] for name in MONTH_NAMES.split()]
MONTH = rf"(?P<month>{'|'.join([*MONTH_NAMES.split(), 'sept', *MONTHS])})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 03/04/2025 is left out, since it is March in one country and April in the next.
FORMS = (
    r"(?<!\d)(?P<year>\d{4})(?:[-/.]|年 ?)(?P<month>\d\d?)(?:[-/.]|月 ?)(?P<day>\d\d?)(?!\d)",
    rf"\b{MONTH} {DAY},? (?P<year>\d{{4}})\b",
    rf"\b{DAY}\.? (?:of )?{MONTH},? (?P<year>\d{{4}})\b",
    r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})\b",
)
YEAR = re.compile(r"\d{4}")
PLAUSIBLE_YEARS = range(1500, 2200)  # Publishing systems write year 1 for "no date".


def iso_date(text: str) -> str | None:
    """The first date in the text. It has a time only if the whole text is an ISO 8601 timestamp."""
    if not YEAR.search(text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return next(filter(None, (_written_date(form, text) for form in FORMS)), None)
    if moment.year not in PLAUSIBLE_YEARS:
        return None
    if ":" not in text:
        return moment.date().isoformat()
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z" if text.endswith("Z") else "+00:00")


def _written_date(form: str, text: str) -> str | None:
    if not (match := re.search(form, text, re.IGNORECASE | re.ASCII)) or int(match["year"]) not in PLAUSIBLE_YEARS:
        return None
    month = int(match["month"]) if match["month"].isdigit() else MONTHS.index(match["month"][:3].lower()) + 1
    try:
        return date(int(match["year"]), month, int(match["day"])).isoformat()
    except ValueError:
        return None
