"""Start a Scrapyd daemon on loopback, deploy this checkout to it, and run until Ctrl-C.

SCRAPYD_USERNAME and SCRAPYD_PASSWORD, if set, protect it.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from webfold.errors import WebfoldError
from webfold.nodes.node import Node, NodeDownError

ROOT = Path(__file__).resolve().parents[1]
PROJECT, LOOPBACK = "webfold", "127.0.0.1"
SOURCES = ("webfold", "spiders", "pipelines", "pyproject.toml", "setup.py", "scrapy.cfg", "README.md")
CONFIG = """\
[scrapyd]
# At the default, each job would wait up to five seconds to start.
poll_interval = 0.1
jobs_to_keep = 1000
finished_to_keep = 1000
"""


def build_egg() -> bytes:
    """From a copy, since setuptools leaves its working files among the sources."""
    with tempfile.TemporaryDirectory() as folder:
        for source in (ROOT / name for name in SOURCES):
            if source.is_dir():
                shutil.copytree(source, Path(folder, source.name), True, shutil.ignore_patterns("__pycache__"))
            elif source.exists():
                shutil.copy(source, folder)
        command = [sys.executable, "setup.py", "bdist_egg"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise WebfoldError(f"cannot build the egg ({done.stderr.strip().splitlines()[-1]})")
        return next(Path(folder, "dist").glob("*.egg")).read_bytes()


def claim_port(port: int) -> int:
    """Were the port another daemon's, the egg would be deployed to that one."""
    try:
        with socket.create_server((LOOPBACK, port)) as listener:
            return int(listener.getsockname()[1])
    except (OSError, OverflowError) as error:
        raise WebfoldError(f"cannot listen on port {port} ({error}): choose another with --port") from None


def start_daemon(folder: Path, port: int) -> subprocess.Popen[bytes]:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "scrapyd.conf").exists():
        (folder / "scrapyd.conf").write_text(CONFIG)
    address = {"SCRAPYD_BIND_ADDRESS": LOOPBACK, "SCRAPYD_HTTP_PORT": str(port)}
    with (folder / "scrapyd.log").open("ab") as log:
        command = [sys.executable, "-m", "scrapyd"]
        return subprocess.Popen(command, cwd=folder, env=os.environ | address, stdout=log, stderr=log)


def deploy(node: Node, daemon: subprocess.Popen[bytes], egg: bytes) -> bool:
    """False if the daemon has ended."""
    while daemon.poll() is None:
        try:
            node.deploy(str(int(time.time())), egg)  # As scrapyd-deploy numbers them, since the highest runs.
            return True
        except NodeDownError:
            time.sleep(0.1)
    return False


def serve(folder: Path, port: int, egg: Path | None) -> None:
    port = claim_port(port)
    node, daemon = Node(f"http://{LOOPBACK}:{port}/", PROJECT), start_daemon(folder, port)
    os.environ["no_proxy"] = LOOPBACK  # For the upload alone: the daemon has its environment already.
    try:
        if deploy(node, daemon, egg.read_bytes() if egg else build_egg()):
            print(f"Scrapyd has webfold deployed, and works in {folder}. Ctrl-C stops it.", file=sys.stderr)
            print(node.url, flush=True)
            daemon.wait()
        raise WebfoldError(f"Scrapyd has ended: {folder / 'scrapyd.log'} says why")
    finally:
        daemon.terminate()
        daemon.wait()


def main() -> int:
    parser = argparse.ArgumentParser(prog="bin/scrapyd", description=__doc__, epilog="example: bin/scrapyd node/")
    parser.add_argument("folder", nargs="?", type=Path, default="node", help="for outputs, logs and eggs (node)")
    parser.add_argument("--port", type=int, default=6800, help="0 picks a free one (6800)")
    parser.add_argument("--egg", type=Path, help="deploy this egg, not the checkout")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        serve(args.folder.resolve(), args.port, args.egg)
    except (WebfoldError, OSError) as error:
        print(f"webfold: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        pass
    return 0


if __name__ == "__main__":
    sys.exit(main())
