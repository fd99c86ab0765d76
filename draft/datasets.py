"""Which of a folder's readings is its dataset, and whether it holds several."""

from itertools import product
from pathlib import PurePosixPath

from ..loaders.sources.archives import INSIDE
from . import names
from .companions import link
from .evidence import Concord, likeness
from .families import are_neighbours, is_predictions, stem
from .profiles import MADE, listed
from .readings import Reading

MIN_RIVAL_ITEMS = 50
MOST = 0.6
SLIGHT = 20
SAMPLES = frozenset(
    {"sample", "example", "demo", "toy", "pilot", "copy", "unlabeled", "unlabelled"}
)
MODELS = names.SYSTEM - {"model", "system", "sys", "method", "auto"}


def is_aside(reading: Reading) -> bool:
    """Whether its path says that it is an example, an output or a leftover."""
    path = PurePosixPath(reading.profile.sheet.name)
    # A study's own ratings are often kept among its results.
    folders = names.ASIDE - ({"result", "results", "output"} if reading.has_annotators else set())
    if names.has(str(path.parent), folders) or names.has(str(path), SAMPLES):
        return True
    is_by_models = names.has(path.stem, MODELS) and not names.has(path.stem, frozenset({"human"}))
    return is_by_models or is_predictions(str(path))


def _text_shares(main: Reading, other: Reading) -> tuple[float, float]:
    """The largest share of one's texts that the other has too: the main's, and then the other's."""

    ours, theirs = (
        [c.beginnings for c in own.profile.own if c.is_text][:4] for own in (main, other)
    )
    of_main = of_other = 0.0
    for one, two in product(ours, theirs):
        of_main = max(of_main, len(one & two) / len(one) / other.profile.sheet.share_sampled)
        of_other = max(of_other, len(one & two) / len(two) / main.profile.sheet.share_sampled)
    return of_main, of_other


def _is_about(main: Reading, other: Reading) -> bool:
    """Whether the other adds few items. Ratings may also be of a sample of the other's items."""
    shares = _text_shares(main, other)
    if not (main.profile.has_text and other.profile.has_text):
        # The same study, with its texts left out and its rows in another order.
        if main.rated and (main.n_items, main.n_labels) == (other.n_items, other.n_labels):
            return True
        if (found := link(main, other.profile)) and (
            found.is_proven
            or likeness(*found.paired(main.verdicts, other.verdicts)).is_above_chance
        ):
            shares = (found.share_of_ours, found.share_of_theirs)
    if other.rated and other.n_labels > 2 * main.n_labels and other.n_items > 2 * main.n_items:
        return False
    return shares[1] >= MOST or (bool(main.rated) and shares[0] >= MOST)


def _likeness(main: Reading, other: Reading) -> Concord | None:
    """How alike their labels are on the same items, if those can be paired."""
    if (found := link(main, other.profile)) and found.is_proven:
        return likeness(*found.paired(main.verdicts, other.verdicts))
    is_in_step = main.profile.n_rows == other.profile.n_rows and "_row" in main.item
    return (
        likeness(main.verdicts, other.verdicts) if is_in_step and other.profile.has_text else None
    )


def _is_another_panel(main: Reading, other: Reading) -> bool:
    """Whether as many ratings of the same items answer another question, or are others' work."""
    ours, theirs = main.labels[0], other.labels[0]
    is_as_full = other.has_annotators == main.has_annotators and other.n_labels >= main.n_labels / 2
    if not other.rated or not is_as_full:
        return False
    are_unnamed = min(names.label_rank(ours.name), names.label_rank(theirs.name)) > 2
    if are_unnamed and not (main.profile.find(theirs.name) or other.profile.find(ours.name)):
        return True
    if other.n_questions < main.n_questions:
        return False
    sheets = main.profile.sheet, other.profile.sheet
    # Such as group_1.csv and group_2.csv.
    are_in_series = stem(sheets[0]) == stem(sheets[1]) and sheets[0].name != sheets[1].name
    if are_in_series or not ours.shares_scale(theirs):
        return True
    return bool((found := _likeness(main, other)) and found.best < 0.2)


def _is_other_gold(main: Reading, other: Reading) -> bool:
    """Whether the same items have other labels there, which are no mere recoding."""
    ours, theirs = main.labels[0], other.labels[0]
    if ours.name != theirs.name and main.profile.find(theirs.name):
        return False
    if ours.vocabulary == theirs.vocabulary:
        found = _likeness(main, other)
        return bool(found and found.best < 0.9 and other.n_items > 0.9 * main.n_items)
    is_recoded = len(ours.values) == len(theirs.values) and not ours.shares_scale(theirs)
    return not is_recoded and names.label_rank(theirs.name) <= max(names.label_rank(ours.name), 1)


