from typing import final

LONGEST_ROW: int
DATA: int
BLANK: int
OVERFULL: int
BAD_QUOTES: int
TOO_LONG: int
FIELDS: tuple[str, ...]

@final
class Rows:
    def __new__(
        cls,
        piece: bytes,
        start: int,
        delimiter: str,
        width: int,
        header: bytes,
        last: bool,
        has_bare_quote: bool,
        may_be_counts: bool,
    ) -> Rows: ...
    @property
    def piece(self) -> bytes: ...
    @property
    def start(self) -> int: ...
    @property
    def used(self) -> int: ...
    @property
    def lines(self) -> int: ...
    @property
    def has_bare_quote(self) -> bool: ...
    @property
    def is_too_long(self) -> bool: ...
    def __len__(self) -> int: ...
    def records(self) -> bytes: ...
    def cells(self, column: int) -> tuple[bytes, bytearray]: ...
