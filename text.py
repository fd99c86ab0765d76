"""Users' text: when two names are the same, and how to show it safely."""

import re
import unicodedata
from collections.abc import Sequence


def fold(name: str) -> str:
    """What two spellings of a name, such as a column's, have in common. Values use `label_key`."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split()).casefold()


# Control characters, and the marks that reverse the direction of the text around them.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """Text that cannot drive a terminal."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(things: Sequence[object], most: int) -> str:
    return ", ".join(map(str, things[:most])) + (", ..." if len(things) > most else "")
