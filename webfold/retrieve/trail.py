"""Where a place in a page is: the headings above it, and the fragment that leads there."""

from collections.abc import Sequence
from urllib.parse import quote


class Trail:
    def __init__(self) -> None:
        self._steps: list[tuple[int, str, str]] = []

    def enter(self, level: int, heading: str, fragment: str) -> None:
        """A heading with no fragment of its own takes that of the section around it."""
        self._steps = [step for step in self._steps if step[0] < level]
        self._steps.append((level, heading, fragment or self.fragment))

    @property
    def headings(self) -> list[str]:
        return [heading for _, heading, _ in self._steps if heading]

    @property
    def fragment(self) -> str:
        return self._steps[-1][2] if self._steps else ""


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def best_id(ids: Sequence[str], heading: str) -> str:
    """Of the ids that land on a heading, the one that is made of its words, else the nearest that is not a counter."""
    if len(ids) < 2:
        return ids[0] if ids else ""
    words = letters(heading)
    return max(reversed(ids), key=lambda name: (len(letters(name)) * (letters(name) in words), not name[-1:].isdigit()))


def with_fragment(url: str, fragment: str) -> str:
    """An app's route, such as `#/install`, has used the fragment already."""
    return url if not fragment or "#" in url else f"{url}#{quote(fragment, safe="!$&'()*+,;=:@/?")}"
