"""A table of kernels, with each figure's overhead and its distance from the tuned kernel's."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from iskios.report import clocks, notes, numbers
from iskios.report.applications import NOT_RUN
from iskios.report.comparison import Change
from iskios.report.tables import Column, Table
from iskios.report.tuning.plan import Figure
from iskios.report.tuning.readings import Reading

Row = TypeVar("Row", bound=Hashable)


@dataclass(frozen=True)
class Measured(Generic[Row]):
    """One figure, for each row that was measured."""

    figure: Figure
    reading: Reading
    changes: dict[Row, Change]
    points: dict[Row, float]


def lay_out(
    title: str,
    kernels: Mapping[Row, str],
    found: Sequence[Measured[Row]],
    points_heading: str,
    last: Column,
    remarks: Sequence[str],
) -> Table:
    columns, said = [Column("", "Kernel", list(kernels.values()))], list(remarks)
    for each in found:
        group, mark = f"{each.figure.title} ({each.reading.clock})", each.reading.mark
        overheads = {row: numbers.overhead(c) + mark for row, c in each.changes.items()}
        points = {row: numbers.points(value) for row, value in each.points.items()}
        columns += [
            Column(group, "overhead", [overheads.get(row, NOT_RUN) for row in kernels]),
            Column(group, points_heading, [points.get(row, "") for row in kernels]),
        ]
        said += each.reading.on_gaps(f"In every row, the {each.figure.title}")
    if any(change.interval for each in found for change in each.changes.values()):
        said.append(notes.BRACKETS)
    used = dict.fromkeys(each.reading.clock for each in found)
    return Table(title, title, "; ".join(map(clocks.describe, used)), [*columns, last], 0, said)
