"""bin/webfold's own set-up, in a copy of the checkout whose lock is cut down to a library or two."""

import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from support.command import ROOT, WEBFOLD, run
from support.ways_in import NO_INDEX, copy_sources, needs_wheels, until

from webfold import __version__

VERSION = f"webfold {__version__}\n"
# cron's, but for what keeps pip off the network and finds this Python.
BARE = {"PATH": "/usr/bin:/bin", "WEBFOLD_PYTHON": os.path.realpath(sys.executable), **NO_INDEX}


def lock(checkout, *names):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    (checkout / "requirements.txt").write_text("\n".join(line for line in lines if line.split("==")[0] in names))


@pytest.fixture
def checkout(tmp_path):
    folder = copy_sources(tmp_path / "my tools/webfold")
    lock(folder, "six")
    return folder


def start(script):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([script, "--version"], cwd="/", env=BARE, text=True, start_new_session=True, **pipes)


@needs_wheels
def test_the_life_of_an_environment(checkout, tmp_path):
    link, python = tmp_path / "link", checkout / ".venv/bin/python"
    link.symlink_to("my tools/webfold/bin/webfold")

    killed = start(link)
    until((checkout / ".venv/lib/python3.14/site-packages/pip").exists)
    os.killpg(killed.pid, signal.SIGKILL)
    killed.communicate()

    outputs = [process.communicate(timeout=120) for process in [start(link), start(link)]]
    assert [out for out, _ in outputs] == [VERSION, VERSION], outputs
    assert "".join(said for _, said in outputs).count("installing the libraries") == 1
    assert run([link, "--version"], env={"PATH": "/nowhere"}).stderr == ""

    # A folder named webfold, as the checkout is, must not hide the package.
    probe = "import six, webfold; print(webfold.__file__)"
    assert run([python, "-c", probe], cwd=checkout.parent, env={}).stdout == f"{checkout}/webfold/__init__.py\n"

    (checkout / "requirements.txt").write_text("six==0.0.1\n")
    said = run([link, "--version"], env=BARE, status=1).stderr
    assert "six==0.0.1" in said
    assert "needs the network" in said.splitlines()[-1]

    lock(checkout, "six", "shtab")
    done = run([link, "completion", "zsh"], env=BARE)
    assert done.stdout.startswith("#compdef webfold")
    assert "first use" not in done.stderr

    # The scripts in a moved environment name the old place, so it has to be built again.
    moved = start(checkout.rename(tmp_path / "moved") / "bin/webfold")
    assert "first use" in moved.stderr.readline()
    until((tmp_path / "moved/.venv/.setup/built-at").exists)
    moved.terminate()
    assert "interrupted" in moved.communicate()[1]


def test_what_set_up_lacks_is_named(checkout, tmp_path):
    def refusal(**environment):
        return run([checkout / "bin/webfold", "--version"], env=BARE | environment, status=1).stderr

    assert "is not Python 3.14" in refusal(WEBFOLD_PYTHON=shutil.which("false"))

    # Debian ships its Python without ensurepip.
    hide = "import runpy, sys; sys.modules['ensurepip'] = None; runpy.run_path(sys.argv.pop(), {}, '__main__')"
    done = run([sys.executable, "-c", hide, checkout / "bin/environment.py"], status=1)
    assert "has no venv module" in done.stderr

    (checkout / ".venv").mkdir()
    (checkout / ".venv/mine.txt").touch()
    assert "remove it" in refusal()
    assert os.listdir(checkout / ".venv") == ["mine.txt"]


def test_signals_reach_python_itself():
    process = subprocess.Popen([WEBFOLD, "read", "-"], stdin=subprocess.PIPE)
    until(lambda: "-m" in psutil.Process(process.pid).cmdline())
    process.terminate()
    assert process.wait() in (-signal.SIGTERM, 130, 143)
    process.stdin.close()


@pytest.mark.parametrize(
    ("words", "offered"),
    [("fol", "folder-search"), ("site --max-d", "--max-depth"), ("pack --format z", "zim"), ("site -o no", "notes.md")],
)
def test_bash_completes(webfold, tmp_path, words, offered):
    (tmp_path / "notes.md").touch()
    script = f"""{webfold("completion", "bash").stdout}
    COMP_WORDS=(webfold {words}); COMP_CWORD={len(words.split())}; _shtab_webfold; echo "${{COMPREPLY[@]}}" """
    assert run(["bash"], input=script, cwd=tmp_path).stdout.split() == [offered]
