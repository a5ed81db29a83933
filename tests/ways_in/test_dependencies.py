"""pyproject.toml, the two locks and the source's imports say the same, and imports point one way."""

import ast
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.command import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
NEEDED = PYPROJECT["project"]["dependencies"]
EXTRAS = [line for extra in PYPROJECT["project"]["optional-dependencies"].values() for line in extra]


def pins(name):
    return dict(line.split("==") for line in (ROOT / name).read_text().splitlines() if not line.startswith("#"))


def imported_modules():
    for path in (ROOT / "webfold").rglob("*.py", recurse_symlinks=True):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_locks_pin_what_is_declared():
    product, everything = pins("requirements.txt"), pins("requirements-dev.txt")
    assert product.items() < everything.items()
    for lock, lines in ((product, NEEDED), (everything, EXTRAS + PYPROJECT["dependency-groups"]["dev"])):
        for wanted in map(Requirement, lines):
            assert lock[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_every_library_that_the_source_imports_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in NEEDED + EXTRAS}
    owners = packages_distributions()
    modules = {name.partition(".")[0] for name in imported_modules()} - sys.stdlib_module_names - {"webfold"}
    assert "scrapy" in modules
    assert {name for name in modules if declared.isdisjoint(map(canonicalize_name, owners.get(name, ())))} == set()


def own_imports():
    """Each module's imports of other modules, those inside functions too, but for those that only types need."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "webfold").rglob("*.py", recurse_symlinks=True)
    }

    def imports(node):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (whole if (whole := f"{node.module}.{one.name}") in paths else node.module for one in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            for child in ast.iter_child_nodes(node):
                yield from imports(child)

    return {name: set(imports(ast.parse(path.read_bytes()))) for name, path in paths.items()}


def test_imports_have_no_circle_and_keep_scrapy_at_the_top():
    graph, with_scrapy = own_imports(), set()
    for name in TopologicalSorter(graph).static_order():
        if name.partition(".")[0] in ("scrapy", "twisted") or graph.get(name, set()) & with_scrapy:
            with_scrapy.add(name)
    assert "webfold.crawl.walk" in with_scrapy
    plain = tuple(f"webfold.{name}" for name in ("retrieve", "export", "store", "markdown", "extract", "convert"))
    assert [name for name in with_scrapy if name.startswith(plain)] == []
