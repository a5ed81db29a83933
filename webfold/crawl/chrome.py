"""Finding the system's Chromium, and how it is started. Nothing here loads Playwright."""

import os
import shutil
from typing import Any

from webfold.errors import CrawlError, UsageError
from webfold.limits import MAX_SCRIPT_HEAP_MB
from webfold.options import Options

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
INSTALL = "install Chromium (`sudo apt install chromium`, or `brew install --cask chromium`) or give --chrome PATH"
FLAGS = (
    # No name or address resolves, so whatever request is not handed to Scrapy goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--block-new-web-contents",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--blink-settings=imagesEnabled=false",
    f"--js-flags=--max-old-space-size={MAX_SCRIPT_HEAP_MB}",
)


def find_chrome(given: str | None) -> str | None:
    named = given or os.environ.get("CHROME_BIN")
    return next(filter(None, map(shutil.which, [os.path.expanduser(named)] if named else NAMES)), None)


def no_browser() -> str:
    named = os.environ.get("CHROME_BIN")
    return (f"CHROME_BIN ({named}) is no program" if named else "no browser was found") + f": {INSTALL}"


def check_browser(options: Options) -> None:
    """Under `auto` a missing browser is no fault until a page needs one."""
    if options.chrome and not find_chrome(options.chrome):
        raise UsageError(f"bad --chrome {options.chrome!r}: there is no such program; {INSTALL}")
    if options.renders_all and not find_chrome(options.chrome):
        raise CrawlError(f"pages were to be rendered, but {no_browser()}")


def launch_options(program: str) -> dict[str, Any]:
    return {
        "executable_path": program,
        "args": list(FLAGS),
        "chromium_sandbox": os.geteuid() != 0,  # As root, Chromium will not start with it.
        # Ctrl-C reaches Playwright's driver too, and it is webfold that decides how to stop.
        "handle_sigint": False,
    }
