"""Pages that stand in for content: a login form or a bot challenge."""

import re
from typing import Literal

from lxml import etree

from webfold.extract.document import Element

type Wall = Literal["login", "challenge"]

# A page with more text than this has something to say, whatever form it also holds.
WALL_TEXT_BYTES = 1200
BARE_FORM_TEXT_BYTES = 80
LOGIN_TITLE = re.compile(r"\b(log|sign)[ -]?(in|on)\b|authenticat|anmeld|connexion|iniciar sesi|ログイン|登录", re.I)
CHALLENGE_TITLE = re.compile(
    r"just a moment|attention required|checking your browser|are you a (robot|human)|verify (that )?you are (a )?human"
    r"|not a bot|pardon our interruption|human verification|ddos-guard|security check",
    re.I,
)
CHALLENGE_MARKUP = re.compile(rb"cf[-_]chl|cf-browser-verification|captcha-delivery|px-captcha|anubis_challenge")
CHALLENGE_WORDS = re.compile(rb"captcha|challenge|javascript|your browser|human|robot", re.I)
OWN_TEXT = etree.XPath(
    "//body//text()[not(ancestor::a or ancestor::form or ancestor::nav or ancestor::header or ancestor::footer"
    " or ancestor::aside or ancestor::noscript or ancestor::script or ancestor::style)]",
    smart_strings=False,
)


def own_text_bytes(root: Element) -> int:
    return sum(len(text.strip().encode()) for text in OWN_TEXT(root))


def wall_of(root: Element, html: bytes, text: bytes) -> Wall | None:
    if len(text) > 20 * WALL_TEXT_BYTES:
        return None
    titles = " ".join("".join(element.itertext()) for element in root.iter("title", "h1"))
    if any(field.get("type", "").lower() == "password" for field in root.iter("input")):
        limit = WALL_TEXT_BYTES if LOGIN_TITLE.search(titles) else BARE_FORM_TEXT_BYTES if not titles.strip() else 0
        if own_text_bytes(root) < limit:
            return "login"
    challenged = CHALLENGE_WORDS.search(html) if CHALLENGE_TITLE.search(titles) else None
    if (challenged or (len(text) < WALL_TEXT_BYTES and CHALLENGE_MARKUP.search(html))) and root.find(".//pre") is None:
        return "challenge" if own_text_bytes(root) < WALL_TEXT_BYTES else None
    return None
