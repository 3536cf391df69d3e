"""The tables that the kernel reads, as named records.

A model's stages derive them, and the `bind_` functions in src/ point the kernel's structs at them.
The kernel checks the size of each buffer, and trusts its contents.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

Buffer = bytes | bytearray | memoryview | NDArray[Any]


class AlphabetTable(NamedTuple):
    """For src/text/symbols.pxd."""

    ascii: Buffer  # each ASCII character's symbol, followed by ALREADY_MAPPED
    symbol_at: Buffer  # by code point; 0 for a character outside the alphabet
    symbol_count: int
    shift: int  # log2 of the width of a bigram table


class WordSetTable(NamedTuple):
    """For src/dictionary/wordset.pxd."""

    data: Buffer
    offsets: Buffer
    hashes: Buffer
    slots: Buffer  # all 0; the kernel fills them


class BloomTable(NamedTuple):
    """For src/dictionary/bloom.pxd."""

    bits: Buffer
    block_words: int


class TrieTable(NamedTuple):
    """The affix rules of one end of a word. src/dictionary/key.pxd explains the fields."""

    heads: Buffer
    children: Buffer
    strip: NDArray[Any]


class KeyTable(NamedTuple):
    """For src/dictionary/key.pxd."""

    tries: Sequence[TrieTable]  # at SUFFIX and at PREFIX
    most_letters: int  # of the stem, that the key keeps


class GraderTable(NamedTuple):
    """For src/dictionary/grader.pxd."""

    bigrams: Buffer
    weights: Buffer
    bias: int
    grades: int
    depths: Buffer  # by grade, followed by ALREADY_MAPPED


class StemRulesTable(NamedTuple):
    """For src/dictionary/akimov.pxd. docs/file-format.md explains the limits."""

    longest: int
    vowel_run: int
    consonant_run: int
    tripled_after: int
    vowels: int  # a bit for each symbol, like the next two
    consonants: int
    banned: int
    rare_below: int
    bigrams: Sequence[Buffer]  # the three tables that are summed
    thresholds: Buffer


class ScorerTable(NamedTuple):
    """The junk score of one script, for src/junk/."""

    features: str  # the name of the feature set that the weights belong to
    latin: bool  # whether it reads ASCII letters
    ascii: Buffer  # each ASCII character's code, followed by ALREADY_MAPPED
    symbol_at: Buffer  # by code point; 0 for a letter with no symbol of its own
    weights: Buffer
    ngrams: Buffer  # by triple: its weight plus that of its last pair
    patterns: Buffer  # by casing and repeat: the sum of their weights
    shift: int  # added to a field's score


class JunkTable(NamedTuple):
    """For src/junk/verdict.pxd."""

    scorers: Sequence[ScorerTable]
    own: int  # the first so many are of the model's own scripts
    scorer_of_script: Buffer  # by script_number: 1 + a place in `scorers`, or 0
    readings: Buffer  # READINGS of uint32, all 0; the kernel fills them


class FieldRulesTable(NamedTuple):
    """For src/fields/rules.pxd. model/stages/fields.py explains the lists."""

    fillers: bytes  # each string of these five lists is padded to PHRASE_BYTES; then comes its size
    companions: bytes
    stock: bytes
    openings: bytes
    closings: bytes
    laughs: Buffer  # a uint64 each
    mash: WordSetTable | None = None
    even_score: int = 0  # of a field with nothing for or against it


class TiersTable(NamedTuple):
    """For src/documents/words/lexicon.pxd."""

    slots: Buffer
    rest: int  # the tier of the words that have no slot


class RulesTable(NamedTuple):
    """For src/documents/words/rules.pxd. model/stages/text.py explains the fields."""

    elided: Buffer  # each string of these five lists is padded with 0xFF, and held as a uint64
    enclitic: Buffer
    links: Buffer
    number_endings: Buffer
    domains: Buffer
    endings: BloomTable | None
    any_enclitic: bool
    compounds: bool
    ligature: bool
    dotless: bool
    pointing: bool
    old_print: bool  # whether æ, œ and the like stand for today's letters
    gender_signs: bool


class SegmenterTable(NamedTuple):
    """For src/documents/words/segmenter.pxd."""

    scripts: Buffer  # by script_number: whether its text is cut
    words: Buffer
    added: Buffer | None
    singles: Buffer  # SINGLE_POINTS of uint16, all 0; the kernel fills them


class MarkupTable(NamedTuple):
    """Names for src/documents/markup/, each as in RulesTable."""

    bare_commands: Buffer
    keyed_commands: Buffer
    opaque_environments: Buffer
    entities: Buffer
    entity_points: Buffer  # the code point of each, as uint32


class CostTable(NamedTuple):
    """The errors to expect in a document, in ERROR_STEPS, for src/documents/tally.pxd."""

    by_token: Buffer  # by length and kind: (characters << 32) + errors, as int64
    stray_sign: int
    lone_sign: int
    foreign_words: BloomTable  # common words of many languages, which tell the errors' cause
    markup_names: MarkupTable  # for what costs nothing, since it is no prose


class Tables(NamedTuple):
    """All that an engine reads. It refuses a job whose tables are absent."""

    keeps_dots: bool = False  # whether normalisation leaves a combining dot on an i
    alphabet: AlphabetTable | None = None

    # Is this string listed?
    listed: WordSetTable | None = None
    denied: WordSetTable | None = None
    bloom: BloomTable | None = None
    joined: BloomTable | None = None
    key: KeyTable | None = None
    grader: GraderTable | None = None
    ribbon: Sequence[Buffer] = ()  # the planes, each followed by 8 spare bytes
    stem_rules: StemRulesTable | None = None
    votes: Buffer | None = None
    word_rules: RulesTable | None = None  # these also use `members`

    # Could a person have meant it?
    junk: JunkTable | None = None
    field_rules: FieldRulesTable | None = None  # these also use the dictionary and the tiers

    # How readable is this document?
    punctuation: str = ""  # the characters of the model's words that are no letter, mark or digit
    common: BloomTable | None = None
    members: BloomTable | None = None
    quoted: BloomTable | None = None
    tiers: TiersTable | None = None
    sequences: Buffer | None = None
    segmenter: SegmenterTable | None = None
    rules: RulesTable | None = None
    costs: CostTable | None = None
