"""The counts of kR^X's range checks, and what each level removes, as tables."""

from collections.abc import Sequence
from typing import get_args

import pandas as pd

from iskios.measure.read_counts import KernelReads
from iskios.report import applications, clocks, numbers, range_checks
from iskios.report.paper import load_paper
from iskios.report.range_checks import Share, ShareName
from iskios.report.tables import Column, Table

COUNTS_TITLE = "Reads and range checks in kR^X's kernels"
LEVELS_TITLE = "What each of kR^X's levels removes"
_HEADINGS = {
    "reads_needing_check": ("reads", "need a check"),
    "reads_needing_none": ("reads", "need none"),
    "checks": ("checks", "all"),
    "checks_with_lea": ("checks", "with a lea"),
    "checks_saving_flags": ("checks", "inside pushfq/popfq"),
}


def lay_out_counts(kernels: Sequence[KernelReads]) -> Table:
    columns = [Column("", "Kernel", [each.variant for each in kernels])]
    for count, (group, label) in _HEADINGS.items():
        columns.append(Column(group, label, [f"{getattr(each, count):,}" for each in kernels]))
    remark = (
        "Instructions in vmlinux, as the audit finds them, without the code that is freed after "
        "boot. Reads of a fixed address or near the stack pointer, and updates in place, need no "
        "check. Pops and returns are not counted."
    )
    return Table(COUNTS_TITLE, COUNTS_TITLE, clocks.describe("static"), columns, 0, [remark])


def counts_frame(kernels: Sequence[KernelReads]) -> pd.DataFrame:
    return pd.DataFrame(each.model_dump() for each in kernels)


def _shares(kernels: Sequence[KernelReads]) -> dict[str, Share]:
    return {name: range_checks.share(name, kernels) for name in get_args(ShareName)}


def lay_out_levels(kernels: Sequence[KernelReads]) -> Table:
    paper, shares = load_paper("krx"), _shares(kernels)
    ours = [
        applications.NOT_RUN if each.percent is None else numbers.percent(each.percent)
        for each in shares.values()
    ]
    papers = [f"{paper.range_checks[name]:g}%" for name in shares]
    columns = [
        Column("", "Share", [each.title for each in shares.values()]),
        Column("", "ours", ours),
        Column("", "paper", papers, from_paper=True),
        Column("", "From", [each.account for each in shares.values()], prose=True),
    ]
    source = (
        "The column marked paper is not our measurement. It is from section 5.1.2 of "
        f"{paper.citation}, which gives the share of the checks as about one in two."
    )
    return Table(LEVELS_TITLE, LEVELS_TITLE, clocks.describe("static"), columns, 0, [source])


def levels_frame(kernels: Sequence[KernelReads]) -> pd.DataFrame:
    papers = load_paper("krx").range_checks
    records = [(name, s.percent, papers[name], s.account) for name, s in _shares(kernels).items()]
    return pd.DataFrame(records, columns=["share", "percent", "paper_percent", "from"]).round(6)
