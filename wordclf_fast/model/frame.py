"""The frame around every saved file: magic, version, body, checksum. Also atomic writing."""

import os
import stat
import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

import xxhash

StrPath = str | os.PathLike[str]

VERSION = 2
_START = struct.Struct("<8sI")  # the magic and the version


class ModelError(ValueError):
    """A model or learner file is damaged, too new, or not such a file at all."""


def too_new(what: str) -> ModelError:
    return ModelError(
        f"the model has {what}, which this release does not know: it needs a newer wordclf_fast"
    )


class Frame(NamedTuple):
    name: str  # for messages
    magic: bytes
    largest: int

    def wrap(self, *body: Any) -> list[Any]:
        pieces = [_START.pack(self.magic, VERSION), *body]
        checksum = xxhash.xxh3_64()
        for piece in pieces:
            checksum.update(piece)
        return [*pieces, struct.pack("<Q", checksum.intdigest())]

    def unwrap(self, data: bytes) -> memoryview:
        self._check_start(data)
        view = memoryview(data)
        if view[-8:] != struct.pack("<Q", xxhash.xxh3_64_intdigest(view[:-8])):
            raise ModelError(f"the {self.name} file is damaged: its checksum does not match")
        return view[_START.size : -8]

    def read(self, path: StrPath) -> bytes:
        with open(path, "rb") as file:
            self._check_start(file.peek(_START.size))
            if os.fstat(file.fileno()).st_size > self.largest:
                raise ModelError(f"the file is over the limit of {self.largest >> 30} GiB")
            return file.read()

    def _check_start(self, data: bytes) -> None:
        if not data.startswith(self.magic) or len(data) < _START.size:
            raise ModelError(f"not a wordclf_fast {self.name} file, or a damaged one")
        if not 1 <= (version := version_of(data)) <= VERSION:
            raise ModelError(
                f"the {self.name} file has format version {version}, and this release reads "
                f"versions 1 to {VERSION}: the file is damaged, or needs a newer wordclf_fast"
            )


def version_of(data: bytes) -> int:
    return int(_START.unpack_from(data)[1])


def write_atomically(path: StrPath, pieces: Iterable[Any]) -> None:
    """Whatever goes wrong, the path holds either the old file or the whole new one."""
    old = os.stat(path) if os.path.exists(path) else None
    if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe must not be replaced
        with open(path, "wb") as file:
            file.writelines(pieces)
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".wordclf-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(temporary):
            if os.name == "nt":  # which removes no file that is read-only
                os.chmod(temporary, stat.S_IWRITE)
            os.remove(temporary)
