"""What a speed ratio is held to.

Its floor is about a quarter under what the product holds, so a run that misses it has found a
regression, and fails. Its aim is what we want it to hold, and is only printed.
"""

from typing import NamedTuple


class Ratio(NamedTuple):
    """Our benchmark against the fastest of its peers, each by the name that it gives ``race``."""

    ours: str
    peers: list[str]
    floor: float
    aim: float


def outcome(ratio, floor, aim):
    """The end of a ratio's line in a report."""
    miss = "UNDER THE FLOOR" if ratio < floor else "aim not met" if ratio < aim else ""
    return f"floor {floor:<6.3g}aim {aim:<6.3g}{miss}".rstrip()
