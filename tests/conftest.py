import pytest
from support.command import WEBFOLD, records, run
from support.server import Site


@pytest.fixture
def new_site():
    sites = []
    yield lambda **settings: sites.append(Site(**settings)) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def webfold(tmp_path, monkeypatch):
    """Runs the wrapper script in the test's own folder, and checks its exit status (0 unless `status` says)."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    return lambda *words, **settings: run([WEBFOLD, *words], **{"cwd": tmp_path} | settings)


@pytest.fixture
def crawl(webfold, site):
    """Crawls `site`. The result's `pages` holds the records by their path."""

    def crawl(*words, seed="/", **settings):
        done = webfold("site", site.url(seed), "--format", "jsonl", "-o", "-", *words, **settings)
        done.pages = {page["url"].removeprefix(site.origin): page for page in records(done.stdout)}
        return done

    return crawl
