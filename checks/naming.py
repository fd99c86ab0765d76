"""Call slices and labels in messages what the manifest's [names] calls them."""

import re
from collections.abc import Callable

from ..warehouse.rows import records
from ..warehouse.sessions import Connection


def namer(connection: Connection) -> Callable[[str], str]:
    """Messages give a slice as `column=value`, and a label as `task = value`."""
    names: dict[str, str] = {}
    for row in records(connection, "from display_names"):
        subject, written, shown = row["subject"], row["written"], row["shown"]
        names |= {f"{subject}={written}": shown, f"{subject} = {written}": f"{subject} = {shown}"}
        # A value such as "wave4" can be nothing else, wherever it stands. A bare "4" can.
        if re.fullmatch(r"[^\W\d]\w*\d", written):
            names[written] = shown
    if not names:
        return str
    by_case = {written.lower(): shown for written, shown in names.items()}
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w/-])(?:{spellings})(?![\w/*-]|\.\w)", re.IGNORECASE)
    return lambda text: pattern.sub(lambda found: by_case.get(found[0].lower(), found[0]), text)
