"""The compiled modules, and the choice among the kernel's builds."""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

try:
    from wordclf_fast._native.cpu import level
except ModuleNotFoundError:
    raise ImportError(
        f"{os.path.dirname(__path__[0])} is a source folder that has not been built for this "
        "Python: run `pip install -e .` in the checkout, or import from another folder"
    ) from None

BUILDS = tuple(
    build
    for build in ("baseline", "avx2", "avx512")[: level() + 1]
    if find_spec(f"{__name__}.kernel_{build}")
)
"""The builds that were compiled and that this CPU can run, slowest first."""

if not BUILDS:
    raise ImportError("no build of the kernel runs on this CPU: install wordclf_fast again")

BUILD = os.environ.get("WORDCLF_BUILD") or BUILDS[-1]
"""The build in use."""

if BUILD not in BUILDS:
    raise ImportError(f"WORDCLF_BUILD is {BUILD!r}, but this CPU runs only {', '.join(BUILDS)}")

if TYPE_CHECKING:
    from wordclf_fast._native import detector_baseline as detector
    from wordclf_fast._native import kernel_baseline as kernel
else:
    kernel = import_module(f"{__name__}.kernel_{BUILD}")

    def __getattr__(name: str) -> ModuleType:
        """Most programs detect no languages, so that module waits until it is asked for."""
        if name != "detector":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.detector_{BUILD}")


__all__ = ["BUILD", "BUILDS", "detector", "kernel"]
