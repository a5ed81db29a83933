"""Small sites of each kind, as {url: html}.

`data-keep` marks what a reader came for, `data-chrome` furniture within that, and `data-either` what may go or stay.
webfold reads none of these.
"""

import random

SYLLABLES = "ka lo mi ren sta vu dor pel quin tas bri nom ul fen gar ith os wen".split()  # noqa: SIM905


class Writer:
    """Made-up prose, the same on every run."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def words(self, count):
        choices = self.random.choices
        return " ".join("".join(choices(SYLLABLES, k=self.random.randint(2, 3))) for _ in range(count))

    def titles(self, count):
        return [self.words(self.random.randint(2, 5)).capitalize() for _ in range(count)]

    def paragraphs(self, fewest=2, most=6):
        count = self.random.randint(fewest, most)
        return "".join(f"<p>{self.words(self.random.randint(15, 60))}.</p>" for _ in range(count))


def links(names, pattern="<li>{}</li>", separator=""):
    return separator.join(pattern.format(f'<a href="/{name.replace(" ", "-")}">{name}</a>') for name in names)


def document(title, body):
    return f"<!doctype html><html><head><title>{title} | Acme</title></head><body>{body}</body></html>"


def others(titles, index, count):
    return [titles[(index + step) % len(titles)] for step in range(1, count + 1)]


MENU = ["Home", "World", "Business", "Culture", "Science", "About us"]


def manual(count=8):
    """Breadcrumbs, pagers, contents and dates that differ on each page, around content that repeats."""
    write = Writer(1)
    titles, site = write.titles(count), {}

    def page(index, title, content, contents=""):
        before, after = titles[index - 1], titles[(index + 1) % count]
        return document(
            title,
            f"""<div class="top"><a href="/">Acme manual</a> {links(MENU, "{}", " ")}</div>
            <div class="wrap"><div class="left"><ul>{links(titles)}</ul></div>
            <div class="middle"><div class="trail"><a href="/">Docs</a> / <a href="/g">Guide</a> / {title}</div>
            <div class="text" data-keep><h1>{title}</h1>{content}</div>
            <div class="turn"><a href="/a">← {before}</a> <a href="/b">{after} →</a></div>
            <div class="when">Changed on {index + 1} May 2026 by {write.words(2)}</div></div>
            <div class="right"><b>On this page</b>{contents}</div></div>
            <div class="bottom">Acme Ltd, 1 High Street. All rights reserved.</div>""",
        )

    for index, title in enumerate(titles):
        sections = write.titles(2)
        content = (
            '<div class="box"><p>Warning: back up your data before you run any of these commands.</p></div>'
            + "".join(f'<h2 id="s{n}">{name}</h2>{write.paragraphs(1, 3)}' for n, name in enumerate(sections))
            + f"<h2>Parameters</h2><dl><dt>timeout</dt><dd>Seconds to wait.</dd><dt>{write.words(1)}</dt></dl>"
            + f"<h2>See also</h2><ul>{links(others(titles, index, 2))}</ul>"
            + "<h2>Installing</h2><pre>pip install acme</pre><p>This needs Python 3.14 or later.</p>"
        )
        contents = "".join(f'<div><a href="#s{n}">{name}</a></div>' for n, name in enumerate(sections))
        site[f"/{index}"] = page(index, title, content, contents)
    site["/"] = page(0, "All chapters", f"<ul>{links(titles)}</ul>")
    return site


def news(count=12):
    """Stories and section fronts, with teasers for other stories all around."""
    write = Writer(2)
    titles, site = write.titles(count), {}
    summaries = {title: write.words(18) for title in titles}

    def teasers(names):
        return "".join(
            f'<div class="card"><img src="/{len(name)}.jpg" alt=""><h3><a href="/x">{name}</a></h3>'
            f"<p>{summaries[name]}</p></div>"
            for name in names
        )

    def page(title, index, main):
        return document(
            title,
            f"""<div class="gdpr">We and our partners store data on your device. <button>Agree</button></div>
            <header><h1><a href="/">The Daily Acme</a></h1><ul>{links(MENU)}</ul></header>
            <div class="ticker">Breaking: {links(others(titles, index + 5, 2), "<span>{}</span>")}</div>
            <main><div class="grid"><div class="col-8">{main}</div>
            <div class="col-4"><h2>Editors' picks</h2><ol>{links(others(titles, index + 3, 5))}</ol>
            <div><h2>Get the briefing</h2><p>Our best stories in your inbox, every morning.</p></div></div></div></main>
            <footer><ul>{links(["Contact", "Privacy", "Terms"])}</ul><p>© 2026 The Daily Acme</p></footer>""",
        )

    for index, title in enumerate(titles):
        story = f"""<article><div class="head"><a data-either href="/s">{MENU[1 + index % 4]}</a>
            <h1 data-keep>{title}</h1>
            <p class="standfirst" data-keep>{summaries[title]}</p>
            <div data-either>By <a href="/w">{write.words(2)}</a>, {index + 1} May 2026</div></div>
            <div class="tools">{links(["Facebook", "Mastodon", "Email"], "{}", " ")}</div>
            <figure data-keep><img src="/{index}.jpg" alt=""><figcaption>{write.words(9)}</figcaption></figure>
            <div class="story" data-keep>{write.paragraphs(3, 5)}<div class="ad-slot" data-chrome>Advertisement</div>
            {write.paragraphs(1, 8)}</div>
            <div class="appeal"><p>We rely on readers like you. Independent reporting costs money, so please think of
            giving a little each month.</p><a href="/give">Support us</a></div></article>
            <section class="onward"><h2>Elsewhere on the site</h2>{teasers(others(titles, index, 3))}</section>"""
        site[f"/story/{index}"] = page(title, index, story)
    for index, section in enumerate(MENU[1:5]):
        front = (
            f'<h1 data-keep>{section}</h1><div class="river" data-keep>{teasers(others(titles, index * 3, 5))}</div>'
        )
        site[f"/{section}"] = page(section, index, front)
    return site


def forum(count=9):
    """Threads of one to many posts, each with its buttons, and the boards that list them."""
    write = Writer(3)
    titles, site = write.titles(count), {}

    def page(title, main):
        return document(
            title,
            f"""<div id="wrap"><div class="headerbar"><h1>Acme Community</h1><p>Talk about all things Acme</p></div>
            <ul class="linklist">{links(["FAQ", "Search", "Register", "Login"])}</ul>
            <ul class="linklist trail">{links(["Board index", "General", title])}</ul>
            <div id="page-body"><h2 data-keep>{title}</h2>
            <div class="bar"><a href="/new">Post reply</a> <a href="/print">Print view</a></div>{main}
            <div class="jump"><a href="/">Return to the board index</a></div>
            <div class="stat-block"><h3>Who is online</h3>
            <p>Users browsing this forum: {len(title)} guests</p></div></div>
            <div id="page-end">All times are UTC. Powered by <a href="/bb">AcmeBB</a></div></div>""",
        )

    for index, title in enumerate(titles):
        posts = "".join(
            f"""<div id="p{index}{n}" class="post bg{n % 2 + 1}"><div class="inner">
            <dl class="profile" data-either><dt><a href="/u">{write.words(1)}</a></dt>
            <dd>Posts: {n * 7 + index}</dd></dl>
            <div class="postbody"><ul class="buttons">{links(["Quote", "Report"])}</ul>
            <p class="author" data-either>Posted {n + 1} May 2026</p>
            <div class="content" data-keep>{write.paragraphs(1, 2) if n % 3 < 2 else "Thanks, that worked!"}</div></div>
            <div class="back"><a href="#top">Top</a></div></div></div>"""
            for n in range((1, 2, 3, 5, 14)[index % 5])
        )
        site[f"/thread/{index}"] = page(title, posts)
    for index, board in enumerate(["General", "Support", "Ideas"]):
        rows = links(others(titles, index * 3, 4), "<tr><td>{}</td><td>12</td></tr>")
        site[f"/{board}"] = page(board, f"<table data-keep><tr><th>Topic</th><th>Replies</th></tr>{rows}</table>")
    return site


def shop(count=10):
    """Products with little text of their own, and categories that are only links and prices."""
    write = Writer(4)
    titles, site = write.titles(count), {}

    def tiles(names):
        return "".join(
            f'<li class="tile"><a href="/p"><img src="/{len(name)}.jpg" alt="">{name}</a> '
            f"<span>£{len(name)}.00</span></li>"
            for name in names
        )

    def page(title, main):
        return document(
            title,
            f"""<div class="strip">Free delivery on orders over £50</div>
            <div class="head"><a href="/"><img src="/logo.png" alt="Acme"></a><ul>{links(MENU)}</ul>Basket (0)</div>
            <div class="page"><div class="path">{links(["Shop", "Kitchen"], "{}", " › ")} › {title}</div>{main}</div>
            <div class="end"><div><h4>Help</h4><ul>{links(["Returns", "Delivery", "Contact"])}</ul></div>
            <div><h4>About</h4><p>{Writer(0).words(70)}</p></div></div>""",
        )

    for index, title in enumerate(titles):
        product = f"""<div class="product"><div class="gallery"><img src="/big{index}.jpg" alt=""></div>
            <div class="buy"><h1 data-keep>{title}</h1><div class="price" data-keep>£{index % 3 + 9}.00</div>
            <div class="stock" data-either>In stock</div>
            <form data-either><button>Add to basket</button></form></div></div>
            <div class="details" data-keep><h2>Description</h2>{write.paragraphs(1, 2)}<h2>Specification</h2>
            <table><tr><th>Weight</th><td>{index % 2 + 1} kg</td></tr>
            <tr><th>Material</th><td>Steel</td></tr></table></div>
            <div class="more"><h2>Goes well with</h2><ul>{tiles(others(titles, index, 4))}</ul></div>"""
        site[f"/product/{index}"] = page(title, product)
    for index, name in enumerate(["Pans", "Knives", "Bowls"]):
        listing = f"""<div class="columns"><div class="narrow"><h3>Refine</h3>
            <ul>{links(["Red", "Blue", "Steel"])}</ul></div>
            <div class="wide" data-keep><h1>{name}</h1>
            <ul class="tiles">{tiles(others(titles, index * 3, 6))}</ul></div></div>"""
        site[f"/{name}"] = page(name, listing)
    return site


def tables(count=6):
    """Nested tables and font tags, with no classes and no headings."""
    write = Writer(5)
    titles = write.titles(count)
    return {
        f"/{index}": document(
            title,
            f"""<center><table width="760"><tr><td colspan="3"><font size="6">Acme Model Railway Club</font></td></tr>
            <tr><td valign="top">{links(MENU, "{}", "<br>")}<br>You are visitor {1000 + index}</td>
            <td valign="top" data-keep><font size="5"><b>{title}</b></font><br><br>{write.words(50)}<br><br>
            {write.words(10 + 30 * index)}<table border="1"><tr><td>Gauge</td><td><a href="/g">OO</a></td></tr>
            <tr><td>Built</td><td>19{index}0</td></tr></table></td>
            <td valign="top"><b>What's new</b><br>{links(others(titles, index, 3), "{}", "<br>")}</td></tr>
            <tr><td colspan="3"><font size="1">Pages kept by Bob. Best viewed at 800x600.</font>
            </td></tr></table></center>""",
        )
        for index, title in enumerate(titles)
    }


def flat(count=5):
    """No boxes at all: a line of links, the text, a rule and a signature."""
    write = Writer(6)
    titles = write.titles(count)
    return {
        f"/{index}": document(
            title,
            f"""[{links(MENU[:3], "{}", "] [")}]<hr><h2 data-keep>{title}</h2>
            {write.paragraphs().replace("<p>", "<p data-keep>")}<pre data-keep>make install</pre>
            <hr>Zurück: {links([titles[index - 1]], "{}")}, weiter: {links(others(titles, index, 1), "{}")}<br>
            <address>Geschrieben von Bob am {index + 1}. Mai 1999</address>""",
        )
        for index, title in enumerate(titles)
    }


def generated(count=6, fresh_names=False):
    """Only divs with meaningless classes, which with `fresh_names` also change from page to page."""
    write = Writer(7)
    titles, site = write.titles(count), {}
    for index, title in enumerate(titles):
        names = random.Random(index if fresh_names else 0)
        a, b, c, d, e, f, g, h, i = (f'<div class="css-{names.getrandbits(28):x}z"' for _ in range(9))
        text = write.paragraphs().replace("<p>", "<div>").replace("</p>", "</div>")
        site[f"/{index}"] = document(
            title,
            f"""<div id="root">{a}>{links(MENU, "<div>{}</div>")}</div>{b}>{c} data-keep>{title}</div></div>
            {d}>{e}>{links(others(titles, index, 4), "<div>{}</div>")}</div>{f} data-keep>{text}</div></div>
            {g}><div>Weiterlesen</div>{links(others(titles, index + 2, 2), "<div>{}</div>")}</div>
            {h}>{i}>Acme GmbH, Hauptstraße 1, Berlin</div></div></div>""",
        )
    return site


def plain(count=4):
    """The simplest template there is, around very little text."""
    return {
        f"/{index}": document(
            f"Page {index}",
            f"""<div>{links(MENU[:3], "{}", " | ")}</div><div>Welcome to the Acme site, the home of fine anvils.</div>
            <h1 data-keep>Page {index}</h1><p data-keep>This is the text of page {index}.</p>
            <div>Acme Ltd, 1 High Street. Telephone 555 0100.</div>""",
        )
        for index in range(count)
    }
