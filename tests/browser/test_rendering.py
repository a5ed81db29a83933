"""One crawl of a site with every kind of scripted page, since starting a browser is most of a test's cost."""

import threading
from pathlib import Path

import pytest
from support.command import ON_STAND_IN_NETWORK, records, run
from support.server import Site, article, document

TOKEN, SESSION = "t0ps3cret-token", "s3ssion-value"
MENU = "<nav>" + "".join(f'<a href="#/{name}">All about {name}</a>' for name in ("install", "usage")) + "</nav>"
ROUTER = """
const name = location.hash.slice(2) || "home";
fetch("/api/" + name).then(r => r.text()).then(text => { app.innerHTML = `<h1>${name}</h1><p>${text}</p>`; });
"""


def shell(script, title="App", menu=""):
    return document(title, f"{menu}<div id=app></div><script>{script}</script>")


def writes(text):
    return f"app.innerHTML = `<p>{text}</p>`;"


def behind_login(text):
    def reply(request):
        allowed = request.headers["X-Token"] == TOKEN and SESSION in request.headers.get("Cookie", "")
        request.reply(text if allowed else "no", 200 if allowed else 401, "text/plain")

    return reply


def build(site, other, inside, ended):
    cdn, secret = f"http://cdn.localhost:{other.port}", inside.origin
    pages = {
        "/short": document("Short", "<h1>Contact</h1><p>Write to us.</p><script src=/analytics.js></script>"),
        "/shadow": shell("""
            app.innerHTML = "<x-card><b slot=name>Slotted name</b></x-card>";
            app.firstChild.attachShadow({mode: "open"}).innerHTML = "<p>Before <slot name=name></slot> after</p>";"""),
        "/late": shell(f"app.textContent = 'Loading...'; setTimeout(() => {{ {writes('Came late')} }}, 1200)"),
        "/stalls": shell(writes("Here in spite of it") + "fetch('/never'); new EventSource('/events')"),
        "/blocks": shell("const ask = new XMLHttpRequest(); ask.open('GET', '/never', false); ask.send()"),
        "/moves": shell("location.href = '/short'"),
        "/leaves": shell(f"location.href = '{cdn}/elsewhere'"),
        "/posts": shell(
            "fetch('/echo', {method: 'POST', body: 'é posted'}).then(r => r.text()).then(t => app.append(t))"
        ),
        "/lapsed": shell(f"fetch('/api/lapsed').then(r => {{ {writes('Error ${r.status}: please sign in')} }})"),
        "/module": document("Module", "<div id=root></div><img src=/photo.png><script type=module src=/lib></script>"),
        "/pries": shell(f"""
            const reads = url => fetch(url).then(r => r.text(), () => "refused");
            navigator.serviceWorker.register("/worker.js").catch(() => {{}});
            new Worker("/worker.js"); new WebSocket("ws://127.0.0.2:{inside.port}/socket");
            new WebSocket("ws://127.0.0.1:{other.port}/socket"); navigator.sendBeacon("{secret}/beacon");
            document.body.insertAdjacentHTML("beforeend", `<iframe src="{secret}/frame"></iframe>
                <link rel=stylesheet href="{secret}/style"><link rel=prefetch href="{secret}/prefetch">`);
            Object.assign(document.createElement("a"), {{href: "{secret}/popup", target: "_blank"}}).click();
            Promise.all(["{secret}/", "http://inside.localhost:{inside.port}/", "/hop-inside", "{cdn}/no-cors",
                "/logout", "{Path(__file__).as_uri()}"].map(reads))
                .then(all => {{ {writes("${all.join(' ')}")} }});"""),
        "/reloads": shell("document.cookie ? app.append('Second time') : (document.cookie = 'a=1', location.reload())"),
        "/sjis": shell(writes("日本語のページ")).encode("shift_jis"),
    }
    for path, html in pages.items():
        site.page(path, html, type="text/html; charset=" + ("shift_jis" if path == "/sjis" else "utf-8"))
    links = "".join(f'<a href="{path}">{path}</a>' for path in pages)
    site.page("/", document("App", f"{MENU}<aside>{links}</aside><div id=app></div><script src=/app.js></script>"))
    site.page("/app.js", ROUTER, type="text/javascript")
    site.page("/worker.js", f"fetch('{secret}/worker')", type="text/javascript")
    for name in ("home", "install", "usage"):
        site.routes[f"/api/{name}"] = behind_login(f"The words of {name}")
    site.page("/api/lapsed", status=401)
    site.routes["/never"] = lambda request: ended.wait(60)
    site.routes["/echo"] = lambda request: request.reply(request.rfile.read(int(request.headers["Content-Length"])))
    site.redirect("/hop-inside", secret + "/hop")
    site.redirect("/lib", f"{cdn}/v2/main.js")
    open_to_all = {"type": "text/javascript", "headers": {"Access-Control-Allow-Origin": "*"}}
    other.page("/v2/main.js", "import text from './text.js'; root.textContent = text", **open_to_all)
    other.page("/v2/text.js", "export default 'From the module'", **open_to_all)
    other.page("/no-cors", "another site's data")
    inside.fallback = lambda request: request.reply(article("Intranet"), headers={"Access-Control-Allow-Origin": "*"})


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder, ended = tmp_path_factory.mktemp("app"), threading.Event()
    site, other, inside = Site(), Site(), Site(host="127.0.0.2")
    build(site, other, inside, ended)
    (folder / "cookies.txt").write_text(f"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{SESSION}\n")
    words = ["site", site.url(), "-o", "out.jsonl", "--header", f"X-Token: {TOKEN}", "--cookies", "cookies.txt"]
    command = [*ON_STAND_IN_NETWORK, *words, "--timeout", "10", "-v"]
    done = run(command, cwd=folder, status=3)
    done.pages = {page["url"].removeprefix(site.origin): page for page in records((folder / "out.jsonl").read_text())}
    done.site, done.other, done.inside, done.folder = site, other, inside, folder
    yield done
    ended.set()
    for server in (site, other, inside):
        server.close()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/", "The words of home"),
        ("/#/install", "The words of install"),
        ("/#/usage", "The words of usage"),
        ("/shadow", "Before **Slotted name** after"),
        ("/late", "Came late"),
        ("/stalls", "Here in spite of it"),
        ("/posts", "é posted"),
        ("/module", "From the module"),
        ("/reloads", "Second time"),
        ("/sjis", "日本語のページ"),
    ],
)
def test_shell_is_rendered(app, path, text):
    assert text in app.pages[path]["markdown"]
    assert app.pages[path]["rendered"]


