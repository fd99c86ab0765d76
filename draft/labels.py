"""The columns that hold ratings, where each row is one."""

from . import names
from .bundles import answered_labels, with_bundles
from .columns import Column
from .evidence import concord, constancy
from .profiles import Key, Profile
from .readings import Answers

MAX_TASKS = 12
LABEL_STUDIO_FIELDS = {"ground_truth", "was_cancelled"}


def _is_where_answers_are(profile: Profile, name: str) -> bool:
    """An annotation tool keeps its answers in one place, and so does a list of ratings."""
    match profile.sheet.keys.get("export"):
        case "prodigy":
            return name == "accept"
        case "mturk":
            return name.startswith("Answer") and (profile.is_inner(name) or not profile.is_reshaped)
        case "label-studio":
            own = name.removeprefix("annotations.")
            is_copy = own == name and f"annotations.{name}" in profile.columns
            return not (is_copy or "." in own or own in LABEL_STUDIO_FIELDS)
        case _:
            return profile.is_inner(name) or not profile.is_reshaped


def _candidates(profile: Profile, item: Key, who: str | None) -> list[Column]:
    def may_be_label(column: Column) -> bool:
        name = column.name
        is_aside = names.is_by_product(name) or names.has(
            names.leaf(name), names.AVERAGE, names.PREDICTION
        )
        is_aside = is_aside or names.has(names.leaf(name), frozenset({"gold", "truth", "majority"}))
        if is_aside or names.is_id(name) or names.is_system(name) or name.endswith("._key"):
            return False
        # In a list of ratings, the list's own name may be `annotators`.
        is_list = name in profile.shape.get("explode", ()) and not names.looks_like_people(
            column.values
        )
        if name in (*item, who) or (names.is_person(name) and not is_list):
            return False
        return column.could_be_labels or (column.is_binary and column.fill > 0.95)

    own = [c for c in profile.own if _is_where_answers_are(profile, c.name) and may_be_label(c)]
    if who and len(profile[who].values) > 1 and profile[who].uniqueness < 0.6:
        # What is constant for each annotator is an attribute of theirs.
        people = profile[who].codes
        own = [c for c in own if len(c.values) == 1 or constancy(c.codes, people) < 0.97]
    return [column for column in with_bundles(own) if len(column.values) > 1]


def rating_columns(profile: Profile, item: Key, who: str | None, answers: Answers) -> list[Column]:
    """The labels, the main one first. They vary within an item, which gold and slices do not."""
    candidates, items = _candidates(profile, item, who), profile.key(*item)
    if answers.label:
        return answered_labels(candidates, profile, answers)
    tool = profile.sheet.keys.get("export")

    def is_surely_an_answer(name: str) -> bool:
        return tool in ("mturk", "prodigy") or (
            "explode" in profile.shape and profile.is_inner(name)
        )

    constancies = {column: constancy(column.codes, items) for column in candidates}
    # Beside a column that plainly varies, one that varies on an item or two is gold with a flaw.
    most = 0.98 if min(constancies.values(), default=1) < 0.95 else 0.999
    varying = [column for column in candidates if constancies[column] < most]
    if tool == "label-studio":
        varying = [c for c in candidates if c in varying or is_surely_an_answer(c.name)]
    if not varying:
        # Annotators may agree on everything, and then only a name can tell.
        varying = [
            c
            for c in candidates
            if is_surely_an_answer(c.name) or names.label_rank(c.name) <= 2
            if not names.has(c.name, names.GOLD)
        ]
    agreed = (
        varying
        if tool == "label-studio"
        else [c for c in varying if concord(items, c).is_above_chance]
    )
    if not (own := agreed or varying):
        return []
    # A file's name often says what was rated in it, whether or not the raters agreed.
    titled = [
        c for c in varying if set(names.words(c.name)) <= set(names.words(profile.sheet.name))
    ]
    own = [*titled, *(column for column in own if column not in titled)]
    fullest = max(column.fill for column in own)
    main = min(
        (column for column in own if column.fill >= 0.6 * fullest),
        key=lambda c: (
            names.has(c.name, names.SYSTEM),
            names.label_rank(c.name) > 1,
            c not in titled,
            c.name.count("."),
            names.label_rank(c.name) > 2,
        ),
    )
    # A column with gaps may apply only under another, which a draft cannot know.
    others = [c for c in own if c is not main and c.fill >= 0.95 * fullest]
    return [main, *(c for c in others if not names.is_recoded(c.name, main.name))][:MAX_TASKS]
