"""What sets Table 1 apart: rows that only the Phoronix Test Suite can fill, and small sizes."""

from functools import cache

from iskios.applications.suite import DISPLACED, TABLE_1, ApplicationsSuite, NeedsPhoronix
from iskios.measure import suites
from iskios.report.comparison import Comparison
from iskios.report.paper import load_paper

SUITE = TABLE_1
DISPLACED_SUITE = DISPLACED
DISPLACED_TITLE = "Applications from Debian's packages"
NEEDS_PHORONIX = "needs-phoronix"
NOT_RUN = "not run"
SUITE_OF_KRX = "macro-krx"
TITLE_OF_KRX = "kR^X's applications on other kernels"
_SUITE_OF_2019 = "macro-2019"
_EMULATED_CLOCKS = ("model", "instructions", "wall-emulated")


@cache
def not_in_debian() -> frozenset[str]:
    suite = suites.load()[SUITE]
    benchmarks = suite.benchmarks if isinstance(suite, ApplicationsSuite) else {}
    return frozenset(name for name, each in benchmarks.items() if isinstance(each, NeedsPhoronix))


def status(suite: str, benchmark: str, recorded: str = NOT_RUN) -> str:
    """The word for a cell without a value, given what the run recorded for it."""
    if suite == SUITE and benchmark in not_in_debian() and recorded in ("skipped", NOT_RUN):
        return NEEDS_PHORONIX
    return recorded


def paper_rows(comparison: Comparison) -> list[str]:
    """Table 1 lists all the paper's rows, run or not, unless it shares none with the paper."""
    labels = load_paper().tables[SUITE].labels
    is_table_1 = comparison.suite == SUITE and any(name in comparison.benchmarks for name in labels)
    return list(labels) if is_table_1 else []


def on_origin(comparison: Comparison) -> list[str]:
    remarks, table = [], comparison.counterpart
    suite = SUITE_OF_KRX if table and SUITE_OF_KRX in table.joins else comparison.suite
    is_small = comparison.clock in _EMULATED_CLOCKS
    if is_small and suite in (SUITE, DISPLACED_SUITE, _SUITE_OF_2019, SUITE_OF_KRX):
        remarks.append(
            "Under emulation the applications come from Debian's packages and run at a small size. "
            "The paper ran the profiles of the Phoronix Test Suite at their full size."
        )
    return remarks + on_stand_ins(suite)


def on_stand_ins(suite: str) -> list[str]:
    remarks = []
    if suite in (_SUITE_OF_2019, SUITE_OF_KRX):
        remarks.append(
            "Debian lacks PyBench and PHPBench. Their rows run scripts of ours on its interpreters."
        )
    if suite == SUITE_OF_KRX:
        remarks.append("IOzone is not free. In its place dd writes and reads a file.")
    return remarks
