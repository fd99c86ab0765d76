"""Readings with a row for each respondent and a column for each item, as survey tools export."""

from collections import Counter
from collections.abc import Iterator

from . import names
from .columns import Column
from .evidence import concord
from .profiles import Profile
from .readings import Answers, Reading
from .reshapes import series, shaped, stack_of

MIN_ITEMS = 5
MAX_STEPS = 101
RESPONDENT = names.MAYBE_PERSON | {"response", "name"}


def _respondents(profile: Profile) -> list[Column]:
    """The columns that say whose row it is, the likeliest first."""
    own = [column for column in profile.own if column.fill > 0.9 and len(column.values) > 1]
    named = [
        c for words in (names.PERSON, RESPONDENT) for c in own if names.is_person(c.name, words)
    ]
    unnamed = [
        c for c in own if c.uniqueness > 0.9 and (c.name == "_key" or not names.is_id(c.name))
    ]
    return named + [column for column in unnamed if names.looks_like_people(column.values)]


def _item_columns(profile: Profile, *, is_told: bool) -> list[Column]:
    """The columns that draw on the commonest scale. With few rows, each shows little of it."""
    aside = names.BY_PRODUCT - {"n", "num", "number"}
    own = [c for c in profile.own if c.name in profile.sheet.columns and c.name != "_key"]
    # Where each row shows its own texts, a column is a place on the form and not an item.
    if any(len(run) >= MIN_ITEMS for run in series([c for c in own if c.is_text]).values()):
        return []
    own = [
        c
        for c in own
        if not (names.is_person(c.name) or (len(c.name) < 30 and names.has(c.name, aside)))
    ]
    if is_told and all(column.numbers is not None for column in own):
        return [column for column in own if not names.is_id(column.name)]
    counts = Counter(value for c in own if len(c.values) <= MAX_STEPS for value in c.values)
    scale = {value for value, n in counts.items() if n >= max(3, len(own) / 25)}
    found = [c for c in own if len(scale.intersection(c.values)) > 0.7 * len(c.values)]
    # A question of consent gets one answer from everyone.
    found = [c for c in found if len(c.values) > 1 or c.fill < 1 or profile.n_rows < 20]
    numbered = max(
        series([c for c in own if c.is_whole and c.is_discrete]).values(), key=len, default={}
    )
    found = max(found, list(numbered.values()), key=len)
    return found if len(found) >= max(MIN_ITEMS, len(own) / 3) else []


def _stacked(profile: Profile, items: list[Column], name: str) -> Profile | None:
    patterns = {pattern: own for pattern, own in series(items).items() if len(own) == len(items)}
    (columns,) = stack_of(profile, patterns).values() if patterns else [[c.name for c in items]]
    if len(items) == len(profile.own) - 1 and "_key" in profile.columns and not profile.find("*"):
        columns = "*"
    return shaped(profile, stack={name: columns})


def survey_readings(base: Profile, answers: Answers) -> Iterator[Reading]:
    given = answers.columns("annotator", base) or ()
    named, is_form = _respondents(base), any(column.is_time for column in base.own)
    # An object of objects may be keyed by annotator first, whatever its keys look like.
    unnamed = "_key" if "_key" in base.columns else "_row" if is_form else None
    who = given[0] if len(given) == 1 else named[0].name if named else unnamed
    name = next(name for name in ("label", "answer", "label_") if not base.find(name))
    if not who or len(given) != len(answers.annotator) or answers.label not in ((), (name,)):
        return
    items = [column for column in _item_columns(base, is_told=bool(given)) if column.name != who]
    if len(items) < (2 if given else MIN_ITEMS) or not (profile := _stacked(base, items, name)):
        return
    reading = Reading(profile, (f"{name}._column",), [profile[name]], {"annotator": who})
    others = [
        c for c in base.own if c not in (*named, *items) and c.name != who and c.uniqueness > 0.9
    ]
    is_row_an_item = not is_form and any(c.is_text or names.has(c.name, names.ITEM) for c in others)
    # With no column of people, the answers must agree down the columns more than along the rows.
    by_row = 0 if named else concord(profile.key("_row"), profile[name]).best
    is_agreed = reading.concord.is_above_chance and reading.concord.best > by_row
    is_likely = is_agreed and profile.uniqueness(*reading.item, who) > 0.8 and not is_row_an_item
    # With a row for each named person and numbered questions, nothing else is left.
    is_once_each = bool(named) and names.is_person(who) and base[who].uniqueness == 1
    is_plain = is_once_each and isinstance(profile.shape["stack"][name], str) and not is_row_an_item
    if given or is_plain or (is_likely and (who != "_key" or named or len(items) > base.n_rows)):
        if not given and not named:
            reading.doubts["annotator"] = "each row is taken to be one person's answers"
        yield reading
