"""The kernel configuration that the user names with --config, or in ISKIOS_CONFIG."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from iskios.datafiles import read_text
from iskios.errors import UsageError
from iskios.kernel import config

VARIABLE = "ISKIOS_CONFIG"
_HEADER = "Automatically generated file"
# x86_64_defconfig has nearly 300.
_MORE_THAN_A_FRAGMENT = 200


@dataclass(frozen=True)
class UserConfig:
    name: str
    options: dict[str, str]
    is_whole: bool
    """It then replaces the project's own choice of drivers and features, and does not add to it."""
    defconfig: str | None = None
    """The name of one of Linux's own, which stands in for `options`."""


def chosen() -> UserConfig | None:
    if not (name := os.environ.get(VARIABLE)):
        return None
    path = Path(name).expanduser()
    if re.fullmatch(r"\w+_defconfig", name) and not path.exists():
        return UserConfig(name, {}, is_whole=True, defconfig=name)
    if not (options := config.read(path)):
        raise UsageError(f"{path} sets no option", remedy="write CONFIG_NAME=value on each line")
    is_whole = (
        path.name.endswith("defconfig")
        or _HEADER in read_text(path)
        or len(options) > _MORE_THAN_A_FRAGMENT
    )
    return UserConfig(name, options, is_whole)


def setting() -> str:
    """As a process in another folder has to be given it."""
    if not (own := chosen()):
        return ""
    return own.defconfig or str(Path(own.name).expanduser().absolute())
