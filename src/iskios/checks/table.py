"""The checks of experiments/checks/, and what each expects of a variant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import AfterValidator, PositiveInt, model_validator

from iskios import overlay, variants
from iskios.datafiles import Record, look_up, read_yaml, validate
from iskios.errors import UsageError
from iskios.paths import data_root
from iskios.variants import Variant

T = TypeVar("T")
Result = Literal["refused", "stopped", "goes-through", "works", "n/a"]
Protection = Literal[
    "keys",
    "smap",
    "smep",
    "xom",
    "shadow-stack",
    "scan",
    "over-pti",
    "pads",
    "hidden",
    "erim",
    "otherwise",
]
_OF_KRX = ("layout", "range-checks", "mpx", "shuffle", "xor-keys", "decoys", "tracing")
_OF_I386 = ("i386", "segments")
_PROTECTIONS: tuple[str, ...] = (
    *get_args(Protection),
    "32-bit",
    "ldt",
    "pti",
    "shared-writes",
    "pt",
    "irq",
    "erim-module",
    "erim-tracer",
    *_OF_KRX,
    *_OF_I386,
)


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
    bochs: bool = False
    erim: bool = False
    in_turn: bool = False


class _Entry(Record):
    title: str
    probe: str
    machine: str = "two-cpus"
    on_i386: str | None = None
    expect: dict[str, Outcome | str]


class _Amendment(Record):
    """What an overlay's protections change about a check of the project."""

    expect: dict[str, Outcome | str]


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    probe: str
    setup: Setup
    outcomes: Mapping[str, Outcome]
    setup_on_i386: Setup | None = None

    def setup_for(self, variant: Variant) -> Setup | None:
        return self.setup if variant.arch == "amd64" else self.setup_on_i386

    def expected_of(self, variant: Variant) -> Outcome:
        if not self.setup_for(variant):
            return Outcome(result="n/a", by="the probe is for x86-64")
        declared = variant.declared | {"otherwise"}
        return next(outcome for name, outcome in self.outcomes.items() if name in declared)


def folder() -> Path:
    return data_root() / "experiments/checks"


def sources(pattern: str) -> list[Path]:
    """The project's files of that name, then an overlay's."""
    own = sorted(folder().glob(pattern), key=lambda path: path.with_suffix(""))
    return [*own, *overlay.find(f"checks/{pattern}")]


def _merged(file: str, kind: str, shape: type[dict[str, T]]) -> dict[str, T]:
    known: dict[str, T] = {}
    for path in sources(file):
        for name, entry in read_yaml(path, shape).items():
            overlay.require_new_name(kind, name, known, path)
            known[name] = entry
    return known


def load() -> list[Check]:
    setups = _merged("machines.yml", "machine", dict[str, Setup])
    shared = _merged("outcomes.yml", "outcome", dict[str, Outcome])
    added = {p for v in variants.load().values() if v.parent for p in v.declared}
    protections = dict.fromkeys([*_PROTECTIONS, *sorted(added)])
    checks: dict[str, Check] = {}
    for path in sources("checks*.yml"):
        for name, entry in _entries(path, checks).items():
            outcomes = {}
            for protection, given in entry.expect.items():
                look_up(f"protection in {path}: {name}.expect:", protection, protections)
                outcomes[protection] = (
                    look_up("outcome", given, shared) if isinstance(given, str) else given
                )
            if isinstance(entry, _Amendment):
                checks[name] = _amended(checks[name], outcomes, path)
                continue
            if list(outcomes)[-1:] != ["otherwise"]:
                raise UsageError(f"{path}: {name}.expect must end with 'otherwise'")
            setup = look_up("machine", entry.machine, setups)
            on_i386 = look_up("machine", entry.on_i386, setups) if entry.on_i386 else None
            checks[name] = Check(name, entry.title, entry.probe, setup, outcomes, on_i386)
    return list(checks.values())


def _entries(path: Path, known: Mapping[str, Check]) -> dict[str, _Entry | _Amendment]:
    entries: dict[str, _Entry | _Amendment] = {}
    for name, fields in read_yaml(path, dict[str, dict[str, object]]).items():
        if name not in known:
            overlay.require_new_name("check", name, known, path)
            entries |= validate({name: fields}, dict[str, _Entry], path)
        elif set(fields) == {"expect"}:
            entries |= validate({name: fields}, dict[str, _Amendment], path)
        else:
            raise UsageError(f"{path}: another file has a check named {name} too")
    return entries


def _amended(check: Check, outcomes: Mapping[str, Outcome], path: Path) -> Check:
    """What the project's own variants are held to stays as it is."""
    if ours := [protection for protection in outcomes if protection in _PROTECTIONS]:
        raise UsageError(
            f"{path}: {check.name} is the project's check, and '{ours[0]}' its protection",
            remedy="expect other outcomes only of a protection that your variants add",
        )
    return replace(check, outcomes={**outcomes, **check.outcomes})
