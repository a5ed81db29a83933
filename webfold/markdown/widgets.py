"""Tabs, grids and other scripted or styled structures, rewritten as the plain HTML that they stand for."""

import re
from itertools import batched, islice

from lxml import etree

from webfold.extract.document import Element
from webfold.markdown.code import LINES
from webfold.markdown.escape import plain_line, without_controls
from webfold.markdown.tree import HEADINGS, classes_of, holds, text_of

MOST_TABS = 64
MOST_FIELD_PARTS = 4
LONGEST_TAB_LABEL = 80
ARIA_TAGS = {"row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
LABEL_ATTRIBUTES = ("data-title", "data-label", "data-tab-title", "data-name", "aria-label", "title")
PANEL = re.compile(r"tab|pane|block|language-")


def label_tabs(bar: Element) -> list[Element]:
    """Put each label of a tab bar before its panel. Returns the panels, or nothing if they cannot be paired."""
    tabs = [child for child in bar if child.tag != "input"]
    for _ in range(2):
        if len(tabs) == 1 and len(tabs[0]) > 1:
            tabs = list(tabs[0])
    labels = [plain_line(text_of(tab)) for tab in tabs if len(tabs) <= MOST_TABS]
    if not all(0 < len(label) <= LONGEST_TAB_LABEL for label in labels) or any(map(holds_content, tabs)):
        return []
    panels = panels_after(bar, len(labels)) if labels else []
    by_id = {panel.get("id"): panel for panel in panels}
    named = [by_id.pop(name) for name in map(panel_named_by, tabs) if name in by_id]
    for label, panel in zip(labels, named if len(named) == len(panels) else panels, strict=False):
        put_label(label, panel)
    return panels


def put_label(label: str, panel: Element) -> None:
    term = panel.makeelement("dt")
    term.text = label
    panel.addprevious(term)


def panel_named_by(tab: Element) -> str:
    names = (part.get("aria-controls") or part.get("href") for part in islice(tab.iter(), 3))
    return next(filter(None, names), "").lstrip("#")


def label_panels(box: Element) -> list[Element]:
    """Label the panels of a box that has no tab bar: from loose labels before them, or from their own attributes."""
    children = list(islice(box, 3 * MOST_TABS))
    tabs = [child for child in children if child.tag in ("label", "button")]
    panels = [child for child in children if child.tag in ("div", "section")]
    if not tabs:
        labels = [next(filter(None, map(panel.get, LABEL_ATTRIBUTES)), "") for panel in panels]
    elif len(tabs) == len(panels):
        labels = [text_of(tab) for tab in tabs]
    else:
        return []
    labels = [plain_line(label) for label in labels]
    if len(panels) < 2 or not all(0 < len(label) <= LONGEST_TAB_LABEL for label in labels):
        return []
    for tab in tabs:
        tab.tag = "dropped"
        tab.attrib.pop("class", None)
    for label, panel in zip(labels, panels, strict=True):
        put_label(label, panel)
    return panels


def holds_content(tab: Element) -> bool:
    is_named_panel = tab.tag in ("div", "section") and any(map(tab.get, LABEL_ATTRIBUTES[:3]))
    return is_named_panel or tab.get("role") == "tabpanel" or holds(tab, "pre", "table", "img", "ul")


def is_panel(element: Element) -> bool:
    return element.tag != "dt" and bool(PANEL.search(f"{element.get('role')} {element.get('class')}".lower()))


def panels_after(bar: Element, count: int) -> list[Element]:
    """Panels follow the bar or one of its wrappers, either directly or in a wrapper of their own."""
    for start in (bar, *islice(bar.iterancestors(), 2)):
        siblings = list(islice(start.itersiblings(), MOST_TABS + 1))
        for candidates in (siblings, *(islice(sibling, MOST_TABS + 1) for sibling in siblings[:1])):
            panels = list(filter(is_panel, candidates))
            if len(panels) == count:
                return panels
    return []


def is_listing(element: Element) -> bool:
    """Doxygen's fragments, CodeMirror's editors and Mermaid's diagrams are code without a `<pre>`."""
    if "mermaid" in classes_of(element):
        return element.tag == "div" and not len(element)
    return len(element) > 0 and not LINES.isdisjoint(classes_of(element[0]))


def grid_to_table(grid: Element) -> bool:
    """Javadoc's tables are a flat run of cells, laid out by CSS under their headers."""
    cells = list(grid)
    columns = sum("table-header" in classes_of(cell) for cell in cells)
    if not columns or len(cells) % columns:
        return False
    for number, row_cells in enumerate(batched(cells, columns, strict=True)):
        row = etree.SubElement(grid, "tr")
        for cell in row_cells:
            cell.tag = "td" if number else "th"
            row.append(cell)
    return True


def aria_to_table(table: Element) -> bool:
    found = False
    pending = list(table)
    while pending:
        element = pending.pop()
        role = element.get("role", "")
        if role in ARIA_TAGS:
            element.tag, found = ARIA_TAGS[role], True
            for span in ("colspan", "rowspan"):
                if (value := element.get(f"aria-{span}", "")).isdecimal():
                    element.set(span, value)
        if element.tag not in ("td", "th") and role not in ("table", "grid", "treegrid"):
            pending += element
    return found


def outline_to_list(terms: Element) -> bool:
    """A definition list that defines nothing, such as DocBook's table of contents, is a nested list."""
    for child in terms:
        only_nests = child.tag == "dd" and len(child) == 1 and child[0].tag == "dl" and not (child.text or "").strip()
        if not (
            only_nests or (child.tag == "dt" and child.get("class") is None and child.find(".//a[@href]") is not None)
        ):
            return False
    for term in terms.iterchildren("dt"):
        term.tag = "li"
    return len(terms) > 0


def join_label_to_note(label: Element) -> None:
    """Docutils sets a footnote's label beside its first paragraph, so the two are kept on one line."""
    note, parent = label.getnext(), label.getparent()
    in_note = parent is not None and not {"footnote", "citation"}.isdisjoint(classes_of(parent))
    if in_note and label.tag == "span" and note is not None and note.tag == "p":
        note.tag = "span"
        label.tail = " "


def lead_with_heading(summary: Element) -> bool:
    """Whether a summary has a heading. Links set beside that are moved after it, into the section they belong to."""
    heading = next(summary.iterdescendants(*HEADINGS), None)
    if heading is None:
        return False
    for aside in list(heading.itersiblings(preceding=True)):
        if not (aside.tail or "").strip() and next(aside.iter("a"), None) is not None and text_of(aside).strip():
            heading.addnext(aside)
    return True


def keep_line_breaks(element: Element) -> None:
    """Turn newlines into `<br>` in text that a style shows line by line, as comments and posts often are."""
    if holds(element, "br", "div", "p", "li", "pre", "table", "code"):
        return
    for holder in (element, *element):
        text = (element.text if holder is element else holder.tail) or ""
        first, *lines = without_controls(text).replace("\f", " ").split("\n")
        if not lines:
            continue
        breaks = [element.makeelement("br") for _ in lines]
        for line_break, line in zip(breaks, lines, strict=True):
            line_break.tail = line
        if holder is element:
            element.text = first
            element[:0] = breaks
        else:
            holder.tail = first
            for line_break in reversed(breaks):
                holder.addnext(line_break)


def part_from_neighbours(field: Element) -> None:
    """Put a space where only a style sheet keeps a price, date or badge from running into the next."""
    before, after = field.getprevious(), field.getnext()
    if not field.tail and after is not None and would_run_together(field, after):
        field.tail = " "
    if before is not None and not before.tail and would_run_together(before, field):
        field.text = " " + without_controls(field.text or "").replace("\f", " ")


def would_run_together(first: Element, second: Element) -> bool:
    if "sup" in (first.tag, second.tag) or len(first) > MOST_FIELD_PARTS or len(second) > MOST_FIELD_PARTS:
        return False
    end, start = text_of(first)[-1:], text_of(second)[:1]
    return (end.isalnum() or end == ":") and (start.isalnum() or (start != "" and start in "$£€¥"))


def fill_slots(template: Element) -> bool:
    """Move a host's children into the slots of its declarative shadow root. Other templates are never shown."""
    if template.get("shadowrootmode", template.get("shadowroot")) is None:
        return False
    slots = {slot.get("name", ""): slot for slot in template.iter("slot")}
    given: dict[str, list[Element]] = {name: [] for name in slots}
    if "" in slots and (template.tail or "").strip():
        text = template.makeelement("span")
        text.text, template.tail = plain_line(template.tail or ""), None
        given[""].append(text)
    for child in template.itersiblings():
        given.get(child.get("slot", ""), []).append(child)
    for name, children in given.items():
        if children:
            slots[name].text = None
            slots[name][:] = children
    return True


def link_embedded(element: Element) -> None:
    """The parser puts what follows an `<embed>` inside it, so the element stays and gains a frame for its source."""
    if source := plain_line(element.get("src") or element.get("data") or ""):
        tag = "img" if element.get("type", "").startswith("image/") or source.endswith(".svg") else "iframe"
        frame = element.makeelement(tag, src=source, title=plain_line(element.get("title", "")))
        frame.tail, element.text = (element.text or "").replace("\f", " "), None
        element.insert(0, frame)