def _is_lesser(main: Reading, other: Reading) -> bool:
    """Whether the other is a copy, a part or a by-product of the main reading."""
    if not _is_about(main, other):
        return False
    if other.rated and not is_aside(other):
        is_sound = not other.is_guessed or ("annotator" in other.rated and not other.doubts)
        if other.n_labels > (1.1 if is_sound else 3) * main.n_labels:
            return False
        theirs = other.labels[0]
        asks_the_same = main.labels[0].shares_scale(theirs) or main.profile.find(theirs.name)
        is_another_job = not asks_the_same and other.n_labels >= main.n_labels / 2
        if is_sound and (is_another_job or other.n_items > 1.5 * main.n_items):
            return False
    if _is_left_behind(main, other) and 0 < _text_shares(main, other)[1] < MOST:
        return False
    if not other.is_strong or other.ask or is_aside(other) or other.n_items < main.n_items / 2:
        return True
    return not (_is_another_panel if main.rated else _is_other_gold)(main, other)


def _merit(reading: Reading) -> tuple[object, ...]:
    sheet, is_sure = reading.profile.sheet, not reading.ask
    is_plain_gold = is_sure and not reading.rated and reading.is_said
    return (
        not is_aside(reading) and (reading.is_strong or reading.profile.has_text),
        reading.is_strong,
        not is_aside(reading),
        is_sure and bool(reading.rated),
        is_sure and reading.has_annotators,
        reading.has_annotators and sheet.has_names,
        is_plain_gold,
        is_plain_gold and "/" not in sheet.name and reading.n_items >= MIN_RIVAL_ITEMS,
        round(reading.n_labels) * (reading.n_questions if reading.rated else 1),
        sheet.has_splits,
        reading.is_featured,
        not INSIDE.fullmatch(sheet.name),
        len(reading.profile.own),
    )


def _is_left_behind(main: Reading, other: Reading) -> bool:
    """Whether it looks like one more of the main reading's files. However small, it is missed."""
    ours, theirs = (set(own.profile.sheet.columns) - set(MADE) for own in (main, other))
    is_alike = main.profile.sheet.has_names and len(ours & theirs) > 0.7 * len(ours | theirs)
    return is_alike and are_neighbours(main.profile.sheet, other.profile.sheet)


def _is_rival(first: list[Reading], reading: Reading) -> bool:
    """Whether a reading of other items could as well be what the user means."""
    main, size = first[0], max(own.n_items for own in first)
    joined = (listed(entry["path"]) for entry in main.profile.sheet.keys.get("join", []))
    if any(name in reading.profile.sheet.files for own in joined for name in own):
        return False
    if is_aside(reading) and not is_aside(main):
        return (
            reading.is_strong and reading.has_annotators and not (reading.is_guessed or main.rated)
        )
    if _is_left_behind(main, reading):
        return True
    # Bare labels beside ratings are their averages, or their test questions.
    if main.rated and not (main.ask or reading.rated or reading.profile.has_text):
        return reading.is_strong and reading.n_items > size
    if main.is_said and not reading.is_said and reading.n_items < size:
        return False
    if reading.is_strong:
        # Ratings are often of a small sample, and still what the user came for.
        title = f"{PurePosixPath(reading.profile.sheet.name).stem} {reading.labels[0].name}"
        is_judged = reading.rated or names.has(title, names.JUDGING, frozenset({"human", "mturk"}))
        least = max(MIN_RIVAL_ITEMS, size / (50 if is_judged else 10))
        return reading.n_items >= min(least, size / 2)
    if main.is_strong:
        return reading.profile.has_text and reading.n_items >= 3 * size
    return reading.n_items >= size / 5


def _without_slight(readings: list[Reading]) -> list[Reading]:
    """Beside a sound reading, a far smaller one is a table of results or the like."""
    sound = [r.n_labels for r in readings if r.is_strong and not (r.is_guessed or is_aside(r))]
    least = max(sound, default=0) / SLIGHT
    return [
        r
        for r in readings
        if r.n_labels >= least or not (r.is_guessed or r.n_items < MIN_RIVAL_ITEMS)
    ]


def _stands_out(reading: Reading) -> bool:
    """A README may name a file by a name that many share, and a bare column is no dataset."""
    is_whole = len(reading.profile.own) > 1
    return reading.is_featured and reading.is_strong and is_whole and not is_aside(reading)


def _depth(group: list[Reading]) -> int:
    return group[0].profile.sheet.name.count("/")


def datasets(readings: list[Reading]) -> list[list[Reading]]:
    """The readings that are separate datasets, each with the lesser ones about its items."""
    groups: list[list[Reading]] = []
    for reading in sorted(_without_slight(readings), key=_merit, reverse=True):
        if group := next((own for own in groups if _is_lesser(own[0], reading)), None):
            group.append(reading)
        else:
            groups.append([reading])
    featured = [g for g in groups if any(map(_stands_out, g))]
    first = (featured or groups)[0]
    # What lies deeper than the files that a release points to is its workings.
    others = [g for g in groups if not featured or g in featured or _depth(g) <= _depth(first)]
    return [first, *(g for g in others if g is not first and _is_rival(first, g[0]))]
