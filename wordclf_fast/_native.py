"""Choose the build of the kernel that this CPU can run."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

try:
    from wordclf_fast._cpu import level
except ModuleNotFoundError:
    raise ImportError(
        f"{os.path.dirname(__file__)} is a source folder that has not been built for this Python: "
        "run `pip install -e .` in the checkout, or import from another folder"
    ) from None

BUILDS = ("baseline", "avx2", "avx512")[: level() + 1]
"""The builds that this CPU can run, slowest first."""

BUILD = os.environ.get("WORDCLF_BUILD") or BUILDS[-1]
"""The build in use."""

if BUILD not in BUILDS:
    raise ImportError(f"WORDCLF_BUILD is {BUILD!r}, but this CPU runs only {', '.join(BUILDS)}")

if TYPE_CHECKING:
    from wordclf_fast import _kernel as kernel
else:
    kernel = import_module(f"wordclf_fast._kernel_{BUILD}")

__all__ = ["BUILD", "BUILDS", "kernel"]
