"""Carry out a plan on a page's tree."""

from dataclasses import dataclass

from webfold.extract.document import Element
from webfold.extract.outline import children
from webfold.extract.plan import Plan


@dataclass(frozen=True, slots=True)
class FoldedBlock:
    key: str
    element: Element
    pages: int
    reason: str
    shared: bool


@dataclass(frozen=True, slots=True)
class Folded:
    content: Element
    blocks: list[FoldedBlock]
    kept: int


def fold(root: Element, plan: Plan) -> Folded:
    body = next(root.iterchildren("body"))
    blocks = []
    for address, key, pages in plan.cuts:
        element = body
        for index in address:
            element = children(element)[index]
        blocks.append(FoldedBlock(key, element, pages, "the same on many pages", True))
    for block in blocks:
        if (parent := block.element.getparent()) is not None:
            parent.remove(block.element)
    return Folded(body, blocks, len(body))
