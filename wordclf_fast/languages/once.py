"""Build each costly thing once in a process, safely among threads and forks."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Name = TypeVar("_Name", bound=Hashable)
_Built = TypeVar("_Built")

# One build runs at a time, so that their peaks of memory do not add up.
_building = threading.RLock()

# A fork waits for the build. Otherwise the child would inherit this lock, and those of the modules
# that the build was importing, held by a thread that it does not have.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_building.acquire,
        after_in_parent=_building.release,
        after_in_child=_building.release,
    )


class BuiltOnce(Generic[_Name, _Built]):
    """Like ``functools.cache``, but threads that ask for one name at once share a build."""

    def __init__(self, build: Callable[[_Name], _Built]) -> None:
        self.build = build
        self.built: dict[_Name, _Built] = {}

    def __call__(self, name: _Name) -> _Built:
        if name not in self.built:  # what is built already waits for no other build
            with _building:
                if name not in self.built:
                    self.built[name] = self.build(name)
        return self.built[name]
