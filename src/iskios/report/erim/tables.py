"""Tables 2 to 6, and the numbers behind Figure 2."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from iskios.report import applications, clocks, names, notes
from iskios.report.clocks import Clock
from iskios.report.comparison import Comparison
from iskios.report.erim import cells, paper, results
from iskios.report.erim.results import GATES, NGINX, POINTERS, SQLITE, Results
from iskios.report.tables import Column, Table

Kernels = Mapping[str, Comparison]
Content = tuple[list[Column], int, list[str]]
"""The columns, how many rows are totals, and the notes."""

_CALLS = {
    "inlined": "Inlined call",
    "direct": "Direct call",
    "indirect": "Indirect call",
    "private-stack": "Direct call on a private stack",
}
_SWITCHES = "switches/Mcycle"
_ON_SWITCHES = (
    "A switch is a gate's way in and out: half the wrpkru that a set-up runs beyond the same one "
    "without gates, for a million modelled cycles. On IskiOS that also catches a difference in the "
    "kernel's own. The paper's rates are converted at its CPU's frequency."
)
ON_NGINX = (
    "Only the server's work counts. The provider's cipher is that of Intel's IPsec library, and "
    "the native one is OpenSSL's, so ERIM's share can pass 100%. On vanilla and iskios, which "
    "cannot intercept, the process is not locked."
)
ON_POINTERS = (
    "C programs from Debian stand in for SPEC CPU 2006, and our pass for Levee's. It protects more "
    "pointers, so these overheads and the paper's are not of the same thing."
)


def _calls(_: Results, kernels: Kernels) -> Content:
    printed = paper.load()
    rows = [
        *((label, row, "plain") for row, label in list(_CALLS.items())[:-1]),
        *((f"{label} + switch", row, "erim") for row, label in _CALLS.items()),
        ("getpid", "inlined", "getpid"),
    ]
    others = printed.other_switches
    theirs = [printed.calls.get(row, {}).get(setup) for _, row, setup in rows[:-1]]
    columns = [Column("", "Call", [*(label for label, _, _ in rows), *others])]
    for kernel, each in kernels.items():
        ours = [cells.mean(each, row, setup) for _, row, setup in rows]
        columns.append(
            Column(kernel, cells.unit(each), ours + [applications.NOT_RUN] * len(others))
        )
    texts = [cells.number(each) for each in (*theirs, printed.getpid, *others.values())]
    remark = "Each figure is one pass of a loop. A private stack's gate also clears the registers."
    return [*columns, Column("paper", "cycles", texts, from_paper=True)], 0, [remark]


def _interception(_: Results, kernels: Kernels) -> Content:
    able = {name: each for name, each in kernels.items() if results.mean(each, "new-code", "erim")}
    columns = [Column("", "Kernel", list(kernels))]
    unit = cells.unit(next(iter((able or kernels).values())))
    for setup, label in (("plain", "unlocked"), ("erim", "locked")):
        means = [cells.mean(each, "new-code", setup) for each in kernels.values()]
        columns.append(Column(label, unit, means))
    remark = (
        "One mprotect makes a page of the C library's code executable. The tracer's own work "
        "counts. The paper gives no figure, but puts its tracer at about ten times its module."
    )
    return columns, 0, [remark]


def _throughputs(rows: list[str], kernel: str, each: Comparison) -> list[Column]:
    return [
        Column(kernel, f"native {cells.unit(each)}", [cells.mean(each, r, "native") for r in rows]),
        Column(kernel, "ERIM", [cells.relative(each, row) for row in rows]),
    ]


def _printed_throughputs(rows: list[str]) -> list[Column]:
    printed = [paper.load().nginx[row] for row in rows]
    return [
        Column("paper", "native req/s", [cells.number(r.native) for r in printed], True),
        Column("paper", "ERIM", [cells.number(r.relative, 1, "%") for r in printed], True),
    ]


def size_of(row: str) -> str:
    return row.partition("kb")[0]


def one_worker() -> list[str]:
    return [row for row in paper.load().nginx if row.endswith("kb")]


def _workers(_: Results, kernels: Kernels) -> Content:
    rows = [row for row in paper.load().nginx if int(size_of(row)) <= 8]
    workers = ["1" if row.endswith("kb") else row.split("-")[1] for row in rows]
    columns = [Column("", "Workers", workers), Column("", "KiB", list(map(size_of, rows)))]
    for kernel, each in kernels.items():
        columns += _throughputs(rows, kernel, each)
    remark = (
        "Each worker needs a core of the host to itself, under KVM. The emulator counts on one CPU."
    )
    return columns + _printed_throughputs(rows), 0, [remark, ON_NGINX]


def _switches(found: Results, suite: str, kernel: str, rows: list[str], setup: str) -> list[str]:
    return [cells.number(found.switches(suite, kernel, row, setup), 1) for row in rows]


def _share_of_gates(found: Results, kernel: str, row: str) -> float | None:
    gates = found.of(GATES).get("model", {}).get(kernel)
    cost = gates and results.added_by_gate(gates, "private-stack")
    rate = found.switches(NGINX, kernel, row, "erim")
    return cost * rate / 10**4 if cost and rate is not None else None


def _one_worker(found: Results, kernels: Kernels) -> Content:
    rows, printed = one_worker(), paper.load()
    columns = [Column("", "KiB", list(map(size_of, rows)))]
    for kernel, each in kernels.items():
        columns += _throughputs(rows, kernel, each)
        if each.clock == "model":
            shares = [cells.number(_share_of_gates(found, kernel, row), 2, "%") for row in rows]
            columns.append(Column(kernel, _SWITCHES, _switches(found, NGINX, kernel, rows, "erim")))
            columns.append(Column(kernel, "in gates", shares))
    rates = [cells.number(printed.per_million_cycles(printed.nginx[row]), 1) for row in rows]
    columns += [*_printed_throughputs(rows), Column("paper", _SWITCHES, rates, True)]
    remark = "The share in gates is the switches times what Table 2 has for a private stack."
    return columns, 0, [ON_NGINX, _ON_SWITCHES, remark]


def _rows_of(kernels: Kernels) -> list[str]:
    return list(dict.fromkeys(row for each in kernels.values() for row in each.benchmarks))


def _overheads(each: Comparison, rows: list[str], setup: str, over: str) -> list[str]:
    """Each row's, and then their geomean."""
    return [cells.overhead(each, some, setup, over) for some in (*([row] for row in rows), rows)]


