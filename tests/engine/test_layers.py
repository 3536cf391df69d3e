"""Imports point one way. A new package or module needs its name in a layer below."""

import re

import pytest
from conftest import ROOT

# From the top down. Names on one line are one layer, and may not import each other.
PYTHON = [
    "__init__ __main__",
    "cli",
    "report",
    "records",
    "lab sklearn",
    "multilingual",
    "loading",
    "training learner",
    "languages",
    "classifier",
    "explanation highlighting",
    "scanning junk",
    "verdict readers",
    "model",
    "engine",
    "_native",
]
CYTHON = [
    "kernel constants commands",
    "pipeline detection",
    "fields",
    "documents training learner",
    "junk",
    "dictionary",
    "text",
    "input",
    "support",
]
PYTHON_IMPORT = r"^ *(?:from wordclf_fast(?:\.| import )|import wordclf_fast\.)(\w+)"
CYTHON_IMPORT = r"^(?:from (?=\S+ cimport)|cimport )(?!cpython|libc|cython|numpy)(\w+)"


def faults(folder, files, pattern, layers):
    depth = {name: place for place, names in enumerate(layers) for name in names.split()}
    sources = [
        (path.relative_to(folder).parts[0].split(".")[0], path) for path in folder.rglob(files)
    ]
    unknown = {name for name, _ in sources} - depth.keys()
    return [f"{name} is in no layer" for name in sorted(unknown)] + [
        f"{path.name} in {name} imports {used}"
        for name, path in sources
        for used in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)
        if name != used and {name, used} <= depth.keys() and depth[used] <= depth[name]
    ]


@pytest.mark.parametrize(
    ("folder", "files", "pattern", "layers"),
    [
        ("wordclf_fast", "*.py", PYTHON_IMPORT, PYTHON),
        ("src", "*.p[xy][dx]", CYTHON_IMPORT, CYTHON),
    ],
)
def test_each_layer_imports_only_those_below_it(folder, files, pattern, layers):
    assert faults(ROOT / folder, files, pattern, layers) == []


def test_an_unknown_module_and_an_upward_import_are_faults(tmp_path):
    (tmp_path / "novel.py").touch()
    (tmp_path / "engine.py").write_text("import wordclf_fast.cli\n")
    found = faults(tmp_path, "*.py", PYTHON_IMPORT, PYTHON)
    assert found == ["novel is in no layer", "engine.py in engine imports cli"]


def test_compiled_code_imports_nothing_from_above():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.p[xy][dx]"))
    assert set(re.findall(r"from wordclf_fast\.(\w+)[\w.]* import", code)) == {"_native"}
