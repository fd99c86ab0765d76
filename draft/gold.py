"""Readings with one label for each item, and gold that stands beside ratings."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..text import first_few
from . import names
from .bundles import answered_labels, with_bundles
from .columns import Column, plain
from .evidence import constancy, likeness
from .keys import row_key
from .profiles import Profile
from .readings import NOBODY, Answers, Ask, Reading, described

MAX_CANDIDATES = 8
MAX_PLAIN_COLUMNS = 5


def is_recoding(column: Column, other: Column) -> bool:
    """Whether two columns say the same thing in other words, as `label` and `label_text` do."""
    is_filled = (column.codes >= 0) & (other.codes >= 0)
    ours, theirs = column.codes[is_filled], other.codes[is_filled]
    is_repeated = is_filled.sum() >= 2 * len(column.values)
    return bool(is_repeated) and constancy(ours, theirs) == 1 == constancy(theirs, ours)


def _candidates(profile: Profile, key: tuple[str, ...]) -> list[Column]:
    def is_aside(name: str) -> bool:
        own, rank = names.leaf(name), names.label_rank(name)
        return (
            names.has(own, names.PREDICTION, names.SYSTEM, names.BY_PRODUCT - {"num", "number"})
            or names.is_person(name, names.PERSON | names.MAYBE_PERSON)
            or (rank > 2 and (names.is_id(name) or names.has(own, names.SLICE)))
        )

    own = [
        c
        for c in profile.own
        if c.name not in key and not c.name.endswith("._key") and not is_aside(c.name)
        if c.could_be_labels or (c.is_binary and c.fill > 0.95)
        if c.fill > 0.5 or names.label_rank(c.name) <= 1
    ]
    found: list[Column] = []
    # Of two columns that say the same, the one in words is the easier to read.
    for column in sorted(
        with_bundles(own), key=lambda c: (names.label_rank(c.name), c.numbers is not None)
    ):
        if len(column.values) > 1 and not any(is_recoding(column, kept) for kept in found[:10]):
            found.append(column)
    return found


def _tied(candidates: list[Column]) -> list[Column]:
    """The candidates that the names cannot tell apart."""
    best = names.label_rank(candidates[0].name)
    if best <= 2:
        return [column for column in candidates if names.label_rank(column.name) == best]
    return [column for column in candidates if column.is_discrete] or candidates


def _is_in_title(column: Column, title: str) -> bool:
    own = "".join(word for word in names.words(names.leaf(column.name)) if word != "is")
    return len(own) > 3 and own in "".join(names.words(title))


def _files_overlap(profile: Profile) -> bool:
    """Whether its files label the same texts again, as versions or annotators would."""
    texts = [column.name for column in profile.own if column.is_text]
    if not texts or not profile.file_key:
        return False
    return profile.n_keys(*texts) < 0.7 * profile.n_keys(*texts, *profile.file_key)


def _file_of_class(profile: Profile) -> str | None:
    """Where texts have no label, and their files or folders are named as classes are."""
    for made in profile.file_key if any(column.is_text for column in profile.own) else ():
        if len(files := profile[made].values) <= 6 and all(
            names.has(file, names.CLASS) for file in files
        ):
            return made
    return None


def gold_readings(profile: Profile, answers: Answers, title: str) -> Iterator[Reading]:
    """`title` is what the release calls itself, which often names its task."""
    if not answers.fit(profile) or (answers.annotator and not answers.has_no_annotator):
        return
    key = row_key(profile, answers)
    candidates = _candidates(profile, key)
    if answers.label:
        if labels := answered_labels(candidates, profile, answers):
            yield Reading(profile, key, labels)
        return
    if not any(names.label_rank(c.name) <= 2 for c in candidates) and (
        made := _file_of_class(profile)
    ):
        yield Reading(profile, key, [profile[made]])
        return
    if not candidates:
        return
    rank, tied = names.label_rank(candidates[0].name), _tied(candidates)
    in_title = [column for column in tied if _is_in_title(column, title)]
    chosen = in_title if len(in_title) == 1 else tied
    has_text = any(column.is_text for column in profile.own)
    # A column whose name says nothing is the label only if little else could be.
    is_all_there_is = len(profile.own) <= MAX_PLAIN_COLUMNS and chosen[0].is_discrete
    is_nameless = (
        not profile.sheet.has_names or chosen[0].name[-1].isdecimal() and "." in chosen[0].name
    )
    is_settled = rank <= 1 or (
        len(chosen) == 1 and (rank == 2 or in_title or is_all_there_is or is_nameless)
    )
    is_scored = names.has(chosen[0].name, names.SUBJECT) and names.has(chosen[0].name, names.ANSWER)
    reading = Reading(profile, key, tied if rank <= 1 else chosen[:1])
    reading.is_strong = (
        rank <= 1
        or (rank == 2 and (has_text or (len(chosen) == 1 and (chosen[0].is_discrete or is_scored))))
        or (has_text and bool(is_settled))
    )
    if not is_settled:
        listed = [*chosen, *(column for column in candidates if column not in chosen)]
        reading.ask = Ask(
            f"Which column of {first_few(list(profile.sheet.files), 2)} holds the labels?",
            [(described(column), {"label": (column.name,)}) for column in listed[:MAX_CANDIDATES]],
        )
    elif _files_overlap(profile) and not answers.has_no_annotator:
        reading.ask = Ask(
            "Several files label the same texts. Is each one an annotator's, or is one of them meant?",
            [
                ("a file for each annotator", {"annotator": profile.file_key[:1]}),
                ("all of them, as separate items", {"annotator": (NOBODY,)}),
                *((f"only {file}", {"files": (file,)}) for file in profile.sheet.files),
            ],
        )
    elif len(tied) > 1 or (rank > 1 and len(candidates) > 1):
        others = ", ".join(c.name for c in candidates[:4] if c is not reading.labels[0])
        reading.doubts["label"] = (
            f"{reading.labels[0].name} is taken for the main label, not {others}"
        )
    yield reading


class Gold(NamedTuple):
    column: Column
    codes: dict[str, str]
    """Its own spellings of the ratings' labels, if it has others."""
    likeness: float


