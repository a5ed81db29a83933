"""Crawl a faulty site, killing and resuming the crawl at random moments, and compare the output with a clean run's."""

import argparse
import contextlib
import os
import random
import re
import shutil
import signal
import socket
import sqlite3
import struct
import subprocess
import tempfile
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measuring import WEBFOLD
from serving import Generated

FAULTS = ("reset", "truncated", "429", "503", "stall")
TIMEOUT = 1
FINAL_RUNS = 5
TIMESTAMP = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: FaultySite

    def do_GET(self) -> None:
        site, body = self.server, self.server.pages(self.path)
        fault = site.chance.choice(FAULTS) if site.chance.random() < site.faulty_share else "good"
        site.answers[fault] += 1
        site.last_request = time.monotonic()
        self.close_connection = fault in ("reset", "truncated", "stall")
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            return
        self.send_response(int(fault) if fault.isdecimal() else 200 if body else 404)
        body = body or b"Not found"
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.close_connection else body)
        if fault == "stall":
            time.sleep(2 * TIMEOUT)
        elif fault == "good" and body != b"Not found":
            site.served.add(self.path)

    def log_message(self, *_: object) -> None:
        pass


class FaultySite(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, pages: int, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.chance = Generated(pages), random.Random(seed)
        self.faulty_share = self.last_request = 0.0
        self.answers: Counter[str] = Counter()
        self.served: set[str] = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """The crawler hangs up, and is killed."""


class Soak:
    def __init__(self, site: FaultySite, folder: Path, out: str, seed: int) -> None:
        self.site, self.folder, self.out, self.chance = site, folder, out, random.Random(seed)
        self.kills: Counter[str] = Counter()
        folder.mkdir()

    def start(self) -> subprocess.Popen[bytes]:
        seed = f"http://127.0.0.1:{self.site.server_port}/"
        command = [str(WEBFOLD), "site", seed, "-o", self.out, "--resume", "--workers", "8", "--timeout", str(TIMEOUT)]
        with open(self.folder.parent / "log", "wb") as log:
            return subprocess.Popen(command, cwd=self.folder, stderr=log, process_group=0)

    def kill(self, process: subprocess.Popen[bytes], phase: str) -> None:
        """Half of the time the workers die with it, and otherwise they have to notice."""
        self.chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        process.wait()
        self.kills[phase] += 1
        self.check_stores()

    def kill_while_fetching(self, pages: int) -> None:
        process = self.start()
        while len(self.site.served) < pages and process.poll() is None:
            time.sleep(0.002)
        if process.poll() is None:
            self.kill(process, "fetching")

    def kill_while_finishing(self, seconds: float) -> None:
        """A run that ends before its moment comes is undone, and killed sooner the next time."""
        saved = self.folder.with_name("saved")
        shutil.copytree(self.folder, saved)
        while True:
            process, begun, moment = self.start(), time.monotonic(), self.chance.uniform(0.3, 1) * seconds
            while process.poll() is None and not (
                len(self.site.served) >= self.site.pages.pages
                and time.monotonic() > max(begun + moment, self.site.last_request + 0.05)
            ):
                time.sleep(0.002)
            if process.poll() is None:
                break
            if process.returncode == 0:
                seconds = min(seconds, time.monotonic() - begun)
                shutil.rmtree(self.folder)
                shutil.copytree(saved, self.folder)
        self.kill(process, "finishing")
        shutil.rmtree(saved)

    def finish(self) -> None:
        """A page may meet a fault on each of its attempts, so one run may not be enough."""
        if not any(self.start().wait() == 0 for _ in range(FINAL_RUNS)):
            raise SystemExit((self.folder.parent / "log").read_text())
        self.check_stores()

    def check_stores(self) -> None:
        """On a copy, so that recovering from the kill is left to webfold."""
        for store in self.folder.rglob("*.db"):
            with tempfile.TemporaryDirectory() as scratch:
                for part in store.parent.glob(store.name + "*"):
                    shutil.copy(part, scratch)
                with contextlib.closing(sqlite3.connect(Path(scratch, store.name))) as db:
                    if (verdict := db.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
                        raise SystemExit(f"{store} is damaged: {verdict}")

    def output(self) -> dict[str, bytes]:
        """All that the run left, hidden leftovers included, but for a folder's store."""
        files = {
            str(path.relative_to(self.folder)): path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file() and ".webfold" not in path.parts
        }
        if self.out.endswith(".db"):
            with contextlib.closing(sqlite3.connect(self.folder / self.out)) as db:
                tables = [db.execute(f"SELECT * FROM {name}").fetchall() for name in ("pages", "links", "images")]
            files[self.out] = repr(tables).encode()
        return {name: TIMESTAMP.sub(b"", data) for name, data in files.items()}


def soak(pages: int, kills: int, out: str, seed: int) -> None:
    with FaultySite(pages, seed) as site, tempfile.TemporaryDirectory() as scratch:
        clean, rough = (Soak(site, Path(scratch, name), out, seed) for name in ("clean", "rough"))
        begun = time.monotonic()
        clean.finish()
        seconds = time.monotonic() - begun
        site.served.clear()
        site.answers.clear()
        site.faulty_share = 0.2
        for moment in sorted(rough.chance.sample(range(1, pages - 1), kills // 2)):
            rough.kill_while_fetching(moment)
        for _ in range(kills - rough.kills.total()):
            rough.kill_while_finishing(seconds)
        rough.finish()
        site.shutdown()
        expected, got = clean.output(), rough.output()
    print(f"answers: {dict(site.answers)}\nkills: {dict(rough.kills)}")
    if different := sorted(name for name in expected | got if expected.get(name) != got.get(name)):
        raise SystemExit(f"{len(different)} files differ from the clean run's: {different[:10]}")
    print(f"{len(got):,} files equal the clean run's, and the store passed each integrity check")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--out", default="folder", help="a folder's name, or a file's such as x.db or x.jsonl")
    parser.add_argument("--seed", type=int, default=1)
    soak(**vars(parser.parse_args()))
