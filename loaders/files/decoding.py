"""A text file's lines."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from ...errors import InputError
from ..sources.folders import Located

MAX_ROW_BYTES = 16 << 20
WORKBOOK_OPENINGS = ("PK\x03\x04", "\udcd0\udccf\x11")


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def lines(file: Located, encoding: str, limit: int = MAX_ROW_BYTES) -> Iterator[str]:
    """A text file's lines. No error quotes them, as they may be gated."""
    opener = gzip.open if is_gzip(file.path) else open
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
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
        raise InputError(
            f"{file.name}, line {max(number, 1)}: not {encoding.upper()} text. Files are read as "
            'UTF-8 unless the manifest gives an `encoding`, such as "cp1252" or "utf-16"'
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{file.name}: the gzip file is cut short or damaged") from None
