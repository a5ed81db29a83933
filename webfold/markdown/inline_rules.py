"""Rules for the elements inside a paragraph. markdownify finds each by its name: `convert_` and the element's."""

import re

from webfold.extract.document import Element, has_text_beside
from webfold.markdown.blocks import Block
from webfold.markdown.escape import plain_line
from webfold.markdown.formulas import display_formula, inline_formula, read_formula
from webfold.markdown.inline import BLANK, code_span, map_prose, plain
from webfold.markdown.recognise import is_control
from webfold.markdown.targets import Targets, has_twin_in_noscript, is_tracker
from webfold.markdown.tokens import BARE_LINK, BREAK, EMPHASIS, IMAGE, LINK, MARKUP, PLACE, STRONG, STRUCK, mark, markup
from webfold.markdown.tree import text_of
from webfold.markdown.walk import Walk
from webfold.urls import host

PERMALINK_SIGNS = re.compile("[¶🔗⚓↩\ue000-\uf8ff][\ufe0e\ufe0f]?")
PERMALINK_WORDS = frozenset(
    {"#", "§", "∞", "permalink", "link", "anchor", "link to this heading", "link to this section"}
)
PERMALINK_CLASS = re.compile(r"anchor|permalink|header-?link|self-?link|hash")
NOTE_NUMBER = re.compile(r"\[?\d+\]?|[*†‡]")
AUTOLINK = re.compile(r"https?://[^\s<>%]+")  # Some renderers show `%28` decoded.
BRACKETS = str.maketrans({"[": markup("\\["), "]": markup("\\]")})
IMAGE_MARK = re.compile(f"\0{IMAGE}(\\d+)\0")


def wrapped(tokens: tuple[str, str], text: str) -> str:
    return f"{MARKUP}{tokens[0]}{MARKUP}{text}{MARKUP}{tokens[1]}{MARKUP}"


