"""Fill in the templates of assets/. They escape everything that is not marked as HTML."""

from __future__ import annotations

import base64
import hashlib
import os
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from wordclf_fast.highlighting import style_sheet
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.records.console import printable
from wordclf_fast.verdict import Reason

_LONGEST_NAME = 80  # characters of a file's or a column's name
_REASONS = {  # what a page calls each, and its gloss
    Reason.NONE: ("No fault", "Little is wrong"),
    Reason.GIBBERISH: ("Gibberish", "Mash or random strings"),
    Reason.REPETITION: ("Repetition", "The same thing over and over"),
    Reason.ENCODING: ("Encoding", "Mojibake or unreadable characters"),
    Reason.PLACEHOLDER: ("Placeholder", "Stands in for an answer"),
    Reason.LOOK_ALIKE: ("Look-alike", "A letter of another script"),
    Reason.DENIED: ("Denied", "On the model's deny list"),
    Reason.UNKNOWN_WORDS: ("Unknown words", "Misreadings, typos or jargon"),
    Reason.SPACING: ("Spacing", "Too many spaces, or too few"),
    Reason.OTHER_LANGUAGE: ("Other language", "Readable, but not by this model"),
    Reason.NO_TEXT: ("No text", "Nothing to judge"),
}


def render(kind: str, **context: Any) -> bytes:
    """The page about a "corpus" or a "table"."""
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # each is used once, so that would only cost time
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters |= {
        "number": "{:,}".format,
        "counted": _counted,
        "name": _shortened,
        "basename": os.path.basename,
        "score": _score,
        "language": lambda code: LANGUAGES[code].name if code in LANGUAGES else "Undetermined",
        "reason": lambda name: _REASONS[Reason[name]][0],
        "gloss": lambda name: _REASONS[Reason[name]][1],
    }
    script = _asset("page.js") + _asset(f"{kind}.js")
    page = templates.get_template(f"{kind}.html").render(
        context,
        style=Markup(_asset("page.css")) + style_sheet(),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _shortened(name: str) -> str:
    name, third = printable(name), _LONGEST_NAME // 3
    return name if len(name) <= _LONGEST_NAME else f"{name[:third]}…{name[-2 * third :]}"


def _score(quality: np.float32) -> str:
    """Cut off and not rounded, or a document could be dropped at the very figure that it shows."""
    return np.format_float_positional(quality, min_digits=3)[: len("0.000")]
