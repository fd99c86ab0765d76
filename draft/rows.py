"""Readings in which each row is one rating."""

from collections.abc import Iterator
from itertools import combinations

from ..manifest.sections import EXPORT_DEFAULTS
from . import names
from .columns import Column
from .evidence import concord, constancy
from .keys import row_key
from .profiles import Key, Profile
from .readings import Answers, Ask, Reading, answered_labels, described, with_bundles

MAX_PARTS = 9
MAX_TASKS = 12
NOT_PEOPLE = (
    names.SYSTEM,
    names.SLICE,
    names.QUESTION,
    names.KIND,
    names.BY_PRODUCT,
    names.VERSION,
)
TOOL_FIELDS = {"ground_truth", "was_cancelled", "answer", "_rejected", "_view_id", "_session_name"}


def _people(profile: Profile) -> Iterator[tuple[str, bool]]:
    """The columns that might say who rated, each with whether its name says so."""
    own = [c for c in profile.own if not (c.is_text or c.is_time or c.nested) and c.fill > 0.5]
    tool = profile.sheet.keys.get("export")
    if tool and (name := profile.find(EXPORT_DEFAULTS[tool].get("annotator", "annotator"))):
        yield name, True
        return
    own = [c for c in own if len(c.values) > 1 and not c.separator]
    # The rating's own author comes before the author of what is rated.
    named = sorted(
        (c for c in own if names.is_person(c.name)), key=lambda c: not profile.is_inner(c.name)
    )
    named = [c for c in named if not c.name.endswith("._key") or not c.is_whole]
    yield from ((c.name, True) for c in named[:2])
    for column in own:
        is_inside = profile.is_inner(column.name)
        if column in named or column.uniqueness > 0.6:
            continue
        if column.name.endswith("._key"):
            is_object = "explode" in profile.shape and column.values[:2] != ["1", "2"]
            if is_object or ("stack" in profile.shape and not named):
                yield (
                    column.name,
                    names.looks_like_people(column.values) or names.has(column.name, names.PERSON),
                )
        elif names.is_person(column.name, names.MAYBE_PERSON):
            yield column.name, is_inside or names.has(column.name, names.ID)
        elif (
            not names.has(names.leaf(column.name), *NOT_PEOPLE)
            and names.label_rank(column.name) > 2
        ):
            is_plain_table = len(own) <= 4 and not names.has(column.name, names.ITEM)
            if is_plain_table or (
                names.looks_like_people(column.values) and not names.has(column.name, names.ITEM)
            ):
                yield column.name, False
    for name in profile.file_key:
        files = profile[name].values
        differing = set.union(*(set(names.words(f)) for f in files)) - set.intersection(
            *(set(names.words(f)) for f in files)
        )
        is_named = all(names.has(file, names.PERSON, names.MAYBE_PERSON) for file in files)
        is_versioned = any(
            names.has(file, names.VERSION - {"raw", "final"}, names.SYSTEM) for file in files
        )
        if is_named or not (
            is_versioned or any(names.has(word, *NOT_PEOPLE, names.GOLD) for word in differing)
        ):
            yield name, is_named


def _contents(profile: Profile, who: str | None) -> list[Column]:
    """The texts that were rated. They recur, unlike a rater's remarks."""
    return [
        c
        for c in profile.own
        if c.is_text
        and c.fill > 0.9
        and not names.has(names.leaf(c.name), names.REMARK)
        and (
            c.uniqueness < 0.8
            or not names.has(c.name, names.PERSON, frozenset({"comment", "answer"}))
        )
        and not (
            who
            and constancy(c.codes, profile[who].codes) > 0.98
            and len(c.values) <= len(profile[who].values)
        )
    ]


