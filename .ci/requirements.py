"""Print what pyproject.toml requires, a line each: python .ci/requirements.py GROUP...

A group is `build`, `core` or an extra. So a check can install them without compiling the project.
"""

import sys
from pathlib import Path

import tomllib

settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
GROUPS = {
    "build": settings["build-system"]["requires"],
    "core": settings["project"]["dependencies"],
    **settings["project"]["optional-dependencies"],
}


def required(groups):
    for group in groups:
        for line in GROUPS[group]:
            name, _, extras = line.removesuffix("]").partition("[")
            yield from required(extras.split(",")) if name == "wordclf_fast" else [line]


print(*required(sys.argv[1:]), sep="\n")
