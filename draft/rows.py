"""Readings in which each row is one rating."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..manifest.sections import EXPORT_DEFAULTS
from . import names
from .evidence import constancy
from .keys import key_parts, rated_texts, rating_keys, row_key
from .labels import MAX_TASKS, rating_columns
from .people import Person, people
from .profiles import MADE, Key, Profile
from .readings import Answers, Ask, Reading, described, each_row_an_item

MAX_PEOPLE_TRIED = 8
MAX_KEYS_TRIED = 12
MAX_CLASSES_IN_A_LIST = 30
MIN_RATINGS_EACH = 1.5


def _best_key(readings: list[Reading]) -> Reading:
    """Of keys that give as much agreement, an id comes before a text or a position."""

    def share_rated_once(reading: Reading) -> float:
        return float(np.mean(np.bincount(reading.label_items) == 1))

    # A key made of what raters wrote raises agreement, but leaves most items with one rating.
    fewest = min(map(share_rated_once, readings))
    readings = [reading for reading in readings if share_rated_once(reading) <= fewest + 0.3]
    best = max(reading.concord.best for reading in readings)

    def rank(reading: Reading) -> tuple[object, ...]:
        own = [reading.profile[name] for name in reading.item]
        n_ids = sum(names.is_id(column.name) and not column.is_text for column in own)
        has_gaps, n_texts = any(c.fill < 0.99 for c in own), sum(c.is_text for c in own)
        # A HITId or a row number holds only within one batch or file.
        is_local = any(re.fullmatch(r"HITId|Unnamed: 0|_row", name) for name in reading.item)
        return has_gaps, n_texts > 0, len(own), -n_ids, n_texts, is_local, -reading.n_items

    return min((r for r in readings if r.concord.best >= best - 0.03), key=rank)


def _refined(reading: Reading, answers: Answers) -> Reading:
    """Where each rater saw one version of an item, agreement jumps once the key has the version."""
    profile, best = reading.profile, reading
    for column in () if answers.item else profile.own:
        is_design = names.has(
            names.leaf(column.name), names.SYSTEM, frozenset({"version", "condition", "variant"})
        )
        if (
            is_design
            and column.name not in reading.label_columns
            and not reading.describes_item(column)
        ):
            finer = replace(reading, item=(*reading.item, column.name))
            is_repeated = profile.uniqueness(*finer.item) < 0.5
            if is_repeated and finer.concord.best > max(
                reading.concord.best + 0.1, best.concord.best + 0.03
            ):
                best = finer
    return best


def _with_all_texts(reading: Reading, answers: Answers) -> Reading:
    """A key of texts takes the others that were shown, which tell a few more items apart."""
    profile = reading.profile
    if answers.item or not any(profile[name].is_text for name in reading.item):
        return reading
    for text in profile.own:
        is_shown = text.is_text and text.fill > 0.9 and not names.has(text.name, names.REMARK)
        if is_shown and 0.95 < constancy(text.codes, reading.label_items) < 1:
            reading = replace(reading, item=(*reading.item, text.name))
    return reading


def _with_questions_spread(reading: Reading) -> Reading:
    """A column such as `aspect` in the key says which task a row's label answers."""
    if len(reading.item) < 2 or len(reading.labels) > 1 or not reading.rated:
        return reading
    for name in reading.item:
        column = reading.profile[name]
        is_asked = names.only(names.leaf(name), names.QUESTION, frozenset({"name", "type", "eval"}))
        if is_asked and len(column.values) <= MAX_TASKS and column.numbers is None:
            reading.rated["spread"] = {name: reading.labels[0].name}
            reading.items = reading.profile.key(*reading.item)
            reading.item = tuple(part for part in reading.item if part != name)
            break
    return reading


