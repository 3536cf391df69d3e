"""The kernel's numbers and layouts, for Python. Each is defined and explained with its stage."""

cimport dictionary.akimov as akimov
cimport dictionary.evidence as evidence
cimport dictionary.grader as grader
cimport dictionary.key as key
cimport dictionary.ribbon as ribbon
cimport documents.columns as columns
cimport documents.tokens.cuts as cuts
cimport documents.words.compounds as compounds
cimport documents.words.kinds as kinds
cimport documents.words.rules as rules
cimport documents.words.segmenter as segmenter
cimport documents.words.sequences as sequences
cimport documents.words.tagged as tagged
cimport fields.rules as field_rules
cimport input.job as job
cimport input.lines as lines
cimport input.rows as rows
cimport junk.codes as codes
cimport junk.features as features
cimport junk.reasons as reasons
cimport junk.transcripts as transcripts
cimport junk.verdict as verdict
cimport support.block as block
cimport text.bigram as bigram
cimport text.characters as characters
cimport text.symbols as symbols
from dictionary.trace cimport Trace
from fields.judge cimport Field

import numpy as np

NORMAL_FORM = job.NORMAL_FORM
SYMBOL_FORM = job.SYMBOL_FORM
CODE_FORM = job.CODE_FORM
PREDICT = job.PREDICT
PROBABILITY = job.PROBABILITY
PLAUSIBILITY = job.PLAUSIBILITY
CLASSIFY = job.CLASSIFY
REASONS = job.REASONS
FIELDS = job.FIELDS
HASH = job.HASH
OBSERVE = job.OBSERVE
TRACE = job.TRACE
SCAN = job.SCAN

ABSENT = rows.ABSENT
INVALID = rows.INVALID
CUT_SHORT = rows.CUT_SHORT
SPARE_OFFSETS = lines.SPARE

LONGEST_KEY = block.LONGEST_KEY

COMPOSES = characters.COMPOSES
STACKS = characters.STACKS
SPACE = characters.SPACE
LETTER = characters.LETTER
UPPER = characters.UPPER
MARK = characters.MARK
DIGIT = characters.DIGIT
APOSTROPHE = characters.APOSTROPHE
CASED = characters.CASED
LOOKALIKE = characters.LOOKALIKE
HYPHEN = characters.HYPHEN
SCRIPTS = characters.SCRIPTS

BOUNDARY = symbols.BOUNDARY
OTHER = symbols.OTHER
FIRST_LETTER = symbols.FIRST_LETTER
MOST_SYMBOLS = symbols.MOST_SYMBOLS
MAPPED = symbols.MAPPED

EVEN_ODDS = bigram.EVEN_ODDS
STEPS_PER_NAT = bigram.STEPS_PER_NAT

ACCEPTED = evidence.ACCEPTED
FIRST_GRADE = evidence.FIRST_GRADE
DENIED = evidence.DENIED
IMPOSSIBLE = evidence.IMPOSSIBLE
NO_VALUE = evidence.NO_VALUE
LISTED = evidence.LISTED

SUFFIX = key.SUFFIX
PREFIX = key.PREFIX
DEPTH = key.DEPTH
SIZES = key.SIZES
HAS_CHILDREN = key.HAS_CHILDREN

FIXED_WEIGHTS = grader.FIXED_WEIGHTS
NO_COST = grader.NO_COST

MOST_PLANES = ribbon.MOST_PLANES

SUMS = akimov.SUMS
THRESHOLD_SIZES = akimov.THRESHOLD_SIZES
TOO_LONG = akimov.TOO_LONG
VOWEL_RUN = akimov.VOWEL_RUN
CONSONANT_RUN = akimov.CONSONANT_RUN
TRIPLED = akimov.TRIPLED
STRAY_APOSTROPHE = akimov.STRAY_APOSTROPHE
RARE_BIGRAM = akimov.RARE_BIGRAM
LOW_SUM = akimov.LOW_SUM

EDGE = codes.EDGE
QUOTE = codes.QUOTE
NUMERAL = codes.NUMERAL
RARE_LETTER = codes.RARE_LETTER
FIRST_GROUP = codes.FIRST_GROUP
SYMBOLS = codes.SYMBOLS
SMALL = codes.SMALL
CAPITAL = codes.CAPITAL
NUMBER = codes.NUMBER
JOINER = codes.JOINER
NOT_UTF8 = codes.NOT_UTF8

