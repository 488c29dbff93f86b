"""Titles, labels and file names of tables and figures."""

import hashlib
import re
from collections.abc import Collection
from itertools import islice

from iskios.report import applications, clocks
from iskios.report.comparison import Comparison
from iskios.report.paper import Paper, labels_of

PAGE = "index.html"
MARKDOWN_PAGE = "index.md"
LATEX_WRAPPER = "all-tables.tex"
CLAIMS_FILE = "claims.json"
SUMMARY_FILE = "summary.csv"
CHECKS_STEM = "table-checks"
CLAIMS_STEM = "table-claims"
OVERVIEW_STEM = "table-overview"
COMPATIBILITY_STEM = "table-compatibility"
SCAN_COST_STEM = "table-scan-cost"
OPTIMISATIONS_STEM = "table-optimisations"
OPTIONS_STEM = "table-options"
TARGETS_STEM = "table-targets"
FOOTPRINTS_STEM = "table-footprints"
READ_COUNTS_STEM = "table-read-counts"
LEVELS_STEM = "table-levels"
RIVAL_COSTS_STEM = "table-rivals-costs"
RIVAL_STOPS_STEM = "table-rivals-stops"

_FIXED_FILES = (PAGE, MARKDOWN_PAGE, LATEX_WRAPPER, CLAIMS_FILE, SUMMARY_FILE)
_GENERATED = re.compile(
    rf"({CHECKS_STEM}|{CLAIMS_STEM}|{COMPATIBILITY_STEM}|{OVERVIEW_STEM}|{SCAN_COST_STEM}"
    rf"|{OPTIONS_STEM}"
    rf"|{OPTIMISATIONS_STEM}|{TARGETS_STEM}|{FOOTPRINTS_STEM}|{READ_COUNTS_STEM}|{LEVELS_STEM}"
    rf"|{RIVAL_COSTS_STEM}|{RIVAL_STOPS_STEM}|table1?-erim-(rules|survey|targets))\.(md|csv|tex)"
    rf"|(table|figure)\w*-.+-({'|'.join(clocks.DESCRIPTIONS)})\.(md|csv|tex|pdf|png)"
)
_LONGEST_LIST = 32


def is_generated(file_name: str) -> bool:
    """Whether a file in report/ is ours to replace."""
    return file_name in _FIXED_FILES or _GENERATED.fullmatch(file_name) is not None


def subject(comparison: Comparison) -> str:
    if comparison.suite == applications.DISPLACED_SUITE:
        return applications.DISPLACED_TITLE
    if comparison.suite == applications.SUITE_OF_KRX:
        return applications.TITLE_OF_KRX
    return comparison.counterpart.title if comparison.counterpart else comparison.suite


def label(suite: str, benchmark: str) -> str:
    """The paper's name for a benchmark, if it has one."""
    suite = applications.SUITE if suite == applications.DISPLACED_SUITE else suite
    return labels_of(suite).get(benchmark, benchmark)


def listed(items: Collection[str], total: int | None = None) -> str:
    """A list for a sentence, cut where it would swamp it. `total` counts items not passed too."""
    shown = list(islice(items, _LONGEST_LIST))
    more = (total or len(items)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def shortened(name: str, most: int) -> str:
    """Keep both ends, since names that share a start often differ in their end."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def table_number(comparison: Comparison) -> str:
    return str(comparison.counterpart.number) if comparison.counterpart else ""


def figure_number(comparison: Comparison) -> str:
    return (comparison.counterpart.figure or "") if comparison.counterpart else ""


def title(kind: str, number: str, about: str) -> str:
    return f"{kind.capitalize()} {number}: {about}" if number else about


def of_rival(paper: Paper, numbered_title: str) -> str:
    """Both papers have a Table 3."""
    return f"{paper.rival} {numbered_title}"


def table_title(comparison: Comparison) -> str:
    return title("table", table_number(comparison), subject(comparison))


def figure_title(comparison: Comparison) -> str:
    return title("figure", figure_number(comparison), subject(comparison))


def stem(kind: str, number: str, comparison: Comparison, part: int = 0) -> str:
    further = f"-further{part}" if part else ""
    return f"{kind}{number}-{_slug(comparison.suite)}{further}-{comparison.clock}"


def table_stem(comparison: Comparison) -> str:
    """For example `table4-latency-model`."""
    return stem("table", table_number(comparison), comparison)


def figure_stem(comparison: Comparison) -> str:
    """For example `figure1a-latency-model`."""
    return stem("figure", figure_number(comparison), comparison)


def slug(name: str) -> str:
    """A safe file name. Where that loses something, a digest keeps two names apart."""
    safe = re.sub(r"[^a-z0-9]+", "_", name.lower())[:40]
    return name if name == safe else f"{safe}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _slug(suite: str) -> str:
    return suite if suite == applications.DISPLACED_SUITE or labels_of(suite) else slug(suite)


def without_clock(file_stem: str) -> str:
    return re.sub(rf"-({'|'.join(clocks.DESCRIPTIONS)})$", "", file_stem)
