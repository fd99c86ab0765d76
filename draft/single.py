"""Readings with one label for each item."""

from collections.abc import Iterator

from ..text import first_few
from . import names
from .bundles import answered_labels, with_bundles
from .columns import Column
from .evidence import constancy, determines, is_recoding
from .keys import row_key
from .labels import MAX_TASKS
from .profiles import Key, Profile
from .readings import NOBODY, Answers, Ask, Reading, described
from .tasks import ORDERED

MAX_CANDIDATES = 8
MAX_PLAIN_COLUMNS = 7
MAX_CLASS_FILES = 6
MIN_MATRIX_COLUMNS = 5


def _runs_beside_texts(profile: Profile, column: Column) -> bool:
    """A list with an element for each passage of an item labels those, and not the item."""
    lengths = [len(own) for own in column.lists] if column.nested is list else []
    for other in profile.own if len(set(lengths)) > 1 else ():
        if other is not column and other.nested is list and lengths == [*map(len, other.lists)]:
            return not other.could_be_labels
    return False


def _may_be_label(profile: Profile, column: Column) -> bool:
    name, rank = column.name, names.label_rank(column.name)
    own = names.leaf(name)
    if name.endswith("._key") or name.startswith(("_", "Unnamed: ")):
        return False
    if names.has(own, names.PREDICTION, names.SYSTEM) or names.is_by_product(name):
        return False
    if names.is_person(name, names.PERSON | names.MAYBE_PERSON) or "by" in names.words(own)[-1:]:
        return False
    if rank > 1 and names.is_id(name) and not names.has(own, names.SUBJECT, names.KIND):
        return False
    is_numbering = name.startswith("column_") and not column.is_discrete
    is_numbering = is_numbering or (names.words(own)[-1:] == ("no",) and len(column.values) > 10)
    if column.is_whole and is_numbering:
        return False
    if rank > 2 and (names.is_id(name) or names.has(own, names.SLICE, names.BACKGROUND)):
        return False
    # A column of true and false that is called `gold` marks test questions.
    is_flag = names.only(own, frozenset({"is", "gold", "golden"})) and "false" in column.values
    is_fit = column.could_be_labels or (column.is_binary and column.fill > 0.95)
    return is_fit and not is_flag and not _runs_beside_texts(profile, column)


def _candidates(profile: Profile, key: Key) -> list[Column]:
    """The likeliest first. Of two that say the same, the one in words is the easier to read."""
    own = [c for c in profile.own if c.name not in key and _may_be_label(profile, c)]
    full = [column for column in own if column.fill > 0.5]
    if not any(names.label_rank(column.name) <= 2 for column in full):
        full += [c for c in own if c not in full and names.label_rank(c.name) <= 1]
    found: list[Column] = []
    for column in sorted(
        with_bundles(full), key=lambda c: (names.label_rank(c.name), c.numbers is not None)
    ):
        if len(column.values) > 1 and not any(is_recoding(column, kept) for kept in found[:10]):
            found.append(column)
    return found


def _tied(candidates: list[Column]) -> list[Column]:
    """The candidates that the names cannot tell apart."""
    best = names.label_rank(candidates[0].name)
    if best <= 2:
        named = [column for column in candidates if names.label_rank(column.name) == best]
        # One familiar word does not single out a column from a run of others on its scale.
        alike = [c for c in candidates if c.vocabulary == named[0].vocabulary and c not in named]
        is_one_of_many = best == 2 and len(alike) >= MIN_MATRIX_COLUMNS
        return [*named, *alike] if is_one_of_many and not named[0].is_binary else named
    return [c for c in candidates if c.is_discrete or not c.is_whole] or candidates


def _chosen(tied: list[Column], title: str) -> list[Column]:
    """The tasks, the main one first; or nothing, if the data cannot decide."""

    def is_in_title(column: Column) -> bool:
        own = "".join(word for word in names.words(names.leaf(column.name)) if word != "is")
        return len(own) > 3 and own in "".join(names.words(title))

    if names.label_rank(tied[0].name) <= 1 or len(tied) == 1:
        return tied
    if len(named := list(filter(is_in_title, tied))) == 1:
        return named
    # Each is named for what people judge, as emotion and sentiment are, so each is a task.
    if all(names.has(names.leaf(c.name), names.SUBJECT, ORDERED) for c in tied):
        return tied[:MAX_TASKS]
    verdicts = [c for c in tied if len(c.values) <= 3 and len(names.VERDICTS & {*c.values}) == 2]
    is_nameless = all(column.name.startswith("column_") for column in tied)
    if (
        is_nameless
        and len(verdicts) == 1
        and all(c.numbers is None for c in tied if c not in verdicts)
    ):
        return verdicts
    # Coarse and fine classes are one scheme.
    coarse, *finer = sorted(tied, key=lambda column: len(column.values))
    is_scheme = len(tied) <= 3 and all(c.is_discrete and determines(c, coarse) for c in finer)
    return [coarse, *finer] if is_scheme and is_nameless else []


def _file_of_class(profile: Profile) -> str | None:
    """Where texts have no label, and their files or folders are named as classes are."""
    for made in profile.file_key if profile.has_text else ():
        files = profile[made].values
        if len(files) <= MAX_CLASS_FILES and all(names.has(file, names.CLASS) for file in files):
            return made
    return None


