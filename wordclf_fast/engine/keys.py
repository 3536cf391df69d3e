"""Word lists as keys: normalised by the same kernel that looks words up."""

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast._native.constants import (
    ABSENT,
    CUT_SHORT,
    INVALID,
    LONGEST_KEY,
    NORMAL_FORM,
    SYMBOL_FORM,
)
from wordclf_fast._native.tables import Tables
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.packed import Packed, from_sizes, source_of

_NORMALISERS = {keeps: kernel.Engine(Tables(keeps_dots=keeps)) for keeps in (False, True)}


def hashes(keys: Words) -> NDArray[np.uint64]:
    """The hash of each key. Keys of every format version pass through this normaliser unchanged."""
    return batch.run(_NORMALISERS[True], batch.HASH, keys)


def normal_forms(packed: Packed, keeps_dots: bool = False) -> tuple[Packed, NDArray[np.uint8]]:
    """Each row's normal form and its state."""
    data, sizes, states = _NORMALISERS[keeps_dots].collect(source_of(packed), NORMAL_FORM)
    return from_sizes(data, np.frombuffer(sizes, np.uint32)), np.frombuffer(states, np.uint8)


def is_filled(packed: Packed) -> NDArray[np.bool_]:
    """Whether each row is neither blank nor missing."""
    forms, states = normal_forms(packed)
    return np.asarray((np.diff(forms.offsets) > 0) & (states & ABSENT == 0))


def without_blanks(packed: Packed) -> Packed:
    return packed[is_filled(packed)]


def keys_of(words: Words, *, strict: bool = True, keeps_dots: bool = False) -> Packed:
    """Normal forms in their order, without blank and missing rows.

    A row that can be no key is an error or, if not ``strict``, left out.
    """
    packed = pack(words)
    keys, states = normal_forms(packed, keeps_dots)
    sizes = np.diff(keys.offsets)
    absent = states & ABSENT != 0
    too_long = (sizes > LONGEST_KEY) | (states & CUT_SHORT != 0)
    unusable = (too_long | (states & INVALID != 0)) & ~absent
    if strict and unusable.any():
        row = unusable.argmax()
        fault = (
            f"over the limit of {LONGEST_KEY} bytes for a word" if too_long[row] else "not UTF-8"
        )
        raise ValueError(f"row {row} is {fault}: it starts {str(packed[int(row)])[:30]!r}")
    kept = (sizes > 0) & ~absent & ~unusable
    return keys if kept.all() else keys[kept]


def run_starts(values: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))


def distinct(keys: Packed) -> tuple[Packed, NDArray[np.int64]]:
    """Each key once, and how often it came. The order depends only on the set of keys."""
    hashed = hashes(keys)
    order = np.argsort(hashed)
    starts = run_starts(hashed[order])
    return keys[order[starts]], np.diff(starts, append=len(order))


def word_list(words: Words) -> Packed:
    keys = keys_of(words)
    if not len(keys):
        raise ValueError("the word list is empty")
    return keys


def code_points(keys: Packed) -> NDArray[np.uint32]:
    text = keys.data[keys.offsets[0] : keys.offsets[-1]].tobytes().decode()
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def lengths_of(keys: Packed) -> NDArray[np.int64]:
    """In characters. No key may be empty."""
    first, end = keys.offsets[0], keys.offsets[-1]
    leads = (keys.data[first:end].view(np.int8) >= -64).view(np.uint8)  # all but 0x80 to 0xBF
    return np.add.reduceat(leads, keys.offsets[:-1] - first, dtype=np.uint8).astype(np.int64)


def symbols(engine: kernel.Engine, keys: Packed, form: int = SYMBOL_FORM) -> Packed:
    """Each key in the model's symbols, or in another form, followed by a boundary."""
    data, sizes, _ = engine.collect(source_of(keys), form)
    return from_sizes(data, np.frombuffer(sizes, np.uint32))
