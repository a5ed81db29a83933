"""An awkward little site for the exporters, and readers of what they write."""

import io
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import lxml.html
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from PIL import Image
from support.server import article, document

MARKDOWN = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
HOSTILE_TITLE = 'A: "b" \\ [c](d) <script>alert(1)</script> --- \u2028 #é'
ODD_PATHS = ["/Foo", "/foo", "/con", "/summary.html", "/list?page=2", "/%E6%97%A5%E6%9C%AC%20%E8%AA%9E", "/a.md/b"]
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" onload="alert(1)" width="9"
height="9"><script>alert(2)</script><a x:href="javascript:alert(3)"><circle r="4"/></a>
<style>@import url(http://elsewhere.invalid/a.css);</style><image x:href="http://elsewhere.invalid/a.png" width="1"
height="1"/><linearGradient><stop/></linearGradient></svg>"""
SETUP = """<h1>Setup</h1><p>Feed the aardvark before anything else is tried, then read on.</p>
<h2 id="step 2&quot;é">Second step</h2><p id="unused">Back to <a href="../#welcome">the welcome</a>.</p>
<h2 id="options">Options</h2><p id="options">See <a href="#options">these</a> and
<a href="http://elsewhere.invalid/a|b#x#y">more</a>.</p>
<pre><code class="language-html">&lt;a href="sample.html"&gt;[x](/guide/)&lt;/a&gt;</code></pre>
<table><tr><th>Name</th><th>Size</th></tr><tr><td>one</td><td>1</td></tr></table>
<div class="admonition warning"><p class="admonition-title">Warning</p><p>Mind the gap.</p></div>
<p>So <script type="math/tex">\\frac{a}{b} < c</script> holds.
<a href="javascript:alert(4)" onclick="alert(5)">Run</a></p>
<p><img src="/dot.png" alt="dot"> <img src="/same.png" alt="same"> <img src="/dot.webp" alt="webp">
<img src="/art.svg" alt="art"> <img src="/gone.png" alt="gone"></p>"""


def picture(format, size=(20, 20)):
    Image.new("RGB", size, "teal").save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


def page(title, body, head=""):
    footer = "<footer>Write to 1 Main Street, or see <a href='/guide/setup.html#step 2&quot;é'>step two</a>.</footer>"
    return document(title, f"<main>{body}</main>{footer}", head)


def serve_manual(site):
    """Returns the number of pages."""
    paths = ["/guide/", "/guide/setup.html#missing", "/moved#options", "/hostile", *ODD_PATHS]
    links = "".join(f'<li><a href="{path}">Page {number}</a></li>' for number, path in enumerate(paths))
    head = f'<meta name="description" content="{"All about the keeping of burrowing animals. " * 3}">'
    body = f'<h1>Home</h1><p id="welcome">Welcome to the whole manual.</p><ul>{links}</ul>'
    site.page("/", page("The complete and unabridged keeper's manual", body, head))
    site.page("/guide/", page("Guide", '<h1>Guide</h1><p>Begin with <a href="setup.html">the setup</a>.</p>'))
    site.page("/guide/setup.html", page("Setup", SETUP))
    site.redirect("/moved", "/guide/setup.html", 301)
    site.page("/hostile", page(HOSTILE_TITLE.replace("<", "&lt;"), "<p>A page whose title is hard to quote.</p>"))
    for number, path in enumerate(ODD_PATHS):
        site.page(path, page(f"Odd {number}", f"<h1>Odd {number}</h1><p>{'Strange address. ' * (number + 1)}</p>"))
    for path, format in (("/dot.png", "PNG"), ("/same.png", "PNG"), ("/dot.webp", "WEBP")):
        site.page(path, picture(format), type=f"image/{format.lower()}")
    site.page("/art.svg", SVG, type="image/svg+xml")
    return 4 + len(ODD_PATHS)


def serve_pages(site, *paths):
    site.page("/", article("Home", *paths))
    for path in paths:
        site.page(path, article(f"Page {path}"))


def files_in(folder):
    """Each file's bytes by its name, webfold's private folder aside."""
    found = (path for path in folder.rglob("*") if path.is_file() and ".webfold" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def rendered(path):
    return lxml.html.fromstring(f"<div>{MARKDOWN.render(path.read_text(encoding='utf-8'))}</div>")


def anchors_of(tree):
    """Written ids, and those that GitHub gives headings."""
    anchors, seen = set(tree.xpath("//@id")), Counter()
    for heading in tree.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        slug = re.sub(r"[^\w\- ]", "", heading.text_content().lower()).replace(" ", "-")
        anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return anchors


def landed_links(*files):
    """Asserts that every relative link and image in these Markdown files lands. Returns how many there are."""
    count = 0
    for file in files:
        for url in map(urlsplit, rendered(file).xpath("//a/@href | //img/@src")):
            if not url.scheme:
                target = file.parent / unquote(url.path) if url.path else file
                assert target.is_file(), (file, url)
                assert not url.fragment or unquote(url.fragment) in anchors_of(rendered(target)), (file, url)
                count += 1
    return count
