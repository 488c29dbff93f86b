"""Reads the project's data files, with errors that name the file and the field."""

import difflib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from iskios.errors import UsageError

T = TypeVar("T")
# The one in C is ten times as fast, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Record(BaseModel):
    """A data file's entry. A misspelt field is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return path.read_text(encoding=json.detect_encoding(stream.read(4)))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text", remedy="save it as UTF-8") from error


def read_lines(path: Path) -> list[str]:
    """The lines of a plain list, without blank lines and comments."""
    lines = (line.partition("#")[0].strip() for line in read_text(path).splitlines())
    return [line for line in lines if line]


def read_yaml(path: Path, shape: type[T]) -> T:
    try:
        return validate(yaml.load(read_text(path), _LOADER), shape, path)
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not valid YAML: {error}") from error


def validate(data: object, shape: type[T], path: Path) -> T:
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc'])) or 'top level'}: {problem['msg']}"
            for problem in error.errors()
        )
        raise UsageError(f"{path}: {problems}") from error


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name in known:
        return known[name]
    close = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean '{close[0]}'? " if close else ""
    raise UsageError(f"unknown {kind} '{name}'", remedy=f"{hint}Choose from: {', '.join(known)}")
