"""Whatever a site sends, the code that reads URLs and sitemaps gives an answer."""

import contextlib
import gzip

from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded

from webfold import urls
from webfold.crawl.scope import Scope, without_tracking
from webfold.crawl.sitemaps import read_sitemap
from webfold.options import Options
from webfold.reasons import Refusal

SEED = "http://site.test/docs/"


def mixtures(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


@seeded(300)
@given(
    mixtures("http://", "https:", "//", "/", "..", "site.test", "docs", "@", ":", "80", "%2F", "?", "#", "\\", "utm_a=")
)
def test_nothing_outside_the_scope_is_let_in(href):
    url = urls.resolve(SEED, href)
    if url and url.startswith(("http://", "https://")):
        assert "@" not in urls.origin(url)
        assert without_tracking(without_tracking(url)) == without_tracking(url)
        if not Scope(SEED, Options.read({"scope_prefix": "/docs"})).turn_away(url):
            assert url.partition("://")[2].startswith("site.test/docs")


@seeded(300)
@given(
    mixtures(
        "<urlset>", "<url>", "<sitemap>", "<loc>", "</loc>", "</url>", "http://a.test/", "\n", "<!DOCTYPE a [", "&x;"
    ),
    st.sampled_from([bytes, gzip.compress, lambda data: gzip.compress(data)[:-9], lambda data: b"\x1f\x8b" + data]),
)
def test_sitemaps_give_only_web_addresses(text, wrap):
    with contextlib.suppress(Refusal):
        pages = read_sitemap(SEED, wrap(text.encode())).pages
        assert all(url.startswith(("http://", "https://")) and url.split() == [url] for url in pages)