class InlineRules(Walk):
    def __init__(self, content: Element, base: str | None, wrap: int) -> None:
        super().__init__(content, wrap)
        self.targets = Targets(base)
        self.task = ""  # The box that opens the list item being read.

    def convert_em(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return wrapped(EMPHASIS, text)

    def convert_strong(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return text if "_inline" in parent_tags or "_header" in parent_tags else wrapped(STRONG, text)

    def convert_del(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return wrapped(STRUCK, text)

    def convert_sub(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return wrapped((f"<{el.tag!s}>", f"</{el.tag!s}>"), text)

    convert_sup = convert_sub

    def convert_rt(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return f"({text})"

    def convert_button(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return f" {text}" + " " * (not (el.tail or "").startswith(tuple(".,;:!?)")))

    def convert_code(self, el: Element, text: str, parent_tags: set[str]) -> str:
        """Markdown has no links inside code, so each run of text between other markup is a span of its own."""
        if BREAK in text or PLACE in text or MARKUP in text:
            for bracket in "[]":
                text = text.replace(markup("\\" + bracket), bracket)
            lines = text.replace(PLACE, "").split(BREAK)
            return BREAK.join(map_prose(line, code_span) for line in lines)
        return code_span(text)

    def convert_signature(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return self.convert_strong(el, self.convert_code(el, text, parent_tags), parent_tags)

    def convert_a(self, el: Element, text: str, parent_tags: set[str]) -> str:
        href, label = el.get("href", ""), plain(text)
        if (href == "#" or href.startswith("javascript:")) and is_control(el):
            return ""
        if "#" in href:
            in_heading = "_inline" in parent_tags
            if len(label) < 3 and PERMALINK_SIGNS.fullmatch(label):
                return ""
            if (
                (in_heading or len(label) < 10)
                and label.lower() in PERMALINK_WORDS
                and (
                    (in_heading and len(label) == 1)
                    or (PERMALINK_CLASS.search(el.get("class", "")) and not self.is_whole_heading(el))
                )
            ):
                return ""
            if href == "#" or (in_heading and href[0] == "#" and not NOTE_NUMBER.fullmatch(label)):
                return text
        if not (url := self.targets.of_link(href)) or (url == self.targets.base and "_inline" in parent_tags):
            return text
        if not label and (image := IMAGE_MARK.search(text)):
            label = self.draft.images[int(image[1])][0]
        return " " * self.follows_link(el, label) + self.link(text, label, url)

    def follows_link(self, link: Element, label: str) -> bool:
        """Whether only CSS parts this link from the one before, as in a row of tags."""
        before = link.getprevious()
        if before is None or before.tail or before.tag != "a" or not self.draft.links:
            return False
        touching = self.draft.links[-1][0][-1:] + label[:1]
        return len(touching) == 2 and touching.isalnum() and before.get("href") not in (None, link.get("href"))

    def is_whole_heading(self, link: Element) -> bool:
        if "_inline" not in self.parent_tags or link.getparent() is None or link.getprevious() is not link.getnext():
            return False
        return not has_text_beside(link)

    def link(self, text: str, label: str, url: str) -> str:
        links = self.draft.links
        links.append((label, url))
        if url.startswith(text) and url in (text, text + "/") and AUTOLINK.fullmatch(text) and not self.in_code():
            return markup(mark(BARE_LINK, len(links) - 1))
        if "[" in label or "]" in label:
            text = map_prose(text, lambda prose: prose.translate(BRACKETS))
        return f"{MARKUP}[{MARKUP}{text}{MARKUP}]{mark(LINK, len(links) - 1)}{MARKUP}"

    def in_code(self) -> bool:
        return any(span.name in ("code", "signature") for span in self.spans)

    def convert_img(self, el: Element, text: str, parent_tags: set[str]) -> str:
        alt, url, images = plain_line(el.get("alt", "")), self.targets.of_image(el), self.draft.images
        if "emoji" in el.get("class", "") and alt and not alt.isascii():
            return alt
        if is_tracker(el) or has_twin_in_noscript(el):
            return ""
        if not url:
            return alt
        images.append((alt, url))
        return markup(mark(IMAGE, len(images) - 1))

    def convert_media(self, el: Element, text: str, parent_tags: set[str]) -> str:
        sources = (element.get("data-src") or element.get("src") for element in el.iter(str(el.tag), "source"))
        source = next(filter(None, sources), None)
        if not source or is_tracker(el) or not (url := self.targets.of_link(source)):
            return ""
        kind = (host(url) if "//" in url else url) if el.tag == "iframe" else str(el.tag).capitalize()
        label = plain_line(el.get("title") or el.get("aria-label") or "") or kind or "Frame"
        return label if any(span.name == "a" for span in self.spans) else f" {self.link(label, label, url)} "

    def convert_svg(self, el: Element, text: str, parent_tags: set[str]) -> str:
        """In a table, an icon is often the cell's value."""
        return plain_line(el.get("aria-label") or el.findtext("title") or "") if "_cell" in parent_tags else ""

    def convert_br(self, el: Element, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:
            return " "
        if "".join(self.buffer[-2:]).rstrip(" \t\n\r").endswith(BREAK):
            self.end_paragraph()
            return ""
        return BREAK

    def convert_input(self, el: Element, text: str, parent_tags: set[str]) -> str:
        if el.get("type", "").lower() != "checkbox":
            return ""
        checked = el.get("checked") is not None
        if self.task == "open" and not self.blocks and len(self.buffer) < 5 and not "".join(self.buffer).strip(BLANK):
            self.task = "[x] " if checked else "[ ] "
            return ""
        return ("☑" if checked else "☐") if "_cell" in parent_tags else ""

    def convert_select(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return f" {', '.join(filter(None, (text_of(option).strip() for option in el.iter('option'))))} "

    def convert_formula(self, el: Element, text: str, parent_tags: set[str]) -> str:
        tex, display = read_formula(el)
        if not (tex and display):
            return inline_formula(tex)
        if "_inline" in parent_tags or "_cell" in parent_tags:
            return f" {inline_formula(tex)} "
        self.end_paragraph()
        self.blocks.append(Block(self.anchors() + display_formula(tex)))
        return ""

    def convert_dropped(self, el: Element, text: str, parent_tags: set[str]) -> str:
        return ""
