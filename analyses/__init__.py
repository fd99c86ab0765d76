"""What SQL does badly, computed in Python and stored as tables."""

from collections.abc import Callable, Collection
from importlib import import_module
from typing import TYPE_CHECKING

from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection

if TYPE_CHECKING:
    from ..loaders.sources.release import Release

OPTIONAL = ("shortcuts", "duplicates", "dawid_skene")

# Each step: its module, the optional analysis that it belongs to, and a query for whether it has
# anything to do. A module is imported only then, as NumPy and SciPy take long to load.
STEPS = (
    ("spans", None, "from item_texts where span is not null"),
    ("rebuild", None, "from printed_results"),
    ("tails", None, "select 1 from system_confusion union all select 1 from scorer_counts"),
    ("feature_tests", "shortcuts", "from feature_counts"),
    ("dawid_skene", "dawid_skene", "from label_vote_counts"),
)


def run_analyses(
    connection: Connection,
    release: "Release",
    enabled: Collection[str],
    progress: Callable[[str], None],
) -> None:
    from .claims import evaluate

    for module, analysis, work in STEPS:
        if (analysis is None or analysis in enabled) and one_row(
            connection, f"select exists({work})"
        )[0]:
            progress(module.replace("_", " "))
            import_module(f".{module}", __name__).run(connection)
    # Last, as a claim may read any view.
    progress("claims")
    evaluate(connection, release)
