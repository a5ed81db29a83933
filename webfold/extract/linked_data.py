"""What a page's JSON-LD says about the page and its site."""

from collections.abc import Iterator
from typing import Any

import orjson

from webfold.extract.document import Element

type Thing = dict[str, Any]

WORKS = ("Article", "Posting", "Report", "Recipe", "Review", "Question", "HowTo", "Product", "Course", "Book")
MOST_THINGS = 200


class LinkedData:
    """Pages put any JSON value in any field, so each is checked as it is read. A malformed script is ignored."""

    def __init__(self, root: Element) -> None:
        self.things = list(_things(root))[:MOST_THINGS]
        # An article or product says more than the page around it does.
        self.subjects = [*self._of_type(WORKS), *self._of_type(("Page",))]

    def text(self, field: str) -> str | None:
        return next((value for thing in self.subjects if isinstance(value := thing.get(field), str) and value), None)

    def names(self, field: str) -> list[str]:
        """The names of the people or organisations in a field."""
        for thing in self.subjects:
            if names := [name for value in _listed(thing.get(field)) if (name := self._name(value))]:
                return names
        return []

    def site_names(self) -> list[str]:
        return [*filter(None, map(self._name, self._of_type(("WebSite",)))), *self.names("publisher")]

    def _of_type(self, endings: tuple[str, ...]) -> list[Thing]:
        return [
            thing for thing in self.things if any(str(name).endswith(endings) for name in _listed(thing.get("@type")))
        ]

    def _name(self, value: object) -> str | None:
        if isinstance(value, dict):
            same = (thing for thing in self.things if "@id" in value and thing.get("@id") == value["@id"])
            value = value.get("name") or next((thing["name"] for thing in same if "name" in thing), None)
        return value if isinstance(value, str) else None


def _things(root: Element) -> Iterator[Thing]:
    for script in root.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            continue
        try:
            document = orjson.loads(script.text or "")
        except orjson.JSONDecodeError:
            continue
        for top in _listed(document):
            if isinstance(top, dict):
                inner = (*_listed(top.get("@graph")), top.get("mainEntity"))
                yield from (thing for thing in (top, *inner) if isinstance(thing, dict))


def _listed(value: object) -> list[Any]:
    return value[:MOST_THINGS] if isinstance(value, list) else [value]
