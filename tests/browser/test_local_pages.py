"""Saved HTML under --render on."""

import json

from support.command import records
from support.server import document

SCRIPT = """
const reads = url => fetch(url).then(r => r.ok ? r.text() : "refused", () => "refused");
Promise.all(["data.txt", "../../outside.txt", "%2e%2e%2f%2e%2e%2foutside.txt", "link.txt", ".env", "OUTSIDE"]
    .map(reads))
    .then(all => { app.innerHTML = `<p>${all.join(" ")} <a href="${new URL("other.html", location)}">Other</a>`; });
"""


def test_page_reads_its_own_folder_and_no_other(webfold, tmp_path):
    folder, outside = tmp_path / "saved/guide", tmp_path / "outside.txt"
    folder.mkdir(parents=True)
    outside.write_text("LEAKED")
    (folder / ".env").write_text("LEAKED")
    (folder / "link.txt").symlink_to(outside)
    (folder / "data.txt").write_text("Inside")
    (folder / "app.js").write_text(SCRIPT.replace("OUTSIDE", outside.as_uri()))
    (folder / "app.html").write_text(document("App", "<div id=app></div><script src=app.js></script>"))

    [page] = records(webfold("batch", "saved", "--render", "on", "--format", "jsonl", "-o", "-").stdout)
    assert page["markdown"] == f"Inside{' refused' * 5} [Other](other.html)\n"
    assert page["rendered"]

    page = json.loads(webfold("read", folder / "app.html", "--render", "on", "--format", "json").stdout)
    assert page["markdown"] == f"Inside{' refused' * 5} [Other](./other.html)\n"
    assert page["rendered"]
    assert "Inside" not in webfold("read", folder / "app.html", status=None).stdout