def _is_borne_out(reading: Reading, who: str) -> bool:
    """Whether a column that is not named for people behaves as they would."""
    profile, found = reading.profile, reading.concord
    is_named = names.is_person(who, names.MAYBE_PERSON)
    looks_like_people = is_named or names.looks_like_people(profile[who].values)
    # The smaller of two crossed ids is the people, unless only the other has a text.
    has_text = any(reading.describes_item(text) for text in rated_texts(profile, who))
    is_fewer = has_text or len(profile[who].values) <= profile.n_keys(*reading.item)
    label = reading.labels[0]
    if (
        len(label.vocabulary) > MAX_CLASSES_IN_A_LIST
        and label.numbers is None
        and names.label_rank(label.name) > 2
    ):
        return False
    if not looks_like_people and not (label.is_discrete and is_fewer):
        return False
    # Any table has a few items that come twice. Only a name can make those a second opinion.
    is_thin = reading.n_labels < MIN_RATINGS_EACH * reading.n_items
    if is_thin and not (looks_like_people or all(map(names.ends_as_a_person, profile[who].values))):
        return False
    if who in profile.file_key:
        # Files that agree on everything are copies.
        return found.is_above_chance and 0.15 < found.best < 0.995
    if who.endswith("._key"):
        return found.is_above_chance and found.best > 0.15
    # With no agreement, only a complete crossing of items and people is worth a question.
    return found.is_above_chance or profile.uniqueness(
        *reading.item, who
    ) == 1 > 2 * profile.uniqueness(*reading.item)


def _is_far_fetched(reading: Reading) -> bool:
    """Deep in nested records, many fields vary as labels do. A name must then say which is one."""
    profile, label = reading.profile, reading.labels[0]
    n_levels = sum(
        f"{label.name}.".startswith(f"{name}.") for name in profile.shape.get("explode", ())
    )
    is_tangled = any(map(profile.is_inner, reading.item)) and "explode" in profile.shape
    is_unnamed = names.label_rank(names.leaf(label.name)) > 2 and "export" not in profile.sheet.keys
    if is_tangled and (label.task_keys or not label.name.startswith(profile.shape["explode"][-1])):
        return True
    return is_unnamed and (n_levels > 1 or is_tangled) and (n_levels > 1 or len(reading.labels) > 1)


def _judged(reading: Reading, who: Person, answers: Answers) -> Reading | None:
    """The reading with its doubts, or None if too little speaks for it."""
    profile, name, label = reading.profile, who.column, reading.labels[0]
    if not who.is_named:
        if not _is_borne_out(reading, name):
            return None
        reading.is_said = names.label_rank(label.name) <= 2 or reading.concord.best > 0.3
        reading.doubts["annotator"] = (
            "if the numbered columns are slots that many people filled, add anonymous = true"
            if name.endswith("._key") and "stack" in profile.shape
            else f"only the pattern of the data says that {name} holds annotators"
        )
    if not reading.concord.is_above_chance and "export" not in profile.sheet.keys:
        is_only_choice = len(reading.labels) == 1 or names.label_rank(label.name) == 0
        if not answers.label and not (who.is_named and is_only_choice):
            labelled = [(c, {"label": (c.name,)}) for c in reading.labels]
            reading.is_strong = who.is_named
            reading.ask = Ask(
                f"If {name} holds annotators, they agree no more than they would by chance. "
                "How is the table to be read?",
                [
                    (f"{described(c)} is rated by {name}", own | {"annotator": (name,)})
                    for c, own in labelled
                ]
                + [each_row_an_item(label.name)],
            )
        if not answers.item:
            reading.doubts["item"] = "agreement is near zero, as it would be with a wrong item key"
    elif (who.needs_confirming or _is_far_fetched(reading)) and not answers.label:
        candidates = [
            (f"{described(c)}, by {name}", {"label": (c.name,), "annotator": (name,)})
            for c in reading.labels
        ]
        question = "Which columns hold the labels and the annotators?"
        reading.ask = Ask(question, [*candidates, each_row_an_item(label.name)])
    if not answers.item and profile.uniqueness(*reading.item, name) < 0.9:
        reading.doubts["item"] = "many annotators have several rows for one item"
    return _with_questions_spread(reading)


def _keys_for(profile: Profile, who: str, answers: Answers) -> list[Key]:
    if given := answers.columns("item", profile):
        return [given]
    tool = profile.sheet.keys.get("export")
    own = [(EXPORT_DEFAULTS[tool]["item"],)] if tool and "stack" not in profile.shape else []
    own = [key for key in own if key[0] in profile.columns]
    if tool == "label-studio" and "_data_hash" in profile.columns:
        # Other files know an item by the data's own id, and never by its task's number.
        fields = [c for c in profile.own if c.name != "id" and not profile.is_inner(c.name)]
        fields = [c for c in fields if c.fill == 1 and not (c.is_text or c.is_time or c.nested)]
        ids = [c.name for c in fields if profile.n_keys(c.name) == profile.n_keys("id")]
        ids.sort(key=lambda name: not names.is_id(name))
        own = [(name,) for name in ids[:1]] or own
    # Each project, and each batch, numbers its own items.
    is_one_project = tool == "prodigy" or (tool == "label-studio" and not profile.file_key)
    return own if own and is_one_project else rating_keys(profile, who, answers) or own


