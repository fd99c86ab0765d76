"""Audit labelled benchmark releases. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import Warehouse, from_frames, init, load, open
    from .errors import InputError, Question

__all__ = ["InputError", "Question", "Warehouse", "from_frames", "init", "load", "open"]


def __getattr__(name: str) -> Any:
    # The API imports pandas, which the command line's reports must not wait for.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".errors" if name in __all__[:2] else ".api", __name__), name)
