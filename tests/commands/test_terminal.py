"""What reaches the terminal."""

import contextlib
import os
import subprocess
import time

from support.command import WEBFOLD, run
from support.server import article

ESCAPE = "\x1b]0;owned\x07"


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(site, crawl, tmp_path):
    site.page("/", article("Home", "/slow"))
    site.routes["/slow"] = lambda request: time.sleep(0.5) or request.reply(article("Slow"))
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [WEBFOLD, "site", site.url()], cwd=tmp_path, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # Reading fails once the other end has closed.
        while data := os.read(screen, 4096):
            shown += data
    assert process.wait() == 0
    assert b"1 pages done  1 queued" in shown
    piped = crawl().stderr
    assert "queued" not in piped
    assert piped.startswith("2 pages, ")


def test_a_reader_that_leaves_is_no_cause_for_a_message(site):
    site.page("/", article("Home"))
    assert run(["sh", "-c", '"$0" site "$1" -o - | true', WEBFOLD, site.url()]).stderr == ""


def test_closed_streams_and_an_ascii_locale_stop_no_crawl(site, tmp_path):
    site.page("/", article("Home", "/%C3%A9/%C3%BC"))
    site.page("/%C3%A9/%C3%BC", article("Accents"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    run(["sh", "-c", '"$0" site "$1" -o out <&- >&- 2>&-', WEBFOLD, site.url()], cwd=tmp_path, env=ascii_only)
    assert (tmp_path / "out/é/ü.md").exists()


def test_a_page_cannot_write_escapes(site, webfold):
    site.page("/", article(f"Home {ESCAPE}", f"/odd{ESCAPE}", text=f"Text \x9b2J {ESCAPE}"))
    site.fallback = lambda request: request.reply("x", type=f"odd/{ESCAPE}")
    commands = [("pack", site.url(), "-o", "x.db"), ("changes", "x.db", "--diff"), ("stats", "x.db", "--failures")]
    for words in [*commands, ("read", site.url())]:
        done = webfold(*words)
        assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr)
