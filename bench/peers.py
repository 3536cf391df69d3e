"""The other ways to do each job from Python."""

import math
import os
import re
from collections import Counter
from functools import cache
from itertools import pairwise

os.environ["POLARS_MAX_THREADS"] = "1"

import abloom
import fastconstmap
import marisa_trie
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import rbloom
from corpora import word_list

TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_ASCII_TOKEN = re.compile(r"[A-Za-z']+")


@cache
def lower_case(name):
    return {word.lower() for word in word_list(name)}


@cache
def container(peer, name="en"):
    """Something that answers ``word in it``. The Bloom filters have the error rate of en."""
    words = lower_case(name)
    if peer == "set":
        return words
    if peer == "marisa-trie":
        return marisa_trie.Trie(words)
    bloom = {"abloom": abloom.BloomFilter, "rbloom": rbloom.Bloom}[peer](len(words), 1e-4)
    bloom.update(words)
    return bloom


@cache
def _constant_map():
    """One of its maps that know a missing key, with its faster hash."""
    return fastconstmap.PairedVerifiedConstMap(dict.fromkeys(lower_case("en"), 1), hash="xxh3")


def fastconstmap_is_in(words):
    found = np.empty(len(words), np.uint64)
    _constant_map().get_many_into(words, found)
    return found == 1


def in_a_loop(words, known):
    return [word in known for word in words]


@cache
def _dictionary(name):
    words = list(lower_case(name))
    return pa.array(words), pl.Series(words).implode()


def pyarrow_is_in(column, name="en"):
    return pc.is_in(column, value_set=_dictionary(name)[0])


def polars_is_in(column, name="en"):
    return column.is_in(_dictionary(name)[1])


def count_known(documents, known):
    return [
        sum([word in known for word in _ASCII_TOKEN.findall(text.lower())]) for text in documents
    ]


@cache
def bigram_scorer(name):
    pairs = Counter(pair for word in lower_case(name) for pair in pairwise(f" {word} "))
    scores = {pair: math.log(count / pairs.total()) for pair, count in pairs.items()}
    return lambda word: sum([scores.get(pair, -20) for pair in pairwise(f" {word.lower()} ")])
