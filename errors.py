"""The errors that users are meant to see."""

from collections.abc import Iterable


class InputError(Exception):
    """Bad input or usage. The command line prints the message alone and exits with status 2."""


class Question(InputError):
    """The files can be read in several ways. `choices` has the arguments that choose each one."""

    def __init__(self, message: str, choices: Iterable[dict[str, object]] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the known name closest to a typo, or nothing."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[matches[0]]!r}?" if matches else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message that a name is not known, with the nearest one or else the choices."""
    names = list(known)
    choices = f" Choose from: {', '.join(names[:30])}." if names else ""
    return f"no {kind} named {name!r}.{nearest(name, names) or choices}"
