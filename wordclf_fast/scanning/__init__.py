"""The results of scanning documents: a row for each document, or one for each token."""

from wordclf_fast.scanning.scores import Scan
from wordclf_fast.scanning.tokens import Span, Tokens, spans_of, tokens_of, unknown_tokens

__all__ = ["Scan", "Span", "Tokens", "spans_of", "tokens_of", "unknown_tokens"]
