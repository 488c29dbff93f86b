"""This project's own targets for ERIM, as a table."""

from collections.abc import Iterator
from typing import NamedTuple

from iskios.report import numbers
from iskios.report.erim import paper, results, tables
from iskios.report.erim.results import GATES, NGINX, SQLITE, Results
from iskios.report.tables import Column, Table

ANCHOR = "table-erim-targets"
TITLE = f"This project's targets for {paper.NAME}"
_WRPKRUS, _MOST_OTHERS = 2, 20
_LEAST_OF_MEMCHR = 1 / 3
_LEAST_THROUGHPUT, _SQLITE_BELOW = 95, 5
_GATES = {
    "inlined": "An inlined gate",
    "direct": "A called gate",
    "private-stack": "With a private stack",
}


class _Outcome(NamedTuple):
    what: str
    where: str
    limit: str
    measured: str
    is_met: bool | None


def _gates(found: Results) -> Iterator[_Outcome]:
    for row, label in _GATES.items():
        for kernel, each in found.of(GATES).get("instructions", {}).items():
            added = results.added_by_gate(each, row)
            others = None if added is None else round(added) - _WRPKRUS
            text = numbers.ABSENT if others is None else f"{others} (instructions)"
            is_met = None if others is None else others <= _MOST_OTHERS
            yield _Outcome(f"{label}, beside 2 wrpkru", kernel, f"≤ {_MOST_OTHERS}", text, is_met)


def _applications(found: Results) -> Iterator[_Outcome]:
    for kernel, each in found.of(NGINX).get("model", {}).items():
        shares = [results.relative(each, row) or 0 for row in tables.one_worker()]
        least = min(shares)
        text = f"{least:.1f}% (model)" if least else numbers.ABSENT
        is_met = least >= _LEAST_THROUGHPUT if least else None
        yield _Outcome(
            "NGINX's throughput, at worst", kernel, f"≥ {_LEAST_THROUGHPUT}%", text, is_met
        )
    for kernel, each in found.of(SQLITE).get("model", {}).items():
        geomean = each.geomeans.get("erim")
        percent = geomean.overhead if geomean and not geomean.lacks else None
        text = numbers.ABSENT if percent is None else f"{numbers.percent(percent)} (model)"
        is_met = None if percent is None else percent < _SQLITE_BELOW
        yield _Outcome("SQLite's geomean overhead", kernel, f"< {_SQLITE_BELOW}%", text, is_met)


def _scan(found: Results) -> Iterator[_Outcome]:
    if survey := found.counts.survey:
        share = survey.memchr_us_per_page / survey.scan_us_per_page
        text = f"{share:.2f}, at {survey.scan_us_per_page:.2f} µs a page (native time)"
        yield _Outcome(
            "The scan's speed over memchr's", "host", "≥ 1/3", text, share >= _LEAST_OF_MEMCHR
        )


def lay_out(found: Results) -> Table | None:
    if not (outcomes := [*_gates(found), *_scan(found), *_applications(found)]):
        return None
    verdicts = {True: "met", False: "missed", None: "not run"}
    columns = [
        Column("", "Target", [each.what for each in outcomes]),
        Column("", "On", [each.where for each in outcomes]),
        Column("", "Limit", [each.limit for each in outcomes]),
        Column("", "Ours", [each.measured for each in outcomes]),
        Column("", "Outcome", [verdicts[each.is_met] for each in outcomes]),
    ]
    clock = "Clock: each row names its own. Only native time is time on hardware"
    return Table(TITLE, TITLE, clock, columns, 0, [])