def _parts(profile: Profile, who: str | None, answers: Answers) -> list[str]:
    """The columns that might be part of the item's key, likeliest first."""
    labels = answers.columns("label", profile) or ()
    own = [
        c
        for c in profile.own
        if c.name not in (who, *labels)
        and len(c.values) > 1
        and c.fill > 0.8
        and c.uniqueness < 0.9
        and not (c.is_time or names.is_person(c.name) or names.has(names.leaf(c.name), names.TIME))
        and (
            c.is_text
            or names.is_id(c.name)
            or names.label_rank(c.name) > 2
            or c.name.endswith("._key")
        )
        and (c.numbers is None or c.is_whole or names.is_id(c.name))
    ]
    own.sort(key=lambda c: (not names.is_id(c.name), not c.is_text, -len(c.values)))
    design = [
        c
        for c in own[MAX_PARTS:]
        if names.has(c.name, names.SYSTEM, names.QUESTION) or c.name.endswith("._key")
    ]
    places = [name for name in profile.file_key if name != who]
    is_by_position = bool(profile.shape.keys() & {"stack", "explode"}) or who in profile.file_key
    return [
        *(c.name for c in own[:MAX_PARTS] + design[:3]),
        *places,
        *(["_row"] if is_by_position else []),
    ]


def _item_keys(profile: Profile, who: str, answers: Answers) -> list[Key]:
    """The shortest keys that each annotator rated once, and on which the rated texts depend."""
    parts, contents = _parts(profile, who, answers), _contents(profile, who)
    texts = tuple(c.name for c in contents if c.uniqueness < 0.9)

    def fits(key: Key, least: float) -> bool:
        return (
            profile.uniqueness(*key, who) >= least
            and profile.uniqueness(*key) < 0.97
            and all(constancy(c.codes, profile.key(*key)) >= 0.9 for c in contents)
        )

    found: list[Key] = []
    # A longer key must do far better, or any column could be added to hide repeats.
    for size, least in ((1, 0.9), (2, 0.97), (3, 0.97), (1, 0.7)):
        if not found or size == 2:
            keys = (key for key in combinations(parts, size) if not any(k[0] in key for k in found))
            found += (
                [key for key in keys if fits(key, least)]
                if not found or "stack" in profile.shape
                else []
            )
        if size == 1 and not found and len(texts) > 2 and fits(texts, least):
            found = [texts]
    return found


def _label_candidates(profile: Profile, item: Key, who: str | None) -> list[Column]:
    """Columns that vary within an annotator, as labels do and their attributes do not."""
    tool = profile.sheet.keys.get("export")
    is_reshaped = bool(profile.shape.keys() & {"stack", "explode"})
    own = [
        c
        for c in profile.own
        if c.name not in (*item, who)
        and not c.name.endswith("._key")
        and (c.could_be_labels or (c.is_binary and c.fill > 0.95))
        and not names.is_id(c.name)
        and not names.is_person(c.name)
        and not names.has(names.leaf(c.name), names.BY_PRODUCT, names.AVERAGE, names.PREDICTION)
        and not (tool and names.leaf(c.name) in TOOL_FIELDS)
        and (profile.is_inner(c.name) or not is_reshaped or tool == "label-studio")
        and (tool != "mturk" or c.name.startswith("Answer."))
        and (tool != "prodigy" or c.name == "accept")
        and not (tool == "label-studio" and f"annotations.{c.name}" in profile.columns)
        and not (tool == "label-studio" and c.name.count(".") > c.name.startswith("annotations."))
    ]
    if who and len(profile[who].values) > 1 and profile[who].uniqueness < 0.6:
        own = [
            c
            for c in own
            if c.is_binary and len(c.values) == 1 or constancy(c.codes, profile[who].codes) < 0.97
        ]
    return [c for c in with_bundles(own) if len(c.values) > 1]


