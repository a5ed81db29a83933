"""webfold as pip installs it, outside the checkout and with no index."""

import asyncio
import os
import sys
import zipfile

import pytest
from support.command import ROOT, SCRAPY, records, run
from support.ways_in import NO_INDEX, Daemon, copy_sources, from_wrapper, needs_wheels, serve_manual, timeless

from webfold import Crawler

pytestmark = needs_wheels
OUTSIDE = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | NO_INDEX


def pip(*words, python=sys.executable):
    return run([sys.executable, "-m", "pip", "--python", python, "-q", *words], env=OUTSIDE)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a git URL, as `pip install git+...` builds it before it installs it."""
    folder = tmp_path_factory.mktemp("wheel")
    repository = copy_sources(folder / "repository")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run([*git, *words], cwd=repository)
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, f"git+{repository.as_uri()}")
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def installed(wheel):
    """Runs a program of an environment that has only the wheel and what it declares."""
    environment = wheel.parent / "environment"
    run([sys.executable, "-m", "venv", "--without-pip", environment])
    pip("install", "--no-compile", wheel, python=environment / "bin/python")
    return lambda program, *words, **settings: run([environment / "bin" / program, *words], env=OUTSIDE, **settings)


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
        (points,) = [archive.read(name).decode() for name in archive.namelist() if name.endswith("entry_points.txt")]
    repository = wheel.parent / "repository"
    sources = (path for path in (repository / "webfold").rglob("*", recurse_symlinks=True) if path.is_file())
    assert names == {path.relative_to(repository).as_posix() for path in sources}
    assert {"webfold/py.typed", "webfold/spiders/site.py", "webfold/pipelines/fold.py"} <= names
    assert points.split("\n\n")[0] == "[console_scripts]\nwebfold = webfold.cli.main:main"


def test_one_site_gives_the_same_records_every_way_in(site, installed, tmp_path):
    seed = serve_manual(site)
    expected = from_wrapper(seed)
    assert len(expected) == 5
    assert "Menu entry" not in expected[1]["markdown"]

    installed("webfold", "site", seed, "-o", "installed.jsonl", cwd=tmp_path)
    run([SCRAPY, "crawl", "site", "-a", f"seed={seed}", "-O", tmp_path / "feed.jsonl"], cwd=ROOT)
    with Daemon(tmp_path) as daemon:
        assert daemon.result(daemon.schedule(seed=seed, out="scrapyd.jsonl"))["status"] == "done"
    for name in ("installed", "feed", "scrapyd"):
        assert timeless(records((tmp_path / f"{name}.jsonl").read_text())) == expected, name
    assert timeless(page.to_dict() for page in asyncio.run(Crawler().crawl(seed))) == expected


def test_the_installed_package_packs_a_zim_and_has_the_python_api(site, installed, tmp_path):
    seed = serve_manual(site)
    installed("webfold", "pack", seed, "-o", "manual.zim", cwd=tmp_path)
    assert (tmp_path / "manual.zim").read_bytes().startswith(b"ZIM\x04")
    script = f"import asyncio, webfold; print(len(asyncio.run(webfold.Crawler().crawl({seed!r}))), webfold.__file__)"
    count, place = installed("python", "-", input=script, cwd=tmp_path).stdout.split(maxsplit=1)
    assert (count, "/environment/" in place) == ("5", True)


def test_a_missing_extra_names_its_install_command(installed, tmp_path):
    done = installed("webfold", "sink", "iceberg", input='{"a": 1}\n', cwd=tmp_path, status=1)
    assert "pip install" in done.stderr
    assert "iceberg" in done.stderr.partition("pip install")[2]
