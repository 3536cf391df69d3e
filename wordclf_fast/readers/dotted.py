"""Dotted paths, such as page.text, which name a field of nested records."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

Node = TypeVar("Node")


class DottedPath:
    """A key may itself hold dots, so there are several ways to read a path.

    ``choices`` has, for each position among its names, the keys that may stand there and the
    position that each leads to. The longest key comes first, and wins.
    """

    def __init__(self, text: str) -> None:
        self.text, self._names = text, text.split(".")
        self.choices = [
            [(".".join(self._names[at:end]), end) for end in range(len(self._names), at, -1)]
            for at in range(len(self._names))
        ]

    def follow(
        self,
        node: Node,
        members_of: Callable[[Node], Iterable[tuple[str, Node]] | None],
        noun: str = "field",
    ) -> list[Node]:
        """The nodes on the way to the field. They end early at a null, whose members are None.

        Case and outer spaces are ignored where no key fits exactly.
        """
        route, at = [], 0
        while at < len(self.choices) and (pairs := members_of(node)) is not None:
            members = dict(pairs)
            fitting = [(key, end) for key, end in self.choices[at] if key in members]
            for wanted, end in [] if fitting else self.choices[at]:
                alike = [key for key in members if key.strip().casefold() == wanted.casefold()]
                fitting += [(alike[0], end)] if len(alike) == 1 else []
            if not fitting:
                others = [".".join([*self._names[:at], key[:40]]) for key in list(members)[:20]]
                raise ValueError(f"no {noun} {self.text!r}" + f", only {others}" * bool(others))
            key, at = fitting[0]
            route.append(node := members[key])
        return route
