"""Read and check measurements.csv, whether the pipeline or a spreadsheet saved it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from iskios.errors import UsageError
from iskios.report.arithmetic import Better
from iskios.report.clocks import Clock

GEOMEAN = "geomean"
REQUIRED_COLUMNS = ("suite", "benchmark", "variant", "repetition", "value", "unit", "better")

_DELIMITERS = ",;\t|"
_DECIMAL_COMMA = re.compile(r"\d+,\d+([eE][-+]?\d+)?")
_THOUSANDS_COMMA = re.compile(r"[1-9]\d{0,2},\d{3}")
_PLAIN_NUMBERS = "write numbers like 1234.5, with no unit and no thousands separator"

Record = dict[str, str]


def _printable(text: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError("it holds a line break or another control character")
    return text


_Name = Annotated[str, AfterValidator(_printable)]
_AnyCase = BeforeValidator(str.lower)


class Measurement(BaseModel):
    """One line of the file. `value` is set exactly when the status is `ok`."""

    suite: _Name
    benchmark: _Name
    variant: _Name
    build: _Name = ""
    repetition: int
    value: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    unit: _Name = ""
    better: Annotated[Better, _AnyCase] | None = None
    clock: Annotated[Clock, _AnyCase] = "imported"
    status: Annotated[Literal["ok", "failed", "skipped"], _AnyCase] = "ok"
    host: _Name = "localhost"

    @model_validator(mode="after")
    def _check_as_a_whole(self) -> "Measurement":
        if self.benchmark == GEOMEAN:
            raise ValueError(f"the benchmark name {GEOMEAN!r} is kept for the report's own rows")
        if self.status != "ok":
            self.value = None  # Whatever a failed benchmark printed is no result.
        elif self.value is None:
            raise ValueError("the value is empty, but the status is not 'failed' or 'skipped'")
        elif not self.unit or self.better is None:
            raise ValueError("a value needs both 'unit' and 'better'")
        return self


def read_measurements(path: Path, *, may_be_empty: bool = False) -> list[Measurement]:
    """Return the file's rows, or raise UsageError with the line and cause of the first fault."""
    records = dict(_records(path))
    if not (records or may_be_empty):
        raise UsageError(f"{path} has a header but no measurements", remedy="run a benchmark")
    _convert_decimal_commas(path, records)
    rows = {line: _parse(path, line, record) for line, record in records.items()}
    _check_agreement(path, rows)
    return list(rows.values())


def _fault(path: Path, line: int, cause: str, remedy: str = "correct that line") -> UsageError:
    return UsageError(f"{path}, line {line}: {cause}", remedy=remedy)


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        # Despite its home, this only tells UTF-8, -16 and -32 apart, with or without a BOM.
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise UsageError(
            f"cannot read {path}: {error.strerror}",
            remedy="name the folder of a run, as `iskios reproduce` writes it",
        ) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _fault(path, line, "the text is not Unicode", "save it as CSV in UTF-8") from error


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its names. Titles may stand above it."""
    for number, line in enumerate(lines, start=1):
        delimiter = max(_DELIMITERS, key=line.count)
        names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
        missing = [name for name in REQUIRED_COLUMNS if name not in names]
        if len(missing) > len(REQUIRED_COLUMNS) // 2:
            continue
        if missing:
            raise _fault(path, number, f"the header lacks {', '.join(missing)}")
        if twice := [name for name in Measurement.model_fields if names.count(name) > 1]:
            raise _fault(path, number, f"the header repeats {', '.join(twice)}")
        return number, delimiter, names
    raise UsageError(
        f"{path} has no header line",
        remedy=f"start it with the names of its columns, at least {','.join(REQUIRED_COLUMNS)}",
    )


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each row's first line number and its non-empty cells by column."""
    lines = io.StringIO(_read_text(path), newline=None).readlines()
    header_line, delimiter, names = _find_header(path, lines)
    width = max(index for index, name in enumerate(names, start=1) if name)
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in reader:
            cells = [unicodedata.normalize("NFC", cell.strip()) for cell in row]
            # Joining two files leaves the second one's header among the rows.
            if any(cells) and [cell.lower() for cell in cells] != names:
                if len(cells) < width or any(cells[len(names) :]):
                    raise _fault(path, line, f"{len(cells)} fields, but the header has {width}")
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if cell}
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise _fault(path, line, str(error)) from error


def _convert_decimal_commas(path: Path, records: dict[int, Record]) -> None:
    """Read commas as decimal marks, but only if some value such as 0,25 proves that they are."""
    values = {line: record["value"] for line, record in records.items() if "value" in record}
    if not any(
        _DECIMAL_COMMA.fullmatch(value) and not _THOUSANDS_COMMA.fullmatch(value)
        for value in values.values()
    ):
        return
    for line, value in values.items():
        if "." in value:
            cause = f"value {value!r} has a point, but other values have a decimal comma"
            raise _fault(path, line, cause, _PLAIN_NUMBERS)
        records[line]["value"] = value.replace(",", ".")


def _parse(path: Path, line: int, record: Record) -> Measurement:
    try:
        return Measurement.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if first["type"] == "missing":
            cause = f"{first['loc'][0]} is empty"
        elif first["type"] == "float_parsing":
            cause = f"value {first['input']!r} is not a plain number"
            raise _fault(path, line, cause, _PLAIN_NUMBERS) from error
        elif first["loc"]:
            cause = f"{first['loc'][0]} is {first['input']!r}: {cause}"
        raise _fault(path, line, cause) from error


def _check_agreement(path: Path, rows: dict[int, Measurement]) -> None:
    """Refuse rows that would count twice, or put two units into one mean or ratio."""
    trial_lines: dict[tuple[object, ...], int] = {}
    scale_lines: dict[tuple[object, ...], int] = {}
    for line, row in rows.items():
        benchmark = (row.suite, row.benchmark, row.clock)
        trial = (*benchmark, row.variant, row.host, row.build, row.repetition)
        if (earlier := trial_lines.setdefault(trial, line)) != line:
            raise _fault(
                path,
                line,
                f"repetition {row.repetition} of {row.benchmark!r} on {row.variant!r} "
                f"is already on line {earlier}",
                "remove one of the two lines, or give it another repetition number",
            )
        if row.status != "ok":
            continue
        first_line = scale_lines.setdefault(benchmark, line)
        first = rows[first_line]
        if (row.unit, row.better) != (first.unit, first.better):
            raise _fault(
                path,
                line,
                f"{row.benchmark!r} is in {row.unit} ({row.better} is better), "
                f"but on line {first_line} in {first.unit} ({first.better} is better)",
            )
