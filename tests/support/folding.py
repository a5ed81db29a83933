"""Folding a site in one process, and comparing the result with what its pages mark as content."""

import re
from collections import Counter

from lxml import etree

from webfold.extract.document import parse
from webfold.extract.fold import fold
from webfold.extract.outline import outline
from webfold.extract.template import learn


def plans_for(site, **options):
    outlines = {url: outline(parse(html)) for url, html in site.items()}
    template = learn(outlines.items, **options)
    return {url: template.plan(page) for url, page in outlines.items()}


def fold_site(site, **options):
    return {url: fold(parse(site[url]), plan) for url, plan in plans_for(site, **options).items()}


def text_of(element):
    etree.strip_elements(element, "script", "style", with_tail=False)
    return " ".join(" ".join(element.itertext()).split())


def words_of(elements):
    return Counter(word for element in elements for word in re.findall(r"\w+", text_of(element)))


def mistakes(html, content):
    """The words wrongly lost and those wrongly kept."""
    page = parse(html)
    wanted = words_of(page.xpath("//*[@data-keep]")) - words_of(page.xpath("//*[@data-chrome]"))
    kept = words_of([content])
    return list(wanted - kept), list(kept - wanted - words_of(page.xpath("//*[@data-either]")))
