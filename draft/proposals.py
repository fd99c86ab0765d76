"""The reading that explains the most of one sheet."""

from collections.abc import Iterator

from . import names
from .gold import gold_beside
from .objections import objection
from .profiles import Profile, Sheet
from .readings import Answers, Reading
from .reshapes import explosions, shaped, stacks
from .rows import listed_readings, long_readings, repeated_readings
from .single import gold_readings
from .surveys import survey_readings
from .votes import count_readings
from .wide import wide_readings

MIN_ITEMS = 3


def _rated(base: Profile, exploded: list[Profile], answers: Answers) -> Iterator[Reading]:
    plain = list(long_readings(base, answers))
    yield from plain
    sure = [r.labels[0].name for r in plain if r.concord.is_above_chance and not r.doubts]
    for profile in (*exploded, *stacks(base)):
        # Where the rows are plainly ratings, only their own labels are worth taking apart.
        if all(name not in profile.columns or profile.is_inner(name) for name in sure):
            found = list(long_readings(profile, answers))
            yield from found or (listed_readings(profile, answers) if profile in exploded else ())
    if not sure:
        counts = list(count_readings(base, answers))
        counted = {name for reading in counts for name in reading.sources}
        yield from counts
        yield from (r for r in wide_readings(base, answers) if counted.isdisjoint(r.sources))
        yield from repeated_readings(base, answers)
        yield from survey_readings(base, answers)


def _has_named_people(reading: Reading) -> bool:
    return names.is_person((reading.rated or {}).get("annotator", ""), names.MAYBE_PERSON)


def _merit(reading: Reading) -> tuple[object, ...]:
    keys = reading.rated or {}
    # Stacked slots and a column for each annotator are one shape, so the tasks decide.
    is_slots = "stack" in reading.profile.shape and keys.get("annotator", "").endswith("._key")
    is_sure = _has_named_people(reading) or "annotator" not in reading.doubts
    has_ids = "annotator" in keys and not is_slots and is_sure
    n_labels = reading.n_labels * (reading.n_questions if is_slots else 1)
    return (
        not reading.ask,
        reading.concord.is_above_chance,
        has_ids,
        round(n_labels / reading.profile.sheet.n_rows, 1),
        reading.has_annotators,
        not is_slots,
        -names.label_rank(reading.labels[0].name),
        round(reading.concord.best, 2),
    )


def _gold(base: Profile, exploded: list[Profile], answers: Answers, title: str) -> Reading | None:
    """Nested records are the items only where they have text, and the rows around them no label."""
    found = list(gold_readings(base, answers, title))
    for profile in exploded:
        if any(column.is_text and profile.is_inner(column.name) for column in profile.own):
            inner = gold_readings(profile, answers, title)
            found += [reading for reading in inner if profile.is_inner(reading.labels[0].name)]
    # Labels that lie in each record of a list belong to those records.
    inner = [r for r in found[1:] if r.profile.is_inner(found[0].labels[0].name)]
    return max([*inner, *found], key=lambda reading: reading.is_strong, default=None)


def _outweighs(rated: Reading, gold: Reading | None) -> bool:
    """Ratings that only a pattern speaks for must explain a plainly named label, or yield to it."""
    if not gold or not gold.is_strong:
        return True
    if rated.ask:
        # Two ids that are crossed, and agree on nothing, are the two halves of a pair.
        who = (rated.rated or {}).get("annotator", "")
        may_be_people = who and not (names.is_id(who) and len(names.words(who)) > 1)
        return rated.is_strong or names.label_rank(gold.labels[0].name) > 1 or bool(may_be_people)
    is_sure = rated.has_annotators and not rated.doubts.keys() & {"annotator", "annotators"}
    is_sure = is_sure or _has_named_people(rated)
    is_named = names.label_rank(rated.labels[0].name) <= names.label_rank(gold.labels[0].name)
    is_plain = names.label_rank(gold.labels[0].name) <= 1
    if not is_plain:
        return rated.is_strong
    return (
        is_sure
        or bool(gold_beside(rated))
        or (
            rated.is_strong
            and (is_named or names.has(rated.labels[0].name, names.ANSWER - {"answer"}))
        )
    )


def best_reading(sheet: Sheet, answers: Answers, title: str) -> Reading | None:
    is_listed = sheet.keys.get("export") == "label-studio"
    base = shaped(sheet.profile, explode=["annotations"]) if is_listed else shaped(sheet.profile)
    if not base:
        return None
    if is_listed:
        return next(long_readings(base, answers), None)
    exploded = list(explosions(base))
    gold, rated = _gold(base, exploded, answers, title), list(_rated(base, exploded, answers))
    if answers.label and not answers.annotator:
        # The answer names gold, or the ratings themselves. Other ratings are not asked for.
        rated = [
            r
            for r in rated
            if not r.sources or answers.label == (r.labels[0].name,) or _is_gold_of(r, answers)
        ]
    rated = [r for r in rated if r.n_items >= MIN_ITEMS and _outweighs(r, gold)]
    best = max(rated, key=_merit) if rated else gold
    if best and best.ask and best.rated:
        # The user chooses among all that the data left open, those with a label's name first.
        asking = sorted(
            (r for r in rated if r.ask), key=lambda r: names.label_rank(r.labels[0].name)
        )
        candidates = {about: answer for r in asking if r.ask for about, answer in r.ask.candidates}
        best.ask = best.ask._replace(candidates=list(candidates.items()))
    if best and not best.ask and not answers.annotator:
        best.ask = objection(best, [base, *exploded])
    return best


def _is_gold_of(reading: Reading, answers: Answers) -> bool:
    gold = gold_beside(reading)
    return bool(gold and (gold.column.name,) == answers.columns("label", reading.profile))