def _sqlite(found: Results, kernels: Kernels) -> Content:
    printed = paper.load()
    rows = list(dict.fromkeys([*printed.sqlite, *_rows_of(kernels)]))
    columns = [Column("", "Test", [*rows, "Geomean"])]
    for kernel, each in kernels.items():
        rates = _switches(found, SQLITE, kernel, rows, "erim")
        columns.append(Column(kernel, _SWITCHES, [*rates, ""]))
        columns.append(Column(kernel, "overhead", _overheads(each, rows, "erim", "native")))
    theirs = [printed.sqlite.get(row) for row in rows]
    rates = [cells.number(printed.per_million_cycles(row), 1) for row in theirs]
    percents = [*(row.overhead if row else None for row in theirs), printed.sqlite_geomean]
    columns.append(Column("paper", _SWITCHES, [*rates, ""], True))
    columns.append(Column("paper", "overhead", [cells.number(p, 2, "%") for p in percents], True))
    remark = "The paper lists only its busiest tests. Both geomeans are over all 32."
    return columns, 1, [remark, _ON_SWITCHES]


def _pointers(_: Results, kernels: Kernels) -> Content:
    rows, printed = _rows_of(kernels), paper.load().pointer_geomeans
    columns = [Column("", "Program", [*rows, "Geomean", "Geomean, paper"])]
    for kernel, each in kernels.items():
        for setup, theirs in printed.items():
            ours = _overheads(each, rows, setup, "native")
            columns.append(Column(kernel, setup.upper(), [*ours, cells.number(theirs, 1, "%")]))
    return columns, 2, [ON_POINTERS, "CPS and CPI are the same passes with a writable region."]


def _switch_rates(found: Results, kernels: Kernels) -> Content:
    rows, printed = _rows_of(kernels), paper.load()
    absent = [applications.NOT_RUN] * len(printed.spec)
    columns = [Column("", "Program", [*rows, *printed.spec])]
    for kernel, each in kernels.items():
        rates = _switches(found, POINTERS, kernel, rows, "erim-cpi")
        overheads = _overheads(each, rows, "erim-cpi", "cpi")[:-1]
        columns.append(Column(kernel, _SWITCHES, rates + absent))
        columns.append(Column(kernel, "over CPI", overheads + absent))
    theirs = [*(None for _ in rows), *printed.spec.values()]
    rates = [cells.number(printed.per_million_cycles(row), 1) for row in theirs]
    overheads = [cells.number(row.overhead if row else None, 2, "%") for row in theirs]
    columns += [
        Column("paper", _SWITCHES, rates, True),
        Column("paper", "over CPI", overheads, True),
    ]
    return columns, 0, [ON_POINTERS, _ON_SWITCHES]


@dataclass(frozen=True)
class Layout:
    number: str
    name: str
    subject: str
    suite: str
    fill: Callable[[Results, Kernels], Content]

    @property
    def anchor(self) -> str:
        return f"table{self.number}-erim-{self.name}"

    @property
    def title(self) -> str:
        return f"{paper.NAME} {names.title('table', self.number, self.subject)}"


LAYOUTS = (
    Layout("2", "calls", "The cost of a call", GATES, _calls),
    Layout("3", "workers", "NGINX with several workers", NGINX, _workers),
    Layout("4", "nginx", "NGINX with one worker", NGINX, _one_worker),
    Layout("5", "sqlite", "SQLite's speedtest1 in Node.js", SQLITE, _sqlite),
    Layout("6", "switches", "What gates add to CPI", POINTERS, _switch_rates),
    Layout("", "pointers", "with CPS and CPI, over no protection", POINTERS, _pointers),
    Layout("", "interception", "with its two ways to intercept", GATES, _interception),
)


def _table(layout: Layout, found: Results, clock: Clock, kernels: Kernels) -> Table:
    columns, totals, remarks = layout.fill(found, kernels)
    if any(" [" in cell for column in columns for cell in column.cells):
        remarks.append(notes.BRACKETS)
    remarks.append(paper.load().credit)
    subject = f"{paper.NAME}: {layout.subject}" if layout.number else layout.title
    return Table(layout.title, subject, clocks.describe(clock), columns, totals, remarks)


def measured(found: Results) -> Iterator[tuple[str, Table]]:
    """Each with the stem of its files."""
    for layout in LAYOUTS:
        for clock, kernels in found.of(layout.suite).items():
            yield f"{layout.anchor}-{clock}", _table(layout, found, clock, kernels)