def _is_matrix(profile: Profile, candidates: list[Column]) -> bool:
    """Many like columns and nothing that describes a row, which may then be a person."""
    is_alike = len({column.numbers is None for column in candidates}) == 1
    is_many = len(candidates) >= max(MIN_MATRIX_COLUMNS, len(profile.own) - 1)
    is_about_items = profile.has_text or any(names.has(c.name, names.SUBJECT) for c in candidates)
    return is_alike and is_many and not is_about_items and names.label_rank(candidates[0].name) > 1


def _which_column(profile: Profile, candidates: list[Column]) -> Ask:
    listed: list[tuple[str, dict[str, Key]]] = [
        (described(column), {"label": (column.name,)}) for column in candidates
    ]
    if _is_matrix(profile, candidates):
        columns = tuple(column.name for column in candidates)
        listed[:0] = [
            ("all of them, with a person on each row", {"annotator": ("_row",)}),
            ("all of them, with a person in each column", {"annotator": columns}),
        ]
    files = first_few(list(profile.sheet.files), 2)
    return Ask(f"Which column of {files} holds the labels?", listed[:MAX_CANDIDATES])


def _are_rows_repeated(profile: Profile, candidates: list[Column]) -> bool:
    """Whether each text has several rows with different labels, and no column says why."""
    texts = [column.name for column in profile.own if column.is_text]
    if not texts or profile.uniqueness(*texts, *profile.file_key) > 0.4:
        return False
    design = (c for c in profile.own if names.has(c.name, names.SYSTEM, names.QUESTION, names.KIND))
    if any(profile.uniqueness(*texts, column.name) > 0.8 for column in design):
        return False
    given = [column for column in candidates[:3] if column.is_discrete]
    return any(constancy(column.codes, profile.key(*texts)) < 0.8 for column in given)


def _which_rows(profile: Profile, candidates: list[Column]) -> Ask:
    texts = tuple(column.name for column in profile.own if column.is_text)
    varying = next(c for c in candidates if constancy(c.codes, profile.key(*texts)) < 0.8)
    as_ratings = {"item": texts, "label": (varying.name,), "annotator": (NOBODY,)}
    return Ask(
        "Each text is on several rows, with different labels. What is a row?",
        [
            (f"one rating of its text, in {described(varying)}", as_ratings),
            (
                f"an item, labelled in {described(candidates[0])}",
                {"item": ("_row",), "label": (candidates[0].name,)},
            ),
        ],
    )


def _judged(profile: Profile, key: Key, candidates: list[Column], title: str) -> Reading:
    rank, tied = names.label_rank(candidates[0].name), _tied(candidates)
    chosen = [] if _is_matrix(profile, candidates) else _chosen(tied, title)
    main = (chosen or tied)[0]
    # A column whose name says nothing is the label only if little else could be.
    is_nameless = not profile.sheet.has_names or main.name.rpartition(".")[2].isdecimal()
    is_all_there_is = len(profile.own) <= MAX_PLAIN_COLUMNS and (
        main.is_discrete or profile.has_text
    )
    is_settled = bool(chosen) and (rank <= 2 or len(tied) > 1 or is_nameless or is_all_there_is)
    reading = Reading(profile, key, chosen or [main])
    is_scored = names.has(main.name, names.SUBJECT) and names.has(main.name, names.ANSWER)
    is_said = rank <= 1 or (rank == 2 and is_settled and (main.is_discrete or is_scored))
    # With no header, only the file's name can say that it holds labels.
    if not profile.sheet.has_names:
        is_said = names.has(
            profile.sheet.name, names.LABEL, names.GOLD, names.ANSWER, frozenset({"human", "y"})
        )
    reading.is_strong = is_said or (profile.has_text and (is_settled or is_nameless or rank == 2))
    reading.is_said = is_said
    # A few words that recur, or 0 and 1, beside nothing but ids can only be classes.
    is_few = main.is_binary or (main.numbers is None and len(main.values) <= MAX_CANDIDATES)
    is_lone = len(candidates) == 1 and is_few
    others = [column.name for column in candidates if column is not main]
    if not (is_settled and (reading.is_strong or is_lone)):
        reading.ask = _which_column(profile, [*tied, *(c for c in candidates if c not in tied)])
    elif _are_rows_repeated(profile, candidates):
        reading.ask = _which_rows(profile, candidates)
    elif others and (rank > 1 or len(tied) > 1):
        doubt = f"{main.name} is taken for the main label, not {first_few(others, 3)}"
        reading.doubts["label"] = doubt
    return reading


def gold_readings(profile: Profile, answers: Answers, title: str) -> Iterator[Reading]:
    """`title` is what the release calls itself, which often names its task."""
    if not answers.fit(profile) or (answers.annotator and not answers.has_no_annotator):
        return
    key = row_key(profile, answers)
    candidates = _candidates(profile, key)
    is_named = any(names.label_rank(column.name) <= 2 for column in candidates)
    if answers.label:
        if labels := answered_labels(candidates, profile, answers):
            yield Reading(profile, key, labels)
    elif not is_named and (made := _file_of_class(profile)):
        yield Reading(profile, key, [profile[made]])
    elif candidates:
        yield _judged(profile, key, candidates, title)
