from pathlib import Path
from types import SimpleNamespace

import pytest
from support.command import WEBFOLD, run
from support.outputs import serve_manual
from support.server import Site

from webfold.destination import choose_destination
from webfold.export.publish import check, publish
from webfold.options import Options
from webfold.store.database import Store
from webfold.store.finished import FinishedSite


@pytest.fixture(scope="session")
def manual(tmp_path_factory):
    """One real pack of the awkward site, with its images."""
    site, store = Site(), tmp_path_factory.mktemp("manual") / "manual.db"
    try:
        pages = serve_manual(site)
        run([WEBFOLD, "pack", site.url(), "-o", store, "--render", "off", "--images", "download", "--save-html"])
    finally:
        site.close()
    return SimpleNamespace(store=store, pages=pages, origin=site.origin)


@pytest.fixture
def export(manual, tmp_path):
    """The last step of every command, without the cost of a process. `edit` is SQL that changes the pages first."""

    def export(out, *, edit=None, complete=True, **given):
        options = Options.read({"out": str(tmp_path / out), **given})
        destination = choose_destination(options, "manual")
        check(destination, options)
        with Store(manual.store) as store:
            if edit:  # A temporary table hides the store's own.
                store.db.executescript(f"CREATE TEMP TABLE finished AS SELECT * FROM main.finished; {edit}")
            site = FinishedSite(store)
            site.complete = complete
            publish(site, destination, options)
        return Path(destination.path)

    return export
