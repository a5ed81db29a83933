"""Crawls behind a login."""

import base64

from support.command import records
from support.server import article, document

LOGIN_FORM = document("Sign in", "<h1>Sign in</h1><form><input name=user><input type=password></form>")


def everything_in(folder, but):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name not in but]
    return b"".join(path.read_bytes() for path in files)


def test_credentials_reach_only_their_own_host_and_are_never_kept(site, new_site, webfold, tmp_path):
    other = new_site(host="127.0.0.2")
    home = article("Home", "/area/next", "/fails", text='Look: <img src="/moved.png" alt="A picture">')
    site.page("/", home, headers={"Set-Cookie": "renewed=SECRET-new; Path=/"})
    site.page("/area/next", article("Next"))
    site.page("/fails", status=500)
    site.redirect("/moved.png", other.url("/picture.png"))
    other.page("/picture.png", b"\x89PNG....", type="image/png")
    lines = [
        "\ufeff# Netscape HTTP Cookie File",
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tSECRET-session",
        "127.0.0.1\tFALSE\t/area\tFALSE\t99999999999\tarea\tSECRET-area",
        "127.0.0.1\tFALSE\t/\tFALSE\t1\texpired\tSECRET-expired",
        "127.0.0.2\tFALSE\t/\tFALSE\t0\ttheirs\tSECRET-theirs",
    ]
    (tmp_path / "cookies.txt").write_text("\r\n".join(lines), newline="")
    seed = site.url().replace("://", "://user:SECRET-password@")
    access = ["--cookies", "cookies.txt", "--header", "X-Token: SECRET-token", "--header", "Cookie: renewed=SECRET-old"]
    done = webfold("site", seed, *access, "-o", "out", "--images", "download", "--http-cache", "cache", "-v", status=3)

    sent = {seen.path: seen.headers for seen in site.requests}
    assert sent["/"]["cookie"] == "renewed=SECRET-old; session=SECRET-session"
    assert set(sent["/area/next"]["cookie"].split("; ")) == {
        "area=SECRET-area",
        "renewed=SECRET-new",
        "session=SECRET-session",
    }
    assert sent["/area/next"]["x-token"] == "SECRET-token"
    login = base64.b64encode(b"user:SECRET-password")
    assert sent["/area/next"]["authorization"] == f"Basic {login.decode()}"
    [(_, theirs)] = other.requests
    assert [value for value in theirs.values() if "SECRET" in value or "Basic" in value] == ["theirs=SECRET-theirs"]
    kept = everything_in(tmp_path, but=["cookies.txt"]) + (done.stdout + done.stderr).encode()
    assert b"SECRET" not in kept
    assert login not in kept


def test_login_that_lapses_is_reported_and_fresh_cookies_complete_the_crawl(site, webfold, tmp_path):
    valid = {"/": "old new", "/early": "old new", "/redirects": "new", "/shows-form": "new"}

    def guarded(request):
        if request.headers.get("Cookie", "=none").partition("=")[2] in valid[request.path].split():
            request.reply(article(f"Page {request.path}", *valid))
        elif request.path == "/redirects":
            request.reply(status=302, headers={"Location": "/login?next=/redirects"})
        else:
            request.reply(LOGIN_FORM)

    def crawl(session, *words, status):
        (tmp_path / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{session}\n")
        words = ["--cookies", "cookies.txt", "--http-cache", "cache", "-o", "out.jsonl", *words]
        done = webfold("site", site.url(), *words, status=status)
        return done.stderr, {page["title"] for page in records((tmp_path / "out.jsonl").read_text())}

    site.routes |= dict.fromkeys(valid, guarded)
    site.page("/login?next=/redirects", LOGIN_FORM)
    errors, titles = crawl("old", status=3)
    assert "2 behind a login page in spite of the credentials" in errors
    assert titles == {"Page /", "Page /early"}
    assert b"password" not in everything_in(tmp_path / "cache", but=[])

    site.requests.clear()
    assert crawl("new", "--resume", status=0)[1] == {f"Page {path}" for path in valid}
    assert sorted(site.paths()) == ["/redirects", "/shows-form"]


def test_cache_is_reused_but_not_for_failures_other_logins_or_a_refresh(site, crawl, webfold):
    site.page("/", article("Home", "/moved", "/gone"))
    site.redirect("/moved", "/here")
    site.page("/here", article("Here"))
    cached = ["--http-cache", "cache", "--header", "Authorization: Bearer ann"]
    first = crawl(*cached)

    site.requests.clear()
    site.page("/here", article("Changed"))
    assert crawl(*cached).pages["/here"]["markdown"] == first.pages["/here"]["markdown"]
    assert [seen.path for seen in site.requests] == ["/gone"]

    assert crawl("--http-cache", "cache", "--header", "Authorization: Bearer bob").pages["/here"]["title"] == "Changed"
    assert '"Changed"' in webfold("site", site.url(), *cached, "--refresh", "--format", "json", "-o", "-").stdout
