"""Every word that a Hunspell dictionary's stems and affixes make.

Hunspell checks a word by taking off a prefix and then up to two suffixes. This runs the other way:
stem, suffix, second suffix, prefix. An affix may be allowed by the stem's flags or by those of
another affix of the word, which is called a continuation.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

cimport cython

from dictionary.xxh3 cimport hash_key
from support.block cimport LONGEST_KEY
from support.utf8 cimport Decoded, continues, decode

import numpy as np


cdef struct Word:
    Py_ssize_t size
    bint wanted  # its stem or one of its affixes has a required flag
    uint8_t text[LONGEST_KEY]


@cython.final
@cython.internal
cdef class Affix:
    """One rule, as readers/hunspell/affixes.py parses it."""

    cdef bytes strip, add
    cdef tuple classes  # of the condition's letters, from the word's end inwards
    cdef bytes negated  # for each class, whether it means all other letters
    cdef object flag
    cdef bint is_suffix, crosses, needs_affix, circumfix, wanted
    cdef Py_ssize_t least_kept
    cdef Flags continuation

    def __init__(self, rule, grammar, required):
        condition = rule.condition[::-1] if rule.is_suffix else rule.condition
        self.strip, self.add, self.flag = rule.strip.encode(), rule.add.encode(), rule.flag
        self.classes = tuple([letters for letters, _ in condition])
        self.negated = bytes([negated for _, negated in condition])
        self.is_suffix, self.crosses = rule.is_suffix, rule.crosses
        self.needs_affix = bool(grammar.needs_affix & rule.continuation)
        self.circumfix = bool(grammar.circumfix & rule.continuation)
        self.wanted = bool(required and required & rule.continuation)
        self.least_kept = 0 if grammar.full_strip else 1

    cdef inline bint fits(self, const Word* word) except -1:
        cdef Py_ssize_t i, kept = word.size - len(self.strip)
        if kept < self.least_kept or kept + len(self.add) > LONGEST_KEY:
            return False
        cdef const uint8_t* strip = self.strip
        for i in range(word.size - kept):
            if word.text[self.is_suffix * kept + i] != strip[i]:
                return False
        cdef Py_ssize_t at, left = word.size
        cdef Decoded letter
        for i in range(len(self.classes)):
            if left == 0:
                return False
            at = left - 1 if self.is_suffix else word.size - left
            while continues(word.text[at]):
                at -= 1
            letter = decode(word.text + at, word.size - at)
            left -= letter.size
            if (<Py_UCS4>letter.point in <str>self.classes[i]) == self.negated[i]:
                return False
        return True

    cdef inline int attach(self, Word* result, const Word* word) except -1:
        cdef Py_ssize_t kept = word.size - len(self.strip), added = len(self.add)
        if self.is_suffix:
            memcpy(result.text, word.text, kept)
            memcpy(result.text + kept, <const char*>self.add, added)
        else:
            memcpy(result.text, <const char*>self.add, added)
            memcpy(result.text + added, word.text + word.size - kept, kept)
        result.size, result.wanted = kept + added, word.wanted or self.wanted
        return 0


@cython.final
@cython.internal
cdef class Flags:
    """A set of flags, and the affixes that they allow: a list for each flag."""

    cdef frozenset names
    cdef list prefixes, suffixes
    cdef list openers  # the prefixes that allow suffixes of their own

    def __init__(self, frozenset names, dict prefixes, dict suffixes, dict openers):
        self.names = names
        ordered = sorted(names)
        self.prefixes = [prefixes[name] for name in ordered if name in prefixes]
        self.suffixes = [suffixes[name] for name in ordered if name in suffixes]
        self.openers = [openers[name] for name in ordered if name in openers]


@cython.final
cdef class Expander:
    """Expands stems by some of a grammar's rules.

    If flags are `required`, a form's stem or one of its affixes must have one. Past the `limits`
    on forms, bytes and rules tried, it raises OverflowError.
    """

    cdef dict prefixes, suffixes, openers, flag_sets
    cdef frozenset needs_affix, required
    cdef bint writing
    cdef int64_t forms, size, tries, most_forms, most_bytes, most_tries
    cdef uint8_t[::1] data, sizes
    cdef uint64_t[::1] hashes

    def __init__(self, grammar, rules, required, limits):
        cdef Affix affix
        self.most_forms, self.most_bytes, self.most_tries = limits
        self.needs_affix, self.required = grammar.needs_affix, required
        self.prefixes, self.suffixes, self.openers, self.flag_sets = {}, {}, {}, {}
        affixes = [(Affix(rule, grammar, required), rule.continuation) for rule in rules]
        for affix, _ in affixes:
            table = self.suffixes if affix.is_suffix else self.prefixes
            table.setdefault(affix.flag, []).append(affix)
        for affix, names in affixes:
            if not affix.is_suffix and any(name in self.suffixes for name in names):
                self.openers.setdefault(affix.flag, []).append(affix)
        for affix, names in affixes:
            affix.continuation = self.flags(names)

    def expand(self, list stems):
        """The forms of (stem, flags) pairs: their UTF-8, sizes, and hashes that heed case."""
        self.writing = False  # count first, so that a refusal costs no memory
        self.walk(stems)
        self.data = data = np.empty(self.size, np.uint8)
        self.sizes = sizes = np.empty(self.forms, np.uint8)
        self.hashes = hashes = np.empty(self.forms, np.uint64)
        self.writing = True
        self.walk(stems)
        self.data = self.sizes = self.hashes = None
        return data, sizes, hashes

    cdef Flags flags(self, frozenset names):
        if names not in self.flag_sets:
            self.flag_sets[names] = Flags(names, self.prefixes, self.suffixes, self.openers)
        return self.flag_sets[names]

    cdef int walk(self, list stems) except -1:
        cdef Word stem
        cdef bytes utf8
        self.forms = self.size = self.tries = 0
        for text, names in stems:
            utf8 = (<str?>text).encode()
            stem.size = len(utf8)
            stem.wanted = self.required is None or not self.required.isdisjoint(names)
            if 0 < stem.size <= LONGEST_KEY:
                memcpy(stem.text, <const char*>utf8, stem.size)
                self.inflect(&stem, self.flags(names))
        return 0

    cdef int inflect(self, const Word* stem, Flags flags) except -1:
        cdef Affix prefix, suffix
        cdef list group, opened
        if self.needs_affix.isdisjoint(flags.names):
            self.emit(stem)
        self.add_prefixes(stem, flags, None, None)
        for group in flags.suffixes:
            for suffix in self.tried(group):
                if suffix.fits(stem):
                    self.add_suffix(stem, flags, suffix, None)
        for group in flags.openers:
            for prefix in group:
                for opened in prefix.continuation.suffixes:
                    for suffix in self.tried(opened):
                        if suffix.fits(stem) and suffix.flag not in flags.names:
                            self.add_suffix(stem, flags, suffix, prefix)
        return 0

    cdef int add_suffix(self, const Word* stem, Flags flags, Affix first, Affix opener) except -1:
        """The forms whose first suffix is given. If a prefix allowed it, they all have that one."""
        cdef Word once, twice
        cdef Affix second
        cdef list group
        first.attach(&once, stem)
        self.finish(&once, flags, first, None, opener)
        for group in first.continuation.suffixes:
            for second in self.tried(group):
                if second.fits(&once):
                    second.attach(&twice, &once)
                    self.finish(&twice, flags, first, second, opener)
        return 0

    cdef int finish(
        self, const Word* word, Flags flags, Affix first, Affix second, Affix opener
    ) except -1:
        """Emit a word that has all its suffixes: as it is, and with each allowed prefix."""
        cdef Affix prefix
        cdef list group
        if opener is not None:
            return self.add_prefix(word, opener, first, second)
        if not first.circumfix and (second is not None or not first.needs_affix):
            self.emit(word)
        self.add_prefixes(word, flags, first, second)
        self.add_prefixes(word, first.continuation, first, second)
        if second is not None and second.crosses and not first.circumfix:
            # If the second suffix allows a prefix, Hunspell skips add_prefix's other tests.
            for group in second.continuation.prefixes:
                for prefix in self.tried(group):
                    if prefix.crosses:
                        self.emit_prefixed(word, prefix)
        return 0

    cdef inline int add_prefixes(
        self, const Word* word, Flags flags, Affix first, Affix second
    ) except -1:
        cdef Affix prefix
        cdef list group
        for group in flags.prefixes:
            for prefix in self.tried(group):
                self.add_prefix(word, prefix, first, second)
        return 0

    cdef inline int add_prefix(
        self, const Word* word, Affix prefix, Affix first, Affix second
    ) except -1:
        cdef bint allowed
        if first is None:
            allowed = not prefix.needs_affix
        elif not (prefix.crosses and first.crosses) or prefix.circumfix != first.circumfix:
            allowed = False
        elif second is None:
            allowed = not (prefix.needs_affix and first.needs_affix)
        else:
            allowed = second.crosses and prefix.flag not in second.continuation.names
        return self.emit_prefixed(word, prefix) if allowed else 0

    cdef inline int emit_prefixed(self, const Word* word, Affix prefix) except -1:
        cdef Word result
        if prefix.fits(word):
            prefix.attach(&result, word)
            self.emit(&result)
        return 0

    cdef inline list tried(self, list group):
        if (self.tries ^ (self.tries + len(group))) >> 20:
            PyErr_CheckSignals()
        self.tries += len(group)
        if self.tries > self.most_tries:
            raise OverflowError(f"{self.most_tries:,} trials of a rule on a word")
        return group

    cdef int emit(self, const Word* word) except -1:
        if not (word.size and word.wanted):
            return 0
        if self.writing:
            memcpy(&self.data[self.size], word.text, word.size)
            self.sizes[self.forms] = word.size
            self.hashes[self.forms] = hash_key(word.text, word.size)
        self.forms += 1
        self.size += word.size
        if self.forms > self.most_forms or self.size > self.most_bytes:
            raise OverflowError(f"{self.most_forms:,} forms or {self.most_bytes >> 20} MiB")
        return 0