def long_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """Readings with a column that says who rated."""
    given = answers.columns("annotator", profile)
    if not answers.fit(profile) or answers.has_no_annotator or len(given or ()) > 1:
        return
    tried = [Person(given[0], is_named=True)] if given else list(people(profile))
    taken = (*(answers.columns("item", profile) or ()), *(answers.columns("label", profile) or ()))
    for who in [one for one in tried if one.column not in taken][:MAX_PEOPLE_TRIED]:
        found = [
            Reading(profile, key, labels, {"annotator": who.column})
            for key in _keys_for(profile, who.column, answers)[:MAX_KEYS_TRIED]
            if (labels := rating_columns(profile, key, who.column, answers))
        ]
        if not found:
            continue
        keyed = _with_all_texts(_refined(_best_key(found), answers), answers)
        if reading := _judged(keyed, who, answers):
            yield reading
            if not reading.doubts:
                return


def _is_anonymous_allowed(profile: Profile, answers: Answers) -> bool:
    return answers.fit(profile) and (not answers.annotator or answers.has_no_annotator)


def listed_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """A list of ratings for each item, with nobody named."""
    *outer, last = profile.shape["explode"]
    has_inner_text = any(profile.is_inner(text.name) for text in rated_texts(profile, None))
    is_by_system = names.looks_like_systems(profile[f"{last}._key"].values)
    if not _is_anonymous_allowed(profile, answers) or has_inner_text or is_by_system:
        return
    places = [
        f"{name}._key"
        for name in outer
        if last.startswith(f"{name}.") and last not in profile.sheet.columns
    ]
    key = answers.columns("item", profile) or (*row_key(profile.sheet.profile, Answers()), *places)
    labels = rating_columns(profile, key, None, answers)
    reading = Reading(profile, key, labels, {"anonymous": True})
    if labels and reading.concord.is_above_chance:
        main = labels[0]
        is_named = names.label_rank(main.name) < 4 or names.has(main.name, names.PERSON)
        is_scale = main.numbers is not None or len(main.vocabulary) <= MAX_CLASSES_IN_A_LIST
        reading.is_strong = is_named or main.name.startswith("column_")
        # A panel keeps to about one size. The sentences of a document do not.
        sizes = np.bincount(reading.label_items)
        is_panel = sizes.std() < 0.45 * sizes.mean() or names.has(
            main.name, names.PERSON, names.JUDGING
        )
        if is_scale and is_panel:
            yield reading


def repeated_readings(profile: Profile, answers: Answers) -> Iterator[Reading]:
    """An item on several rows that differ in nothing but their labels."""
    if not _is_anonymous_allowed(profile, answers):
        return
    given = answers.columns("item", profile)
    parts = [n for n in key_parts(profile, None, answers) if n not in MADE]
    parts = [name for name in parts if names.is_id(name) or profile[name].is_text]
    files = dict.fromkeys([(), profile.file_key])
    keys = [given] if given else [(*made, name) for name in parts[:3] for made in files]
    design = [
        c
        for c in profile.own
        if c.is_text
        or (
            c.uniqueness < 0.9
            and names.has(c.name, names.SYSTEM, names.SLICE, names.QUESTION, names.ID)
        )
        # Raters leave some remarks empty, and seldom write the same one.
        if not names.has(c.name, names.REMARK) or (c.fill > 0.99 and c.uniqueness < 0.6)
    ] + [profile[name] for name in profile.file_key]
    own_ids = (c for c in profile.own if c.uniqueness >= 0.9 and names.is_id(c.name))
    if not given and any(names.has(column.name, names.ITEM) for column in own_ids):
        return
    for key in (key for key in keys if profile.uniqueness(*key) < (0.95 if given else 0.6)):
        labels = rating_columns(profile, key, None, answers)
        reading = Reading(profile, key, labels, {"anonymous": True})
        is_one_item = given or all(map(reading.describes_item, design))
        if labels and is_one_item and reading.concord.is_above_chance and reading.concord.best < 1:
            if not given and not any(column.is_text for column in design):
                reading.doubts["item"] = "rows with one id are taken for ratings of one item"
            yield reading
            return
