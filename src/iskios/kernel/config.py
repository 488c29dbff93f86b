"""Kernel configuration fragments, and the check that Kconfig honoured them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from iskios.datafiles import read_text
from iskios.errors import HostError, UsageError
from iskios.paths import data_root
from iskios.variants import SEED_OPTIONS, Variant

SEED = SEED_OPTIONS["pads"]
_SETTING = re.compile(r"(CONFIG_\w+)=(.+)|#\s*(CONFIG_\w+)\s+is\s+not\s+set")


def read(path: Path) -> dict[str, str]:
    options = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), start=1):
        if match := _SETTING.fullmatch(line):
            options[match[1] or match[3]] = match[2] or "n"
        elif line and not line.startswith("#"):
            raise UsageError(
                f"{path}:{number}: '{line}' is not a setting",
                remedy="write CONFIG_NAME=value or '# CONFIG_NAME is not set'",
            )
    return options


def merge(fragments: Iterable[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for name in fragments:
        options |= read(data_root() / "kernel-src/config" / f"{name}.config")
    return options


def of(variant: Variant) -> dict[str, str]:
    options = merge(variant.config)
    if variant.seed_option:
        options[variant.seed_option] = hex(variant.seed)
    for path in variant.own.config:
        options |= read(path)
    return options


def render(options: Mapping[str, str]) -> str:
    return "".join(
        f"# {name} is not set\n" if value == "n" else f"{name}={value}\n"
        for name, value in options.items()
    )


def assert_applied(wanted: Mapping[str, str], final: Path) -> None:
    """Kconfig drops an option whose dependencies fail, and says nothing."""
    actual = read(final)
    wrong = [
        f"{name} is {actual.get(name, 'missing')}, not {value}"
        for name, value in wanted.items()
        if actual.get(name, "n") != value
    ]
    if wrong:
        raise HostError(
            f"Kconfig did not keep every option: {'; '.join(wrong)}",
            remedy="add the options' dependencies to the variant's fragments",
            log=final,
        )
