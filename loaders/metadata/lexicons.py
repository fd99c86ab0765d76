"""Lexicon terms, from the manifest or from files."""

import re
from collections import Counter

from ...errors import InputError
from ...manifest.sections import Lexicon
from ...text import fold
from ...warehouse.rows import Rows
from ..files.decoding import lines
from ..files.delimited import sniff
from ..files.one_file import Relation, format_of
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
    return not set(map(fold, header)) & set(HEADERS if line == 1 else ["term"])


def _listed_terms(listed: list[str]) -> list[str]:
    """A term on each line, unless most lines are lists. Numbers in those are weights, not terms."""
    parts = [re.split(r"[,;\t|]", line) for line in listed]
    if 2 * sum(len(own) > 1 for own in parts) <= len(parts):
        return listed
    terms = (part.strip().strip('"') for own in parts for part in own)
    return [term for term in terms if not re.fullmatch(r"[+-]?[\d.]+", term)]


def _file_terms(reader: Reader, lexicon: Lexicon) -> list[str]:
    """A table's `term` column; or, from a plain list, each line that is not a # comment."""
    terms = []
    for file in reader.release.files(lexicon, "lexicon"):
        if _is_plain_list(file, lexicon):
            listed = [text.strip() for text in lines(file, lexicon.encoding)]
            outcomes = Counter(
                "skipped" if x.startswith("# ") else "blank"
                for x in listed
                if not x or x.startswith("# ")
            )
            account = reader.new_account(file, Relation("", []))
            account.n_records, account.left_out = len(listed), outcomes
            terms += _listed_terms([x for x in listed if x and not x.startswith("# ")])
            continue
        one_file = lexicon.model_copy(update={"path": [file.name]})
        for place, row, account in reader.rows(one_file, "lexicon", HEADERS):
            cells = {fold(name): cell for name, cell in row.items()}
            name = next((name for name in HEADERS if name in cells), None)
            if name is None:
                raise InputError(f"{place}: no column is named 'term'")
            terms.append(cells[name])
            if not cells[name]:
                account.left_out["missing"] += 1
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
