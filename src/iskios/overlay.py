"""The user's overlay: a folder outside the project with more variants, suites and checks."""

import os
import re
from collections.abc import Container
from pathlib import Path

from iskios.digest import key_of, tree_digests
from iskios.errors import UsageError

VARIABLE = "ISKIOS_OVERLAY"
_TABLES = ("variants.yml", "profiles.yml", "suites/*.yml", "checks/*.yml")
# Names become folders, and items of lists with commas.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9+._-]*")
_NOT_ITS_OWN = (".git", ".venv", "results")


def folder() -> Path | None:
    if not (name := os.environ.get(VARIABLE)):
        return None
    path = Path(name).expanduser().resolve()
    if not path.is_dir():
        raise UsageError(f"the overlay {name} is not a folder")
    for pattern in _TABLES:
        if misnamed := next(path.glob(pattern.replace(".yml", ".yaml")), None):
            raise UsageError(f"{misnamed} would be ignored", remedy="end its name in .yml")
    if not any(next(path.glob(pattern), None) for pattern in _TABLES):
        raise UsageError(
            f"the overlay {name} adds nothing", remedy=f"give it one of {', '.join(_TABLES)}"
        )
    return path


def find(pattern: str) -> list[Path]:
    """Nothing without an overlay. Editors and macOS leave hidden files beside the real ones."""
    top = folder()
    return sorted(p for p in top.glob(pattern) if not p.name.startswith(".")) if top else []


def part(name: str, table: Path) -> Path:
    """A file or folder that `table` names. It has to travel with the overlay."""
    top = table.parent
    path = Path(os.path.normpath(top / name))
    if not path.is_relative_to(top):
        raise UsageError(f"{table}: '{name}' lies outside the overlay")
    if not path.exists():
        raise UsageError(f"{table}: '{name}' does not exist")
    return path


def require_new_name(kind: str, name: str, known: Container[str], table: Path) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{table}: '{name}' cannot name a {kind}", remedy="use letters, digits and + . _ -"
        )
    if name in known:
        raise UsageError(f"{table}: the project has a {kind} named '{name}'", remedy="rename yours")


def digests() -> dict[str, str]:
    top = folder()
    return tree_digests(top, skip=_NOT_ITS_OWN) if top else {}


def digest() -> str | None:
    return key_of(digests()) if folder() else None