def test_short_static_page_is_not_rendered(app):
    assert not app.pages["/short"]["rendered"]


def test_move_by_script_is_a_redirect(app):
    assert app.pages["/short"]["aliases"] == [app.site.url("/moves")]
    assert "/leaves" not in app.pages
    assert "/elsewhere" not in app.other.paths()


def test_only_the_pages_that_failed_are_lost(app):
    assert "Incomplete: 2 not read" in app.stderr, app.stderr[-1500:]
    assert "/blocks: its scripts kept the browser busy" in app.stderr
    assert "/lapsed: it asks for a login" in app.stderr
    assert not {"/blocks", "/lapsed"} & set(app.pages)


def test_shared_script_is_fetched_once_and_media_never(app):
    paths = app.site.paths()
    assert paths.count("/app.js") == paths.count("/shadow") == 1
    assert not {"/photo.png", "/favicon.ico", "/events", "/analytics.js", "/logout"} & set(paths)


def test_page_reaches_nothing_private_and_reads_no_other_site(app):
    assert "refused " * 5 + "refused" in app.pages["/pries"]["markdown"]
    assert app.inside.requests == []
    assert "/socket" not in app.other.paths()


def test_credentials_stay_with_the_seed(app):
    assert app.other.requests
    said = repr(app.other.requests) + app.stderr
    stored = b"".join(path.read_bytes() for path in app.folder.rglob("out*") if path.is_file())
    for secret in (TOKEN, SESSION):
        assert secret not in said
        assert secret.encode() not in stored


def test_wait_for_and_scroll(site, crawl):
    feed = """
        setTimeout(() => app.insertAdjacentHTML("afterbegin", "<h1 class=ready>The feed</h1>"), 2000);
        let count = 0;
        new IntersectionObserver(([seen]) => seen.isIntersecting && count < 3 && fetch("/item?" + ++count)
            .then(r => r.text()).then(text => end.insertAdjacentHTML("beforebegin", `<p style="height:3000px">${text}`))
        ).observe(end);"""
    prose = "A long introduction comes first. " * 20
    site.page("/", document("Feed", f"<main id=app><p>{prose}</p><hr id=end></main><script>{feed}</script>"))
    site.page("/sitemap.xml", f"<urlset><url><loc>{site.url()}</loc></url></urlset>", type="application/xml")
    for number in (1, 2, 3):
        site.page(f"/item?{number}", f"Item number {number}")
    markdown = crawl("--wait-for", "h1.ready", "--scroll", "--sitemap", "--select", "main").pages["/"]["markdown"]
    assert "# The feed" in markdown
    assert "Item number 3" in markdown
