"""Files of format version 1, as today's stages and fields. A learner's file holds a model's."""

from collections.abc import Callable
from typing import Any

Header = dict[str, dict[str, Any]]

# Version 1 listed each stage's fields by position. A star marks a table, given as its size.
_VERSION_1 = {
    "language": "word_count alphabet scripts punctuation junk_below *log_odds *trigrams",
    "bloom": "error_rate block_words *bits",
    "key": "letters *lengths *patterns *stems *contexts",
    "scorer": "bias *bigrams *weights *depths",
    "ribbon": "*sizes *bits",
    "shape": "longest vowel_run consonant_run tripled_after vowels banned edge_bigrams rare_below "
    "*thresholds",
    "votes": "*bits",
    "calibration": "*log_ratios *log_shares",
    "recipe": "filter nonwords_per_word strip_possessive rule_rounds rule_price prefix_letters "
    "score_passes ending_weights score_penalty plane_load least_weight beam longest vowels "
    "vowel_run consonant_run tripled_after reject_apostrophes rare_bigram sum_strictness "
    "edge_bigrams nonword_vote",
    "listed": "*sizes *data",
    "common": "*sizes *data",
}


def migrate(stored: dict[str, list[Any]], take_table: Callable[[int], bytes]) -> Header:
    """``take_table`` reads the file's next table, given its size as the header states it."""
    header = {
        stage: {
            field.lstrip("*"): take_table(value) if field[0] == "*" else value
            for field, value in zip(_VERSION_1[stage].split(), values, strict=True)
        }
        for stage, values in stored.items()
    }
    # The junk score that these two served is gone. Neither was used to look a word up.
    del header["language"]["junk_below"], header["language"]["trigrams"]
    header["language"]["keeps_dots"] = True
    if "scorer" in header:
        header["grader"] = header.pop("scorer")
    return header
