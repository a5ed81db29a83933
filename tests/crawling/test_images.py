"""Downloading and inlining images."""

import io

from PIL import Image
from support.command import records
from support.server import article


def png(color):
    Image.new("RGB", (64, 64), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def pictures(*sources):
    return "Some pictures follow. " + "".join(f'<img alt="picture" src="{source}">' for source in sources)


def test_each_image_is_fetched_and_stored_once_and_a_failure_stays_remote(site, webfold, tmp_path):
    site.page("/", article("Home", "/sub/a", text=pictures("/red.png", "/gone.png", "/big.png", "/page.png")))
    site.page("/sub/a", article("A", text=pictures("/red.png", "/copy")))
    site.page("/red.png", png("red"), type="image/png")
    site.page("/copy", png("red"), type="application/octet-stream")
    site.page("/big.png", png("blue") + b"\0" * 200_000, type="image/png")
    site.page("/page.png", article("Not an image"))
    done = webfold("site", site.url(), "-o", "out", "--images", "download", "--max-image-mb", "0.1")
    [stored] = (tmp_path / "out/media").iterdir()
    assert stored.read_bytes() == png("red")
    assert site.paths().count("/red.png") == 1
    assert (tmp_path / "out/sub/a.md").read_text().count(f"(../media/{stored.name})") == 2
    for path in ("/gone.png", "/big.png", "/page.png"):
        assert f"({site.url(path)})" in (tmp_path / "out/index.md").read_text()
        assert site.url(path) in done.stderr


def test_export_fetches_images_only_when_asked(site, webfold):
    site.page("/", article("Home", text=pictures("/red.png")))
    site.page("/red.png", png("red"), type="image/png")
    webfold("pack", site.url(), "-o", "x.db")
    export = ("export", "x.db", "-o", "-", "--images", "inline")
    assert "--fetch-images" in webfold(*export).stderr
    assert site.paths() == ["/"]
    assert "(data:image/png;base64," in webfold(*export, "--fetch-images").stdout


def test_pages_cannot_pull_in_files_from_outside(site, crawl, webfold, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/own.png").write_bytes(png("red"))
    (tmp_path / "secret.png").write_bytes(png("blue"))
    (tmp_path / "in/link.png").symlink_to(tmp_path / "secret.png")
    page = article("Home", text=pictures("own.png", "../secret.png", "link.png", (tmp_path / "secret.png").as_uri()))
    (tmp_path / "in/index.html").write_text(page)
    [record] = records(webfold("batch", "in", "--images", "inline", "--format", "jsonl", "-o", "-").stdout)
    assert record["markdown"].count("base64") == 1
    site.page("/", page)
    assert "base64" not in crawl("--images", "inline").pages["/"]["markdown"]
