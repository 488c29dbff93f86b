"""The results of check by variant, as `iskios check --json` prints and checks.json holds them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, StrictBool, ValidationError, model_validator

from iskios.checks.table import Result
from iskios.checks.verdict import Verdict
from iskios.errors import UsageError

FILE = "checks.json"


def _is_name(text: str) -> str:
    if not (text.strip() and text.isprintable()):
        raise ValueError(f"{text!r} is blank or holds a control character")
    return text


_Name = Annotated[str, AfterValidator(_is_name)]


class Cell(BaseModel):
    result: Literal[Result, "unexplained"]
    by: str
    expected: Result
    ok: StrictBool
    problems: list[str]
    output: str
    hosts: dict[_Name, StrictBool] | None = None
    """In a run: whether each host's result was as expected."""

    @model_validator(mode="after")
    def _hides_no_failure(self) -> "Cell":
        everywhere = all((self.hosts or {}).values())
        if self.ok and (self.problems or self.result != self.expected or not everywhere):
            raise ValueError("'ok' is true, but its other fields show a failure")
        return self


class Row(BaseModel):
    name: _Name
    title: str
    results: dict[_Name, Cell]


class Results(BaseModel):
    ok: StrictBool
    variants: list[_Name]
    checks: list[Row]
    errors: list[str] | None = None
    """In a run: why the checks could not be run on some variant."""

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> "Results":
        for names in (self.variants, [row.name for row in self.checks]):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{repeated[0]!r} is listed twice")
        for row, variant, _ in self.cells():
            if variant not in self.variants:
                raise ValueError(f"{row.name!r} has a result for {variant!r}, not in 'variants'")
        if not (self.errors or any(self.cells())):
            raise ValueError("it holds no result")
        if self.ok != (not self.errors and not self.failures()):
            raise ValueError("'ok' contradicts the results")
        return self

    def cells(self) -> Iterator[tuple[Row, str, Cell]]:
        return ((row, name, cell) for row in self.checks for name, cell in row.results.items())

    def failures(self) -> list[tuple[Row, str, Cell]]:
        return [(row, variant, cell) for row, variant, cell in self.cells() if not cell.ok]

    def as_json(self) -> str:
        return json.dumps(self.model_dump(exclude_none=True), indent=2)


def cell_of(verdict: Verdict) -> Cell:
    return Cell.model_validate(
        {
            "result": verdict.result,
            "by": verdict.observed.by if verdict.observed else "",
            "expected": verdict.expected.result,
            "ok": not verdict.problems,
            "problems": verdict.problems,
            "output": verdict.observation.output if verdict.observation else "",
        }
    )


def of_verdicts(verdicts: Sequence[Verdict]) -> Results:
    rows: dict[str, Row] = {}
    for verdict in verdicts:
        blank = Row(name=verdict.check.name, title=verdict.check.title, results={})
        rows.setdefault(blank.name, blank).results[verdict.variant.name] = cell_of(verdict)
    return _assemble((verdict.variant.name for verdict in verdicts), rows, errors=[])


def merge(
    variants: Iterable[str], by_host: Iterable[tuple[str, Results]], errors: list[str]
) -> Results:
    """Where hosts differ, a cell is that of the first on which the check failed."""
    rows: dict[str, Row] = {}
    for host, part in by_host:
        for row, variant, cell in part.cells():
            cells = rows.setdefault(row.name, row.model_copy(update={"results": {}})).results
            earlier = cells.get(variant, cell)
            shown = cell if earlier.ok and not cell.ok else earlier
            hosts = {**(earlier.hosts or {}), host: cell.ok}
            cells[variant] = shown.model_copy(update={"hosts": hosts})
    return _assemble(variants, rows, errors)


def _assemble(variants: Iterable[str], rows: Mapping[str, Row], errors: list[str]) -> Results:
    return Results(
        ok=not errors and all(cell.ok for row in rows.values() for cell in row.results.values()),
        variants=list(dict.fromkeys(variants)),
        checks=list(rows.values()),
        errors=errors or None,
    )


def read(path: Path, remedy: str) -> Results:
    try:
        data = path.read_bytes()
        return Results.model_validate_json(data.decode(json.detect_encoding(data)))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise UsageError(": ".join(filter(None, [str(path), where, cause])), remedy) from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}", remedy) from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not Unicode text", "save it as UTF-8") from error


def of_run(run_dir: Path) -> Results | None:
    """None if the run has no checks."""
    if not (path := run_dir / FILE).exists():
        return None
    return read(path, "restore the file, or move it away: the report can do without it")
