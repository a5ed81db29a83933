import importlib
import io
import json
import os
import sys

import duckdb
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded

from webfold.errors import WebfoldError
from webfold.export.arrow import row_groups
from webfold.export.ndjson import read_lines
from webfold.export.spool import spooled

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", ""]), inner),
    max_leaves=6,
)


def ndjson(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def lines_of(data):
    return read_lines(io.BufferedReader(io.BytesIO(data if isinstance(data, bytes) else data.encode())))


def holds(stored, value):
    if isinstance(stored, str) and not isinstance(value, str):
        return json.loads(stored) == value
    if isinstance(value, dict):
        return stored.keys() >= value.keys() and all(holds(item, value.get(name)) for name, item in stored.items())
    if isinstance(value, list):
        return all(map(holds, stored, value, strict=True))
    return stored == value and isinstance(stored, bool) == isinstance(value, bool)


@seeded(200)
@given(st.lists(VALUES, min_size=1, max_size=4))
def test_no_mix_of_values_loses_anything(values):
    with spooled(lines_of(ndjson(*({"v": value} for value in values)))) as spool:
        (table,) = row_groups(spool.sized_rows(), spool.schema)
    assert holds(table["v"].to_pylist(), values)


def test_parquet_keeps_late_fields_and_widened_types(webfold, tmp_path):
    last = {"n": 0.5, "id": "x", "late": {"tags": ["a"]}, "big": 2**70, "empty": {}}
    done = webfold("sink", "parquet", input=ndjson(*[{"n": 1, "id": 7}] * 3000, last))
    rows = duckdb.read_parquet(str(tmp_path / "records.parquet")).fetchall()
    assert rows == [(1.0, "7", None, None, None)] * 3000 + [(0.5, "x", {"tags": ["a"]}, str(2**70), "{}")]
    assert "3,001 records" in done.stderr and "id, big" in done.stderr


def test_jsonl_goes_to_standard_output_as_it_was_written(webfold):
    assert webfold("sink", "jsonl", input='{"a": 1.10}\r\n\n {"b": "é"}').stdout == '{"a": 1.10}\n{"b": "é"}\n'


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_bad_line_is_named_and_the_earlier_output_stays(webfold, tmp_path, format):
    (tmp_path / "out").write_text("earlier")
    assert "line 3" in webfold("sink", format, "-o", "out", input='{"a": 1}\n\n{"a": \n', status=1).stderr
    assert (tmp_path / "out").read_text() == "earlier" and os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_input_as_windows_saves_it(encoding):
    data = '{"a": "é\u2028"}\r\n\r\n{"a": 2}'.encode(encoding)
    assert [line.record for line in lines_of(data)] == [{"a": "é\u2028"}, {"a": 2}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"[1]", "not an object"),
        (b'{"a": NaN}', "NaN is not a JSON value"),
        (b'{"a": 1e999}', "too large"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b'{"a": "\\ud800"}', "not valid Unicode"),
        (b'{"a":' * 200_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_what_cannot_be_stored_is_refused_by_line(line, message):
    with pytest.raises(WebfoldError, match=f"line 2 .*{message}"):
        list(lines_of(b'{"a": 1}\n' + line))


def test_no_input_is_a_failure():
    with pytest.raises(WebfoldError, match="no records"):
        list(lines_of(b"\n"))


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyiceberg.catalog", None)
    monkeypatch.delitem(sys.modules, "webfold.export.iceberg", raising=False)
    with pytest.raises(WebfoldError, match=r"pip install 'webfold\[iceberg\]'"):
        importlib.import_module("webfold.export.iceberg")


def catalog_at(folder):
    catalogs = pytest.importorskip("pyiceberg.catalog.sql")
    return catalogs.SqlCatalog("webfold", uri=f"sqlite:///{folder}/catalog.db", warehouse=str(folder))


def scan(folder, name="webfold.records"):
    return sorted(catalog_at(folder).load_table(name).scan().to_arrow().to_pylist(), key=lambda row: str(row["id"]))


def test_iceberg_runs_replace_or_append_and_never_duplicate(webfold, tmp_path):
    pytest.importorskip("pyiceberg")
    from webfold.export.iceberg import sink

    def again(*records, append=False):
        return sink(lines_of(ndjson(*records)), warehouse, "webfold.records", append=append).action

    warehouse = tmp_path / "warehouse"
    first = [{"id": 1, "meta": {"og:title": "x"}, "a.b": [{"c": 1}]}, {"id": 2, "meta": None, "a.b": []}]
    webfold("sink", "iceberg", input=ndjson(*first))
    assert scan(warehouse) == first
    assert again(*first) == "replaced" and scan(warehouse) == first
    assert again({"id": "x"}) == "replaced" and scan(warehouse) == [{"id": "x"}]
    assert [again({"id": "y", "n": 1}, append=True) for _ in range(2)] == ["appended", "unchanged"]
    with pytest.raises(WebfoldError, match="do not fit"):
        again({"id": "z", "n": 1.5}, append=True)
    assert scan(warehouse) == [{"id": "x", "n": None}, {"id": "y", "n": 1}]


def test_a_configured_catalogs_own_table_is_only_added_to(webfold, tmp_path):
    catalog = catalog_at(tmp_path)
    catalog.create_namespace("team")
    with spooled(lines_of('{"id": 1}')) as spool:
        catalog.create_table("team.t", spool.schema).append(next(row_groups(spool.sized_rows(), spool.schema)))
    (tmp_path / ".pyiceberg.yaml").write_text(yaml.safe_dump({"catalog": {"webfold": catalog.properties}}))
    words = ("sink", "iceberg", "--catalog", "webfold", "--table", "team.t")
    given = {"input": '{"id": 2}', "env": os.environ | {"PYICEBERG_HOME": str(tmp_path)}}
    assert "--append" in webfold(*words, status=1, **given).stderr
    webfold(*words, "--append", **given)
    assert scan(tmp_path, "team.t") == [{"id": 1}, {"id": 2}]
