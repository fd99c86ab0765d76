"""Lexicon terms, from the manifest or from files."""

from ...errors import InputError
from ...manifest.sections import Lexicon
from ...text import fold
from ...warehouse.rows import Rows
from ..files.decoding import lines
from ..files.delimited import sniff
from ..files.one_file import format_of
from ..files.reader import Reader
from ..sources.folders import Located

HEADERS = ("term", "terms", "word", "words", "phrase")


def _is_plain_list(file: Located, lexicon: Lexicon) -> bool:
    if file.name.lower().endswith(".txt"):
        return True
    if format_of(file.name, lexicon) not in ("csv", "tsv"):
        return False
    _, (line, header) = sniff(file, lexicon, HEADERS)
    # Further down a list, "word" is a term and not a header.
    return len(header) == 1 and fold(header[0]) not in (HEADERS if line == 1 else ["term"])


def _file_terms(reader: Reader, lexicon: Lexicon) -> list[str]:
    """A table's `term` column; or, from a plain list, each line that is not a # comment."""
    terms = []
    for file in reader.release.files(lexicon, "lexicon"):
        if _is_plain_list(file, lexicon):
            listed = (text.strip() for text in lines(file, lexicon.encoding))
            terms += [text for text in listed if not text.startswith("# ")]
            continue
        one_file = lexicon.model_copy(update={"path": [file.name]})
        for place, row in reader.rows(one_file, "lexicon", HEADERS):
            cells = {fold(name): cell for name, cell in row.items()}
            name = next((name for name in HEADERS if name in cells), None)
            if name is None:
                raise InputError(f"{place}: no column is named 'term'")
            terms.append(cells[name])
    return terms


def lexicon_terms(reader: Reader) -> Rows:
    rows = []
    for lexicon in reader.release.manifest.lexicons:
        terms = {
            fold(term): term.strip() for term in (*lexicon.terms, *_file_terms(reader, lexicon))
        }
        usable = [term for term in terms.values() if term.rstrip("*").strip()]
        if not usable:
            raise InputError(f"lexicon {lexicon.name!r} has no terms")
        rows += [
            {
                "lexicon": lexicon.name,
                "term": term,
                "stem": term.removesuffix("*"),
                "is_prefix": lexicon.match == "prefix" or term.endswith("*"),
            }
            for term in usable
        ]
    return rows
