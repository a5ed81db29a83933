"""`folder-search --semantic`, against a stand-in server whose model knows three ideas."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.command import records

IDEAS = [("car", "automobile"), ("bread", "loaf"), ("sea", "ocean")]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked | {"path": self.path, "key": self.headers["Authorization"]})
        vectors = [[sum(word in text for word in idea) for idea in IDEAS] + [0.1] for text in asked["input"]]
        data = [{"index": number, "embedding": vector} for number, vector in enumerate(vectors)]
        status, answer = self.server.faults.pop(0) if self.server.faults else (200, {"data": data[::-1]})
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults = [], []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def ask(webfold, server, tmp_path):
    for name, text in {"a": "The car is red.", "b": "Bake the bread, code XK7.", "c": "The sea is calm."}.items():
        (tmp_path / f"{name}.md").write_text(text)

    def ask(query, status=0, **variables):
        variables = {"BASE_URL": f"http://127.0.0.1:{server.server_port}/v1/", "API_KEY": "sesame"} | variables
        env = os.environ | {f"WEBFOLD_EMBED_{name}": value for name, value in variables.items()}
        done = webfold("folder-search", ".", query, "--semantic", "--json", status=status, env=env)
        return [hit["source"] for hit in records(done.stdout)] if status == 0 else done

    return ask


def test_meaning_and_words_both_count(ask, server):
    assert ask("automobile", MODEL="tiny")[0] == "a.md"
    assert ask("XK7", MODEL="tiny")[0] == "b.md"
    assert {(one["path"], one["model"], one["key"]) for one in server.asked} == {
        ("/v1/embeddings", "tiny", "Bearer sesame")
    }


def test_texts_are_batched_and_cached_by_content_and_model(ask, server, tmp_path):
    def batches(**variables):
        server.asked.clear()
        ask("ocean", **variables)
        return [len(one["input"]) for one in server.asked]

    (tmp_path / "long.md").write_text("".join(f"# Part {number}\n\nText.\n\n" for number in range(37)))
    assert batches() == [1, 32, 8]
    (tmp_path / "a.md").write_text("The car is blue.")
    assert batches() == [1, 1]
    assert batches(MODEL="other") == [1, 32, 8]


def test_a_passing_failure_is_tried_again(ask, server):
    server.faults = [(503, {})]
    assert ask("loaf")[0] == "b.md"


@pytest.mark.parametrize(
    ("fault", "said"),
    [((401, {"error": "bad key sesame"}), "API_KEY"), ((200, {"data": []}), "one embedding"), ((302, {}), "302")],
)
def test_a_refusal_is_an_error_that_keeps_the_key_secret(ask, server, fault, said):
    server.faults = [fault]
    done = ask("car", status=1)
    assert said in done.stderr
    assert "sesame" not in done.stderr
    assert (done.stdout, len(server.asked)) == ("", 1)


def test_a_missing_variable_or_dead_server_never_falls_back(ask, server):
    ask("car")
    server.shutdown()
    server.server_close()
    assert "cannot be reached" in ask("car", status=1).stderr
    assert "needs WEBFOLD_EMBED_BASE_URL" in ask("car", status=2, BASE_URL="").stderr
