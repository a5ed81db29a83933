from webfold.export.contents import MAX_LEVEL, Contents
from webfold.export.names import name_for
from webfold.extract.document import parse
from webfold.markdown.converter import to_draft
from webfold.store.finished import Entry

HOME = "http://a.test/"


def outline(pages):
    """`pages` maps each path, in the order of a crawl, to the path that led to it and its HTML."""
    ids = {HOME + path: number for number, path in enumerate(pages, 1)}
    entries = {}
    for path, (parent, _) in pages.items():
        depth = 0 if parent is None else entries[parent].depth + 1
        entries[path] = Entry(ids[HOME + path], HOME + path, None, None, depth, ids.get(f"{HOME}{parent}"))
    contents = Contents((entry, name_for(entry.url, HOME)) for entry in entries.values())
    for path, (_, html) in pages.items():
        contents.read(entries[path].id, to_draft(parse(html).find("body"), HOME), ids.get)
    paths = list(pages)
    return [" " * level + (label if page is None else "/" + paths[page - 1]) for level, page, label in contents.lines()]


def listing(*items):
    rows = (f"<li><a href='/{i}'>x</a>" if isinstance(i, str) else listing(*i) + "</li>" for i in items)
    return f"<ul>{''.join(rows)}</ul>"


def test_paths_nest_and_a_folder_with_no_page_gets_a_label():
    paths = ["guide/b", "guide/", "api/v1/x", "api/v1/y", "only/one", "guide/a"]
    found = outline({"": (None, "")} | dict.fromkeys(paths, ("", "")))
    assert found[0] == "/"
    assert found[1:] == [" /guide/", "  /guide/b", "  /guide/a", " api/v1/", "  /api/v1/x", "  /api/v1/y", " /only/one"]


def test_the_sites_own_contents_order_and_nest_flat_urls():
    pages = {
        "": (None, listing("part", ["one", "two"], "end")),
        "end": ("", ""),
        "two": ("", ""),
        "part": ("", listing("one", ["first"], "two", ["second"])),
        "one": ("", ""),
        "second": ("part", ""),
        "first": ("part", ""),
    }
    assert outline(pages) == ["/", " /part", "  /one", "   /first", "  /two", "   /second", " /end"]


def test_a_chain_of_next_links_stays_flat_and_in_order():
    paths = ["", *(chr(97 + n // 26) + chr(97 + n % 26) for n in range(300))]
    pages = {path: (parent, "") for parent, path in zip([None, *paths], paths, strict=False)}
    assert outline(pages) == ["/", *(f" /{path}" for path in paths[1:])]


def test_the_pages_of_a_listing_are_siblings():
    pages = {"": (None, ""), "list-0": ("", "")}
    for n in range(300):
        pages[f"list-{n}"] = (pages[f"list-{n}"][0], listing(f"post-{n}", f"list-{n + 1}"))
        pages |= {f"post-{n}": (f"list-{n}", ""), f"list-{n + 1}": (f"list-{n}", "")}
    assert outline(pages)[:5] == ["/", " /list-0", "  /post-0", " /list-1", "  /post-1"]


def test_nothing_nests_without_end_or_is_lost():
    paths = ["d/" * depth for depth in range(40)]
    found = outline({path: (None, listing(*paths)) for path in paths})
    assert [line.strip() for line in found] == ["/" + path for path in paths]
    assert max(line.count(" ") for line in found) == MAX_LEVEL
