"""Cookie files, headers and proxies as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import Response
from support.seeded import seeded

from webfold.crawl.cookies import Cookies, note_on
from webfold.crawl.middlewares import may_carry_credentials
from webfold.errors import UsageError
from webfold.job import Job
from webfold.limits import MAX_COOKIES_PER_HOST
from webfold.options import Options

NAMES = st.text("abcXYZ_-09", min_size=1, max_size=8)
VALUES = st.text('abcXYZ09=%/+"#é', max_size=12)


def access(**options):
    return Job.for_site("https://docs.example.test/", Options.read(options)).access


@pytest.fixture(scope="module")
def cookie_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("cookies") / "cookies.txt"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return access(cookies=path)

    return read


def sent(cookies, url):
    request = Request(url)
    Cookies(cookies).process_request(request)
    return (request.headers.get("Cookie") or b"").decode()


@seeded(100)
@given(
    st.dictionaries(NAMES, VALUES, min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.sampled_from(["\t", " ", "    ", " \t"]),
    st.sampled_from(["", "#HttpOnly_"]),
    st.sampled_from(["0", "-1", "99999999999", "99999999999.5"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_cookies_survive_any_way_of_saving(cookie_file, pairs, newline, gap, mark, expiry, encoding):
    lines = [gap.join([mark + ".Example.test", "TRUE", "/", "true", expiry, *pair]) for pair in pairs.items()]
    cookies = cookie_file(newline.join(lines), encoding).cookies
    assert set(sent(cookies, "https://docs.example.test/").split("; ")) == set(map("=".join, pairs.items()))


@seeded(100)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["a.test", "TRUE", "/", "0", "[", "\n"]), min_size=5, max_size=8))
def test_any_cookie_file_is_read_or_refused(cookie_file, fields):
    try:
        cookies = cookie_file("a.test\tTRUE\t/\tFALSE\t0\t" + "\t".join(fields[:2]) + "\n" + "\t".join(fields)).cookies
    except UsageError as error:
        assert "line" in str(error)
    else:
        assert not set(sent(cookies, "https://a.test/")) & set("\r\n\0")


@pytest.mark.parametrize(
    ("line", "url", "is_sent"),
    [
        ("example.test FALSE / FALSE 0", "https://example.test:8443/a", True),
        ("example.test FALSE / FALSE 0", "https://docs.example.test/", False),
        ("example.test TRUE / FALSE 0", "https://docs.example.test/", True),
        (".example.test TRUE / FALSE 0", "https://example.test/", True),
        (".example.test TRUE / FALSE 0", "https://notexample.test/", False),
        (".example.test TRUE / TRUE 0", "http://example.test/", False),
        ("example.test FALSE /docs FALSE 0", "https://example.test/docs-old", False),
        ("localhost FALSE / TRUE 0", "http://localhost:8000/", True),
        ("::1 FALSE / FALSE 0", "http://[::1]:8000/", True),
        ("bücher.test FALSE / FALSE 0", "http://xn--bcher-kva.test/", True),
    ],
)
def test_cookie_goes_to_its_own_domain(cookie_file, line, url, is_sent):
    assert sent(cookie_file(f"{line} sid 1").cookies, url) == "sid=1" * is_sent


@pytest.mark.parametrize(("text", "cause"), [('[{"value": "SECRET"}]', "is JSON"), ("# ok\nsid=SECRET", "line 2")])
def test_wrong_kind_of_cookie_file(cookie_file, text, cause):
    with pytest.raises(UsageError, match=cause) as error:
        cookie_file(text)
    assert "SECRET" not in str(error.value)


def test_site_cannot_pile_up_cookies():
    cookies, url = Cookies([]), "https://example.test/"
    for header in [*(f"seen{number}=1" for number in range(300)), "seen0=renewed"]:
        cookies.process_response(Request(url), Response(url, headers={"Set-Cookie": header}))
    cookies.process_request(request := Request(url))
    assert request.headers["Cookie"].count(b"=") == MAX_COOKIES_PER_HOST
    assert b"seen0=renewed" in request.headers["Cookie"]


def test_useless_cookie_file_gets_a_note(cookie_file):
    cookies = cookie_file("example.test FALSE / FALSE 1 sid 1").cookies
    assert "have expired" in note_on(cookies, "example.test")
    assert "no cookie for other.test" in note_on(cookies, "other.test")


def test_cookies_count_as_credentials_and_preferences_do_not(cookie_file):
    ann, bob = (cookie_file(f"example.test FALSE / FALSE 0 sid {name}") for name in ("ann", "bob"))
    assert ann.has_credentials
    assert ann.fingerprint("salt") != bob.fingerprint("salt")
    assert not access(header="Accept-Language: de").has_credentials


@seeded(100)
@given(NAMES, st.text(max_size=20))
def test_any_header_is_one_line_or_refused_unshown(name, value):
    try:
        [read] = access(header=[f"X-{name} : SECRET{value}"]).headers.values()
    except UsageError as error:
        assert "SECRET" not in str(error)
    else:
        assert read == f"SECRET{value}".strip()
        assert not set(read) & set("\r\n\0")


def test_header_file_copied_from_a_browser(tmp_path):
    path = tmp_path / "headers.txt"
    path.write_text("\ufeffcookie: a=1\r\n\r\nCookie:b=2\r\nContent-Length: 9\r\nx-token:  a: b \r\n", newline="")
    assert access(header=f"@{path}").headers == {"Cookie": "a=1; b=2", "X-Token": "a: b"}


@pytest.mark.parametrize(
    ("url", "carries"),
    [
        ("https://www.example.test/a", True),
        ("http://example.test/", False),
        ("https://example.test:8443/", False),
        ("https://api.example.test/", False),
        ("https://example.test.other.test/", False),
    ],
)
def test_where_headers_go(url, carries):
    assert may_carry_credentials("https://example.test/", url) is carries


@pytest.mark.parametrize("proxy", ["socks5://ann:SECRET@host:1080", "http://ann:SEC/RET@host:8080", "http://", "@none"])
def test_bad_proxy(proxy):
    with pytest.raises(UsageError, match="--proxy") as error:
        access(proxy=proxy)
    assert "SEC" not in str(error.value)