def _codes(golds: list[str | None], verdicts: list[str | None]) -> dict[str, str]:
    """For each of gold's values, the label that raters most often give. {} unless one to one."""
    pairs = Counter((g, v) for g, v in zip(golds, verdicts, strict=True) if g and v)
    codes = {gold: verdict for (gold, verdict), _ in reversed(pairs.most_common())}
    n_same = sum(n for (gold, verdict), n in pairs.items() if codes[gold] == verdict)
    return codes if len(set(codes.values())) == len(codes) and n_same > 0.8 * pairs.total() else {}


def as_gold(
    column: Column, golds: list[str | None], verdicts: list[str | None], labels: Column
) -> Gold | None:
    """The column as gold, if it gives the ratings' own labels and tends to side with them."""
    own = names.leaf(column.name)
    is_named = names.label_rank(column.name) <= 1
    if (
        names.has(own, names.PREDICTION, names.SYSTEM, names.AVERAGE - {"median"}, names.BY_PRODUCT)
        or not column.could_be_labels
    ):
        return None
    if column.separator and labels.separator not in (None, column.separator):
        return None
    golds, codes = [gold and plain(gold) for gold in golds], {}
    is_within = len(column.vocabulary - labels.vocabulary) <= max(
        1, len(labels.vocabulary) / 4
    ) and column.shares_scale(labels)
    if not is_within or (labels.numbers is None) != (column.numbers is None):
        if (
            not is_named
            or len(column.values) > len(labels.values)
            or not (codes := _codes(golds, verdicts))
        ):
            return None
        golds = [codes.get(gold or "") for gold in golds]
    found = likeness(golds, verdicts)
    if found.is_above_chance and found.best > (0.1 if is_named else 0.4):
        return Gold(column, codes, found.best)
    return None


def best_gold(found: list[Gold | None]) -> Gold | None:
    """A stated gold comes before a stored majority, which the audit works out for itself."""

    def rank(gold: Gold) -> tuple[object, ...]:
        name = gold.column.name
        is_majority = names.has(name, frozenset({"maj", "majority"}))
        return is_majority, not names.has(name, names.GOLD), names.label_rank(name), -gold.likeness

    return min(filter(None, found), key=rank, default=None)


def gold_beside(reading: Reading) -> Gold | None:
    """A column of the ratings' own table that has one label for each item."""
    profile = reading.profile
    if profile.sheet.keys.get("export") in ("label-studio", "prodigy"):
        return None
    taken = {*reading.item, *(reading.sources or (c.name for c in reading.labels))}
    own = [
        c
        for c in profile.own
        if c.name not in taken and c.could_be_labels and not c.name.endswith("._key")
    ]
    # One expert's opinion is not gold, unless its name says so.
    own = [
        c
        for c in own
        if names.has(c.name, names.GOLD)
        or not names.has(c.name, names.PERSON - {"annot", "expert"})
    ]
    is_inside = any(map(profile.is_inner, reading.item)) or "stack" in profile.shape
    own = [
        c for c in own if reading.describes_item(c) and (is_inside or not profile.is_inner(c.name))
    ]
    return best_gold([as_gold(c, list(c.cells), reading.verdicts, reading.labels[0]) for c in own])
