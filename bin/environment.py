"""Builds and updates the checkout's .venv, then becomes the command that was waiting for it. See `bin/setup`."""

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK, DEV_LOCK = ROOT / "requirements.txt", ROOT / "requirements-dev.txt"
VENV = ROOT / ".venv"
PYTHON, CONFIG = VENV / "bin/python", VENV / "pyvenv.cfg"
SITE_PACKAGES = VENV / "lib/python3.14/site-packages"
STATE = VENV / ".setup"  # Holds, under each part's name, the locks that it was installed from.
BUILT_AT = STATE / "built-at"  # A link that goes astray when the checkout moves, which breaks the scripts in .venv.
UNFINISHED = STATE / "unfinished"
WHEELS = STATE / "wheels"
SHOWN_LINES, SHOWN_COLUMNS = 6, 300

# A plain .pth entry would outrank an egg that Scrapyd activates, and the daemon would never run what was deployed.
FINDER = '''"""Makes the checkout's webfold importable here, when no other is on the path."""

import os
import sys
from importlib.machinery import PathFinder


class CheckoutFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, [*sys.path, os.path.dirname(sys.prefix)]) if name == "webfold" else None


sys.meta_path.insert(0, CheckoutFinder)
'''


class SetupError(Exception):
    """The message names the cause and the mend."""


def set_up(part: str) -> None:
    locked: list[str | Path] = ["--no-deps", "-r", LOCK]
    parts = {"webfold": locked, "dev": [*locked, "-r", DEV_LOCK]}
    if part not in parts:
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        parts |= {name: ["-c", DEV_LOCK, *wanted] for name, wanted in extras.items()}
    if part not in parts:
        raise SetupError(f"there is no part {part!r} to set up: choose from {', '.join(parts)}")
    with one_at_a_time():
        if not is_sound():
            create()
        for name in dict.fromkeys(["webfold", part]):
            install(name, parts[name])


@contextlib.contextmanager
def one_at_a_time() -> Iterator[None]:
    folder = os.open(ROOT / "bin", os.O_RDONLY)
    # pip inherits the lock, so even one that outlives this process is waited for.
    os.set_inheritable(folder, True)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("waiting for another process to finish setting up")
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def is_sound() -> bool:
    """Whether .venv can be used as it is. One that the user made is taken over only if it fits."""
    usable = PYTHON.exists() and CONFIG.exists() and SITE_PACKAGES.is_dir()
    if STATE.is_dir():
        return usable and not UNFINISHED.exists() and BUILT_AT.exists() and BUILT_AT.samefile(CONFIG)
    if usable:
        adopt()
    elif VENV.exists() and any(VENV.iterdir()):
        raise SetupError(f"{VENV} is not a Python 3.14 environment: remove it, and webfold will make its own")
    return usable


def create() -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise SetupError(f"{sys.executable} has no venv module: install it (on Debian and Ubuntu, python3.14-venv)")
    say(f"first use: setting up {VENV}")
    # Read before anything is removed, since this very Python may be the one in .venv.
    base_python = vars(sys)["_base_executable"]
    STATE.mkdir(parents=True, exist_ok=True)
    UNFINISHED.touch()
    for entry in {*STATE.iterdir(), *VENV.iterdir()} - {STATE, UNFINISHED}:
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    if call(base_python, "-I", "-m", "venv", "--without-pip", VENV):
        raise SetupError(f"cannot create {VENV}: mend the error above, then run this again")
    adopt()


def adopt() -> None:
    STATE.mkdir(exist_ok=True)
    (SITE_PACKAGES / "_webfold_checkout.py").write_text(FINDER)
    (SITE_PACKAGES / "_webfold_checkout.pth").write_text("import _webfold_checkout\n")
    BUILT_AT.symlink_to(CONFIG)
    UNFINISHED.unlink(missing_ok=True)


def install(part: str, wanted: list[str | Path]) -> None:
    stamp = STATE / part
    locks = LOCK.read_bytes() + (b"" if part == "webfold" else DEV_LOCK.read_bytes())
    if stamp.exists() and stamp.read_bytes() == locks:
        return
    say(f"installing the libraries for {part}, which can take a minute")
    stamp.unlink(missing_ok=True)
    if not (SITE_PACKAGES / "pip").exists():
        change(PYTHON, "-I", "-m", "ensurepip", "--default-pip")
    if part == "dev":
        # The tests install webfold as a user would, from these and with no index.
        shutil.rmtree(WHEELS, ignore_errors=True)
        pip("wheel", "--wheel-dir", WHEELS, "--no-deps", "-r", LOCK, "-c", DEV_LOCK, "setuptools")
    pip("install", *wanted)
    # A read-only checkout, or PYTHONDONTWRITEBYTECODE, would have every run compile webfold again.
    call(PYTHON, "-I", "-m", "compileall", "-q", *(ROOT / name for name in ("webfold", "spiders", "pipelines")))
    stamp.write_bytes(locks)


def pip(*arguments: str | Path) -> None:
    change(PYTHON, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", "--retries=2", "-q", *arguments)


def change(*command: str | Path) -> None:
    """An installer that fails tidies up after itself. One that is killed leaves .venv to be built again."""
    UNFINISHED.touch()
    status = call(*command)
    if status >= 0:
        UNFINISHED.unlink()
    if status:
        raise SetupError(
            "cannot install the libraries (pip's reason is above): set-up needs the network, to reach PyPI or the "
            "index in PIP_INDEX_URL, and about 1 GB of disk. Mend that, then run this again"
        )


def call(*command: str | Path) -> int:
    """Standard input and output belong to the command that comes after set-up."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, close_fds=False
    )
    if done.returncode:
        for line in done.stdout.decode(errors="replace").splitlines()[-SHOWN_LINES:]:
            print(line[:SHOWN_COLUMNS], file=sys.stderr)
    return done.returncode


def say(message: str) -> None:
    print(f"webfold: {message}", file=sys.stderr, flush=True)


def main() -> int:
    part, *command = sys.argv[1:] or ["webfold"]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        set_up(part)
    except SetupError as error:
        say(str(error))
        return 1
    except OSError as error:
        say(f"cannot set up {error.filename or VENV} ({error.strerror}): mend that, or install webfold with pip")
        return 1
    except KeyboardInterrupt:
        say("set-up was interrupted: it will start again on the next use")
        return 130
    if command:
        os.execv(command[0], command)
    return 0


if __name__ == "__main__":
    sys.exit(main())
