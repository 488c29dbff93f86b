"""The checks of experiments/checks/, and what each expects of a variant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, PositiveInt, model_validator

from iskios.datafiles import Record, look_up, read_yaml
from iskios.errors import UsageError
from iskios.paths import data_root
from iskios.variants import Variant

Result = Literal["refused", "stopped", "goes-through", "works", "n/a"]
Protection = Literal["keys", "smap", "smep", "xom", "shadow-stack", "scan", "otherwise"]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"'{pattern}' is no regular expression: {error}") from error
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Outcome(Record):
    """A result, and the evidence without which it does not count."""

    result: Result
    by: str = ""
    ends: Literal["exit", "oops", "sigkill", "panic"] = "exit"
    output: Pattern = ""
    log: tuple[Pattern, ...] = ()
    boot_log: tuple[Pattern, ...] = ()

    @model_validator(mode="after")
    def _names_its_cause(self) -> "Outcome":
        if self.result != "n/a" and not (self.output or self.log or self.boot_log):
            raise ValueError("an outcome needs evidence: output, log or boot_log")
        if self.result in ("refused", "stopped") and not self.by:
            raise ValueError(f"'by' must say what {self.result} the probe")
        return self


class Setup(Record):
    """An entry of machines.yml."""

    cpus: PositiveInt = 1
    cpu: str | None = None
    append: str = ""
    module: bool = True
    packages: tuple[str, ...] = ()


class _Entry(Record):
    title: str
    probe: str
    machine: str = "two-cpus"
    expect: dict[Protection, Outcome | str]


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    probe: str
    setup: Setup
    outcomes: Mapping[Protection, Outcome]

    def expected_of(self, variant: Variant) -> Outcome:
        declared = {word.removesuffix("=on") for word in variant.boot.split()} | {"otherwise"}
        return next(outcome for name, outcome in self.outcomes.items() if name in declared)


def folder() -> Path:
    return data_root() / "experiments/checks"


def load() -> list[Check]:
    setups = read_yaml(folder() / "machines.yml", dict[str, Setup])
    shared = read_yaml(folder() / "outcomes.yml", dict[str, Outcome])
    checks: dict[str, Check] = {}
    for path in sorted(folder().glob("checks*.yml"), key=lambda path: path.stem):
        for name, entry in read_yaml(path, dict[str, _Entry]).items():
            if name in checks:
                raise UsageError(f"{path}: another file has a check named {name} too")
            if list(entry.expect)[-1:] != ["otherwise"]:
                raise UsageError(f"{path}: {name}.expect must end with 'otherwise'")
            outcomes = {
                protection: look_up("outcome", given, shared) if isinstance(given, str) else given
                for protection, given in entry.expect.items()
            }
            setup = look_up("machine", entry.machine, setups)
            checks[name] = Check(name, entry.title, entry.probe, setup, outcomes)
    return list(checks.values())