def _tasks(profile: Profile, item: Key, who: str | None, answers: Answers) -> list[Column]:
    """The labels, the main one first. They vary within an item, which gold and slices do not."""
    candidates, items = _label_candidates(profile, item, who), profile.key(*item)
    if answers.label:
        return answered_labels(candidates, profile, answers)
    varying = [c for c in candidates if constancy(c.codes, items) < 0.995]
    is_answer = "explode" in profile.shape or profile.sheet.keys.get("export") in (
        "mturk",
        "prodigy",
    )
    if not varying:
        varying = [
            c
            for c in candidates
            if names.label_rank(c.name) <= 2
            or (is_answer and (profile.is_inner(c.name) or "explode" not in profile.shape))
        ]
        varying = [c for c in varying if not names.has(c.name, names.GOLD)]
    agreed = [c for c in varying if concord(items, c).is_above_chance]
    fullest = max((c.fill for c in agreed or varying), default=0)
    ranked = sorted(
        (c for c in agreed or varying if c.fill >= 0.6 * fullest),
        key=lambda c: (
            names.has(c.name, names.SYSTEM),
            min(names.label_rank(c.name), 2)
            if names.label_rank(c.name) < 1
            else 2
            + (names.label_rank(c.name) > 2 and any(names.label_rank(o.name) < 2 for o in varying)),
        ),
    )
    tool = profile.sheet.keys.get("export")
    others = [
        c
        for c in varying
        if c not in ranked[:1]
        and (c in agreed or tool == "label-studio")
        and c.fill >= 0.95 * fullest
    ]
    return (ranked[:1] + (others if agreed or tool else ranked[1:]))[:MAX_TASKS]


def _best_key(readings: list[Reading]) -> Reading:
    """Of keys that give as much agreement, an id comes before a text or a position."""
    best = max(reading.concord.best for reading in readings)

    def rank(reading: Reading) -> tuple[object, ...]:
        own = [reading.profile[name] for name in reading.item]
        return (
            min(c.fill for c in own) < 0.99,
            len(own),
            -sum(names.is_id(c.name) and not c.is_text for c in own),
            sum(c.is_text for c in own),
            "HITId" in reading.item,
            -reading.n_items,
        )

    return min((r for r in readings if r.concord.best >= best - 0.03), key=rank)


def _with_questions_spread(reading: Reading) -> Reading:
    """A column such as `aspect` in the key says which task a row's label answers."""
    profile = reading.profile
    for name in reading.item if len(reading.item) > 1 and len(reading.labels) == 1 else ():
        column = profile[name]
        is_asked = names.only(names.leaf(name), names.QUESTION, frozenset({"name", "type", "eval"}))
        if (
            is_asked
            and len(column.values) <= MAX_TASKS
            and column.numbers is None
            and reading.rated
        ):
            reading.rated["spread"] = {name: reading.labels[0].name}
            reading.items = profile.key(*reading.item)
            reading.item = tuple(part for part in reading.item if part != name)
    return reading


def _judged(reading: Reading, is_named: bool, answers: Answers) -> Reading | None:
    """The reading with its doubts, or None if nothing speaks for it."""
    who = (reading.rated or {}).get("annotator", "")
    is_agreed, label = reading.concord.is_above_chance, reading.labels[0]
    is_told = bool(answers.annotator and answers.label) or "export" in reading.profile.sheet.keys
    if not is_named:
        is_copy = who in reading.profile.file_key and reading.concord.best > 0.995
        least = 0.15 if who.endswith("._key") or who in reading.profile.file_key else 0.03
        if not is_agreed or is_copy or reading.concord.best < least:
            return None
        reading.doubts["annotator"] = f"only the pattern of the data says that {who} holds people"
    elif not is_agreed and not is_told:
        has_id = all(map(names.is_id, reading.item)) or bool(answers.item)
        if not (has_id and len(reading.labels) == 1):
            reading.ask = Ask(
                f"The annotators in {who} agree no more than chance would have them, so the "
                "reading may be wrong. Which column holds their labels?",
                [(described(c), {"label": (c.name,), "annotator": (who,)}) for c in reading.labels],
            )
        reading.doubts["item"] = f"agreement on {label.name} is near zero with this key"
    if not answers.item and reading.profile.uniqueness(*reading.item, who) < 0.9:
        reading.doubts["item"] = "many annotators have several rows with one key"
    return _with_questions_spread(reading)


