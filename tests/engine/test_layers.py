"""Imports point one way."""

import re

import pytest
from conftest import ROOT

PYTHON = [
    "__main__",
    "cli",
    "lab sklearn",
    "loading",
    "languages",
    "training learner",
    "classifier",
    "explanation",
    "scanning junk",
    "verdict readers",
    "model",
    "engine",
    "_native",
]
CYTHON = [
    "kernel constants commands",
    "pipeline",
    "documents training learner",
    "junk",
    "dictionary",
    "text",
    "input",
    "support",
]


@pytest.mark.parametrize(
    ("folder", "files", "pattern", "layers"),
    [
        ("wordclf_fast", "*.py", r"from wordclf_fast(?:\.| import )(\w+)", PYTHON),
        ("src", "*.p[xy][dx]", r"^(?:from|cimport) (?!cpython|libc|cython|numpy)(\w+)", CYTHON),
    ],
)
def test_each_part_imports_only_those_below_it(folder, files, pattern, layers):
    depth = {part: place for place, parts in enumerate(layers) for part in parts.split()}
    upward = [
        (path.name, used)
        for path in (ROOT / folder).rglob(files)
        if (part := path.relative_to(ROOT / folder).parts[0].split(".")[0]) != "__init__"
        for used in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)
        if used != part and used in depth and depth[used] <= depth[part]
    ]
    assert upward == []


def test_compiled_code_imports_nothing_from_above():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.p[xy][dx]"))
    assert set(re.findall(r"from wordclf_fast\.(\w+)[\w.]* import", code)) == {"_native"}