READINGS = transcripts.READINGS
PHRASE_BYTES = field_rules.PHRASE_BYTES

FEATURE_SET = features.feature_set()
BARE_FEATURE_SET = features.bare_feature_set()
PAIRS_AT = features.PAIRS_AT
TRIPLES_AT = features.TRIPLES_AT
CASINGS_AT = features.CASINGS_AT
REPEATS_AT = features.REPEATS_AT
SIZES_AT = features.SIZES_AT
OFFSETS_AT = features.OFFSETS_AT
FLOORS_AT = features.FLOORS_AT
CAPS_AT = features.CAPS_AT
SEVERAL_AT = features.SEVERAL_AT
WEIGHTS = features.WEIGHTS
WEIGHT_STEPS = features.WEIGHT_STEPS

RULED_OUT = verdict.RULED_OUT
MISSING = verdict.MISSING
WORD = verdict.WORD
PLAUSIBLE = verdict.PLAUSIBLE
JUNK = verdict.JUNK
OTHER_SCRIPT = verdict.OTHER_SCRIPT
NO_LETTERS = verdict.NO_LETTERS

NO_REASON = <int>reasons.NO_REASON
GIBBERISH = <int>reasons.GIBBERISH
REPETITION = <int>reasons.REPETITION
ENCODING = <int>reasons.ENCODING
PLACEHOLDER = <int>reasons.PLACEHOLDER
LOOK_ALIKE = <int>reasons.LOOK_ALIKE
ON_DENY_LIST = <int>reasons.ON_DENY_LIST
UNKNOWN_WORDS = <int>reasons.UNKNOWN_WORDS
SPACING = <int>reasons.SPACING
OTHER_LANGUAGE = <int>reasons.OTHER_LANGUAGE
NO_TEXT = <int>reasons.NO_TEXT

FIRST_MEMBER = compounds.FIRST_MEMBER
MIDDLE_MEMBER = compounds.MIDDLE_MEMBER
LAST_MEMBER = compounds.LAST_MEMBER
NO_COMPOUND = compounds.NO_COMPOUND

SHORT = rules.SHORT
TIER_BITS = rules.TIER_BITS
WINDOW_SLOTS = tagged.WINDOW_SLOTS

SEQUENCE_SHIFT = sequences.SEQUENCE_SHIFT
SPREADING_FACTOR = sequences.spreading_factor()

FIRST_SYLLABLE = cuts.FIRST_SYLLABLE
IS_PREFIX = segmenter.IS_PREFIX
DOUBT_AT = segmenter.DOUBT_AT
COMMONNESS_AT = segmenter.COMMONNESS_AT
PAYLOAD_BITS = segmenter.PAYLOAD_BITS
COMMONNESS_STEPS = segmenter.COMMONNESS_STEPS
SINGLE_POINTS = segmenter.SINGLE_POINTS
LONGEST_SEGMENT = segmenter.LONGEST_SEGMENT

RARE = kinds.RARE
UNRATED = kinds.UNRATED
INITIALS = kinds.INITIALS
ADDRESS = kinds.ADDRESS
SPACED_OUT = kinds.SPACED_OUT
BROKEN = kinds.BROKEN
FOREIGN = kinds.FOREIGN
UNLISTED = kinds.UNLISTED
QUOTED = kinds.QUOTED
QUOTED_NAME = kinds.QUOTED_NAME
FAMILIAR = kinds.FAMILIAR
SEGMENT = kinds.SEGMENT
UNRATED_DOUBT = kinds.UNRATED_DOUBT
UNRATED_LETTERS_DOUBT = kinds.UNRATED_LETTERS_DOUBT
UNLISTED_DOUBT = kinds.UNLISTED_DOUBT
KINDS = kinds.KINDS
LENGTHS = kinds.LENGTHS
ERROR_STEPS = kinds.ERROR_STEPS

COUNTS = columns.COUNTS
ERRORS = columns.ERRORS
SPACED_STOPS = columns.SPACED_STOPS
PASSED_OVER = columns.PASSED_OVER
LOOPED = columns.LOOPED
MOJIBAKE = columns.MOJIBAKE

cdef Trace example
TRACE_DTYPE = np.asarray(<Trace[:1]>&example).dtype
cdef Field field
FIELD_DTYPE = np.asarray(<Field[:1]>&field).dtype