def long_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """Readings with a column that says who rated."""
    given, item = answers.columns("annotator", profile), answers.columns("item", profile)
    if given is None or item is None or len(given) > 1 or answers.has_no_annotator:
        return
    tool = profile.sheet.keys.get("export", "")
    for who, is_named in [(given[0], True)] if given else list(_people(profile))[:8]:
        if (
            given
            and who not in profile.file_key
            and profile[who].could_be_labels
            and who in (answers.columns("label", profile) or ())
        ):
            continue
        own = (EXPORT_DEFAULTS[tool]["item"],) if tool and "stack" not in profile.shape else ()
        keys = (
            [item]
            if item
            else [own]
            if own and tool != "mturk"
            else _item_keys(profile, who, answers)
        )
        keys = [
            key for key in keys or [own] if key and all(name in profile.columns for name in key)
        ]
        found = [
            Reading(profile, key, labels, {"annotator": who})
            for key in keys[:12]
            if (labels := _tasks(profile, key, who, answers))
        ]
        if found and (reading := _judged(_best_key(found), is_named, answers)):
            yield reading


def anonymous_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """An item on several rows that differ in nothing but their labels."""
    item = answers.columns("item", profile)
    if item is None or (answers.annotator and not answers.has_no_annotator):
        return
    if "explode" in profile.shape:
        if any(c.is_text and profile.is_inner(c.name) for c in _contents(profile, None)):
            return
        parent = row_key(profile.sheet.profile, Answers())
        inner = [
            f"{name}._key"
            for name in profile.shape["explode"]
            if any(
                other.startswith(f"{name}.") and other not in profile.sheet.columns
                for other in profile.shape["explode"]
            )
        ]
        keys = [item or (*parent, *inner)]
    else:
        parts = [n for n in _parts(profile, None, answers) if names.is_id(n) or profile[n].is_text]
        keys = (
            [item]
            if item
            else [
                (*files, name)
                for name in parts[:3]
                for files in dict.fromkeys([(), profile.file_key])
            ]
        )
        keys = [key for key in keys if profile.uniqueness(*key) < (0.95 if item else 0.6)]
    for key in keys:
        labels = _tasks(profile, key, None, answers)
        reading = Reading(profile, key, labels, {"anonymous": True})
        varying = [
            c
            for c in [*profile.own, *(profile[name] for name in profile.file_key)]
            if (
                c.is_text
                or c.name in profile.file_key
                or names.has(c.name, *NOT_PEOPLE[:3], names.ID)
            )
            and not (profile.is_inner(c.name) or names.has(c.name, names.REMARK))
            and (c.is_text or c.uniqueness < 0.9)
            and not reading.describes_item(c)
        ]
        if labels and (item or not varying) and reading.concord.is_above_chance:
            is_list = "explode" in profile.shape
            if is_list or reading.concord.best < 0.999:
                reading.is_strong = (
                    not is_list
                    or names.label_rank(labels[0].name) < 4
                    or names.has(labels[0].name, names.PERSON, frozenset({"column"}))
                )
                yield reading
                return


def survey_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """A row for each respondent, and a column for each item."""
    ((name, _),) = profile.shape["stack"].items()
    base, given = profile.sheet.profile, answers.columns("annotator", profile)
    if given is None or len(given) > 1 or answers.label and answers.label != (name,):
        return
    own = [c for c in base.own if c.name in profile.columns and c.fill > 0.9]
    people = [
        c.name
        for vocabulary in (names.PERSON, names.MAYBE_PERSON | {"response", "name"})
        for c in own
        if len(c.values) > 1 and names.is_person(c.name, vocabulary)
    ] + [
        c.name
        for c in own
        if c.uniqueness > 0.9 and names.looks_like_people(c.values) and not names.is_id(c.name)
    ]
    is_form = any(c.is_time for c in own)
    describes_items = any(
        c.uniqueness > 0.9 and (c.is_text or names.has(c.name, names.ITEM))
        for c in own
        if c.name not in people
    )
    who = (given or people or ["_row"])[0]
    reading = Reading(profile, (f"{name}._column",), [profile[name]], {"annotator": who})
    by_row = concord(profile.key("_row"), profile[name]).best
    is_clear = reading.concord.is_above_chance and reading.concord.best > by_row
    is_once = profile.uniqueness(*reading.item, who) > 0.8
    if given or (
        is_once
        and (not describes_items or is_form)
        and (people or is_form)
        and (is_clear or reading.concord.is_above_chance and people)
    ):
        if not given and not people:
            reading.doubts["annotator"] = "each row is taken to be one person's answers"
        yield reading
