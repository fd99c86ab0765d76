"""Ask the user one question, with the command that gives each answer."""

import glob
import shlex
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import Question
from ..text import counted
from .datasets import is_aside
from .profiles import Key
from .readings import Answers, Ask, Reading

MAX_CANDIDATES = 20


@dataclass
class Asker:
    command: str | None
    """Such as "audit"; None in Python."""
    source: str
    answers: Answers

    def _arguments(self, chosen: dict[str, Key]) -> dict[str, Any]:
        given = {name: value for name, value in self.answers._asdict().items() if value}
        source, files = self.source, chosen.get("files", ())
        if len(files) == 1 and (Path(source) / files[0]).is_dir() and not self.answers.files:
            source, chosen = str(Path(source, files[0])), {}
        return (
            {"source": source}
            | given
            | {name: own[0] if name == "encoding" else list(own) for name, own in chosen.items()}
        )

    def _spelt(self, arguments: dict[str, Any]) -> str:
        source, *options = arguments.items()
        if not self.command:
            listed = [
                repr(source[1]) if source[1] else "frame",
                *(f"{k}={v!r}" for k, v in options),
            ]
            return f"labelaudit.load({', '.join(listed)})"
        words = ["labelaudit", self.command, str(source[1])]
        for name, own in options:
            for value in own if isinstance(own, list | tuple) else [own]:
                words += (
                    [f"--{name}={value}"]
                    if str(value).startswith("-")
                    else [f"--{name}", str(value)]
                )
        return shlex.join(words)

    def question(self, ask: Ask) -> Question:
        choices = [self._arguments(chosen) for _, chosen in ask.candidates]
        lines = [ask.question]
        for (candidate, _), arguments in zip(
            ask.candidates[:MAX_CANDIDATES], choices, strict=False
        ):
            lines += [f"  {candidate}", f"    {self._spelt(arguments)}"]
        if len(choices) > MAX_CANDIDATES:
            lines.append(f"  ... and {len(choices) - MAX_CANDIDATES:,} more")
        return Question("\n".join(lines), choices)


def _shared_folder(files: list[str]) -> str:
    parts = commonprefix([PurePosixPath(file).parent.parts for file in files])
    return "/".join(parts)


def _as_pattern(files: list[str], others: set[str]) -> Key:
    """The fewest values of --files that choose these files, and none of the others."""
    folder = _shared_folder(files)
    if folder and not any(other.startswith(f"{folder}/") for other in others):
        return (folder,)
    start = commonprefix(files)
    end = commonprefix([file[len(start) :][::-1] for file in files])[::-1]
    is_exact = not any(other.startswith(start) and other.endswith(end) for other in others)
    if len(files) > 2 and is_exact and not any("/" in file[len(start) :] for file in files):
        return (f"{glob.escape(start)}*{glob.escape(end)}",)
    return tuple(files)


def which_dataset(groups: list[list[Reading]], beside: list[list[str]]) -> Ask:
    """`beside` has, for each dataset, the other files that belong to it."""
    candidates = []
    for (first, *_), companions in zip(groups, beside, strict=True):
        sheet = first.profile.sheet
        files = list(dict.fromkeys([*sheet.files, *companions]))
        rivals = (r for group in groups if group[0] is not first for r in group if not is_aside(r))
        others = {name for rival in rivals for name in rival.profile.sheet.files} - set(files)
        tab = f"#{sheet.keys['sheet']}" if "sheet" in sheet.keys else ""
        more = f" and {len(sheet.files) - 1} more" if len(sheet.files) > 1 else ""
        size = ("about " if sheet.share_sampled < 1 else "") + counted(round(first.n_items), "item")
        size += f", {counted(round(first.n_labels), 'rating')}" if first.rated else ""
        chosen = (sheet.name + tab,) if tab else _as_pattern(files, others)
        candidates.append((f"{sheet.name}{tab}{more}: {size}", {"files": chosen}))
    question = f"These files hold {len(groups)} datasets. Which one is meant?"
    return Ask(f"{question} --files can name others too.", candidates)
