"""Carry out a plan on a page's tree."""

from dataclasses import dataclass
from zlib import crc32

from webfold.extract.document import Element
from webfold.extract.labels import label_of
from webfold.extract.plan import Address, Cut, Finding, Plan, Sweep
from webfold.extract.runs import UNREAD, picture_in, text_of
from webfold.extract.title_candidates import promote_title

REGIONS = ("body", "main", "article", "section", "div", "td")
LONGEST_SWEPT = 300
SWEPT_TAGS = ("div", "p", "ul", "footer", "nav", "table")


@dataclass(frozen=True, slots=True)
class FoldedBlock:
    key: str
    element: Element
    pages: int
    reason: str
    shared: bool  # The same text is on many pages.


@dataclass(frozen=True, slots=True)
class Folded:
    content: Element
    blocks: list[FoldedBlock]
    kept: int  # Blocks of content.


def fold(root: Element, plan: Plan) -> Folded:
    """Take the chrome out of the tree that the plan was made for."""
    region, blocks = mark(root, plan)
    for block in blocks:
        if region in block.element.iterancestors():  # Moving a large menu that lies outside would only cost time.
            _detach(block.element)
    if plan.known:
        region.tag, region.tail = "div" if region.tag == "td" else region.tag, None
        promote_title(region, root.findtext("head/title") or "")
        return Folded(region, blocks, plan.kept)
    from webfold.extract.lone import extract_lone  # Most sites never need it, and it has a model to load.

    return Folded(extract_lone(root), blocks, max(1, plan.kept))


def mark(root: Element, plan: Plan) -> tuple[Element, list[FoldedBlock]]:
    """The box around the content, and the plan's blocks, each as one element that is still in its place."""
    body = next(root.iterchildren("body"))
    children: dict[Address, list[Element]] = {}
    inner = _locate(body, plan.region, children)[0]
    region = inner if inner.tag in REGIONS else next(inner.iterancestors(*REGIONS))
    found = [(cut, *_locate(body, cut.parent, children)) for cut in plan.cuts]
    blocks = [_block(_gather(cut, parent, inside), cut.finding) for cut, parent, inside in found]
    if plan.sweeps:
        blocks += _swept(region, plan.sweeps, {block.element for block in blocks})
    return region, blocks


def _block(element: Element, finding: Finding) -> FoldedBlock:
    return FoldedBlock(finding.key, element, finding.pages, finding.reason, finding.shared)


def _locate(body: Element, address: Address, known: dict[Address, list[Element]]) -> tuple[Element, list[Element]]:
    """The element at an address, and its children."""
    element = _locate(body, address[:-1], known)[1][address[-1]] if address else body
    if address not in known:
        known[address] = [child for child in element if child.tag not in UNREAD]
    return element, known[address]


def _gather(cut: Cut, parent: Element, children: list[Element]) -> Element:
    """The cut's element. Loose text has none, so it is given one."""
    if not cut.loose:
        return children[cut.start]
    wrapper = parent.makeelement("div")
    previous = children[cut.start - 1] if cut.start else None
    end = children[cut.stop] if cut.stop < len(children) else None
    if previous is None:
        wrapper.text, parent.text = parent.text, None
        parent.insert(0, wrapper)
    else:
        wrapper.text, previous.tail = previous.tail, None
        previous.addnext(wrapper)
    while (following := wrapper.getnext()) is not None and following is not end:
        wrapper.append(following)
    return wrapper


def _swept(region: Element, sweeps: tuple[Sweep, ...], taken: set[Element]) -> list[FoldedBlock]:
    findings = {(sweep.kind, sweep.digest): sweep.finding for sweep in sweeps}
    kinds = {sweep.kind for sweep in sweeps}
    blocks = []
    for element in region.iterdescendants(*SWEPT_TAGS):
        if element.get("class") and (kind := label_of(element, str(element.tag)).kind) in kinds:
            text = text_of(element) or picture_in(element)
            finding = findings.get((kind, crc32(text))) or (len(text) <= LONGEST_SWEPT and findings.get((kind, None)))
            if finding and element not in taken and taken.isdisjoint(element.iterancestors()):
                taken.add(element)
                blocks.append(_block(element, finding))
    return blocks


def _detach(element: Element) -> None:
    """Remove an element, and any rule that set it off from the content, but not the text after it."""
    following, previous = element.getnext(), element.getprevious()
    if following is not None and following.tag == "hr" and not (element.tail or "").strip():
        _remove(following)
    if previous is not None and previous.tag == "hr" and not (previous.tail or "").strip():
        _remove(previous)
    _remove(element)


def _remove(element: Element) -> None:
    parent, previous = element.getparent(), element.getprevious()
    if parent is None:
        return
    if element.tail and not element.tail.isspace():
        if previous is None:
            parent.text = f"{parent.text or ''} {element.tail}"
        else:
            previous.tail = f"{previous.tail or ''} {element.tail}"
    element.tail = None
    parent.remove(element)
