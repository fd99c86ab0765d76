"""Read a TOML file into a model, with messages that name the key at fault."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    model_validator,
)

from ..errors import InputError, nearest

MAX_TOML_BYTES = 16 << 20


class Section(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, keys: Any) -> Any:
        for key in keys if isinstance(keys, dict) else ():
            if key not in cls.model_fields:
                hint = nearest(key, cls.model_fields) or f" Keys: {', '.join(cls.model_fields)}."
                raise ValueError(f"unknown key {key!r}.{hint}")
        return keys


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], keys: dict[str, Any], origin: object) -> Model:
    """Keys as a model, or an error that says where the first few problems are."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for problem in error.errors():
            # Pydantic also lists the members of a union that it tried; users know only keys.
            steps = [s for s in problem["loc"] if isinstance(s, int) or re.fullmatch(r"[\w-]+", s)]
            place = "".join(f"[{s + 1}]" if isinstance(s, int) else f".{s}" for s in steps)
            message = problem["msg"].removeprefix("Value error, ")
            problems.setdefault(place[1:], message.replace("Field required", "this key is needed"))
        lines = [f"{place}: {text}" if place else text for place, text in problems.items()]
        raise InputError(f"{origin}: " + "; ".join(lines[:3])) from None


def toml_text(path: Path) -> str:
    if path.stat().st_size > MAX_TOML_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_TOML_BYTES >> 20} MB")
    content = path.read_bytes()
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None


def read_toml(path: Path, model: type[Model]) -> Model:
    try:
        return validated(model, tomllib.loads(toml_text(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
