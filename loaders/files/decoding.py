"""A text file's lines."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from ...errors import InputError
from ..sources.folders import Located

MAX_ROW_BYTES = 16 << 20
GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)
WORKBOOK_OPENINGS = ("PK\x03\x04", "\udcd0\udccf\x11")


class EncodingError(InputError):
    def __init__(self, place: str, encoding: str) -> None:
        super().__init__(
            f'{place}: not {encoding.upper()} text. Save it as UTF-8 (in Excel, "CSV UTF-8"). '
            "A manifest's section can instead give the `encoding` of its own files, "
            'such as "cp1252"'
        )
        self.place = place


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if is_gzip(path) else path.open("rb")


def codec_of(path: Path, declared: str) -> str:
    """The encoding that a byte-order mark states, or else the declared one."""
    with suppress(*GZIP_ERRORS), open_bytes(path) as file:
        stated = json.detect_encoding(file.read(4))
        if stated in ("utf-8-sig", "utf-16", "utf-32"):
            return stated
    return declared


def is_utf8(path: Path, declared: str) -> bool:
    return codec_of(path, declared).startswith("utf-8")


def lines(file: Located, encoding: str, limit: int = MAX_ROW_BYTES) -> Iterator[str]:
    """A text file's lines. No error quotes them, as they may be gated."""
    opener = gzip.open if is_gzip(file.path) else open
    codec = codec_of(file.path, encoding)
    number = 0
    try:
        with opener(file.path, "rt", encoding=codec, errors="surrogateescape", newline="") as text:
            while line := text.readline(limit + 1):
                number += 1
                if len(line) > limit:
                    raise InputError(
                        f"{file.name}, line {number}: over the limit of {limit >> 20} MB "
                        "for one row"
                    )
                if number == 1 and line.startswith(WORKBOOK_OPENINGS):
                    raise InputError(
                        f"{file.name} is a workbook or archive; give it as .xlsx, or as text"
                    )
                if number == 1 and "\0" in line:
                    raise UnicodeError
                if not line.isascii():
                    line.encode()
                yield line
    except UnicodeError:
        raise EncodingError(f"{file.name}, line {max(number, 1)}", encoding) from None
    except GZIP_ERRORS:
        raise InputError(f"{file.name}: the gzip file is cut short or damaged") from None
