import base64
import contextlib
import select
import socket
import ssl
import subprocess

import pytest
from support.command import records
from support.server import article

LOGIN = "Basic " + base64.b64encode("ann:p@ss/wörd".encode()).decode()
JSONL = ["--format", "jsonl", "-o", "-"]


def self_signed(path, *more):
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1 -keyout -"
    path.write_bytes(subprocess.run(["openssl", *words.split(), *more], check=True, capture_output=True).stdout)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.fixture
def tls(tmp_path):
    return self_signed(tmp_path / "untrusted.pem")


@pytest.fixture
def proxy(new_site):
    """It answers plain requests itself, and opens tunnels to loopback."""

    def serve(request):
        if request.headers["Proxy-Authorization"] != LOGIN:
            request.reply(status=407)
        elif request.command == "CONNECT":
            tunnel(request)
        else:
            request.reply(article("By proxy"))

    def tunnel(request):
        request.close_connection = True
        with socket.create_connection(("127.0.0.1", int(request.path.rpartition(":")[2]))) as far:
            request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other_end = {far: request.connection, request.connection: far}
            with contextlib.suppress(OSError):
                while data := (ready := select.select(other_end, [], [])[0][0]).recv(65536):
                    other_end[ready].sendall(data)

    server = new_site()
    server.fallback = serve
    server.with_login = f"http://ann:p%40ss%2Fwörd@127.0.0.1:{server.port}"
    return server


def test_certificate_is_verified(new_site, webfold, tls):
    secure = new_site(tls=tls)
    secure.page("/", article("Home"))
    assert "--insecure" in webfold("site", secure.url(), *JSONL, status=1).stderr
    assert secure.requests == []


def test_trusted_certificate_holds_for_its_own_host_alone(new_site, webfold, tmp_path, monkeypatch):
    tls = self_signed(tmp_path / "trusted.pem", "-addext", "subjectAltName=IP:127.0.0.1")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    secure, impostor = new_site(tls=tls), new_site(tls=tls, host="127.0.0.2")
    secure.page("/", article("Home"), headers={"Connection": "close"})
    secure.redirect("/sitemap.xml", impostor.url("/sitemap.xml"))
    done = webfold("site", secure.url(), "--sitemap", *JSONL, status=3)
    assert len(records(done.stdout)) == 1
    assert "the TLS certificate cannot be verified" in done.stderr
    assert impostor.requests == []


def test_tunnel_keeps_each_password_from_the_other_party(new_site, webfold, proxy, tls, tmp_path):
    secure = new_site(tls=tls)
    secure.page("/", article("Home"))
    (tmp_path / "proxy.txt").write_text(proxy.with_login + "\r\n")
    done = webfold("site", secure.url(), "--proxy", "@proxy.txt", "--header", "X-Token: t", "--insecure", "-v", *JSONL)
    assert len(records(done.stdout)) == 1
    assert {seen.path for seen in proxy.requests} == {f"127.0.0.1:{secure.port}"}
    assert not any("x-token" in seen.headers for seen in proxy.requests)
    assert not any("proxy-authorization" in seen.headers for seen in secure.requests)
    assert "p%40ss" not in done.stderr


def test_proxy_of_the_environment(site, crawl, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.with_login)
    monkeypatch.setenv("no_proxy", "")
    assert crawl().pages["/"]["title"] == "By proxy"
    assert site.requests == []


def test_wrong_proxy_password_is_named_but_not_shown(crawl, proxy):
    errors = crawl("--proxy", f"ann:wrong-secret@127.0.0.1:{proxy.port}", status=1).stderr
    assert "the proxy asks for a valid user and password" in errors
    assert "wrong-secret" not in errors
