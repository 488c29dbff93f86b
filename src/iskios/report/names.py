"""Titles and file names of tables and figures."""

import hashlib
import re

from iskios.report import clocks
from iskios.report.comparison import Comparison

CHECKS_STEM = "table-checks"
SCAN_COST_STEM = "table-scan-cost"
_GENERATED = re.compile(
    rf"index\.html|summary\.csv|({CHECKS_STEM}|{SCAN_COST_STEM})\.(md|csv|tex)"
    rf"|(table|figure)\w*-.+-({'|'.join(clocks.DESCRIPTIONS)})\.(md|csv|tex|pdf|png)"
)


def is_generated(file_name: str) -> bool:
    """Whether a file in report/ is ours to replace."""
    return _GENERATED.fullmatch(file_name) is not None


def subject(comparison: Comparison) -> str:
    return comparison.counterpart.title if comparison.counterpart else comparison.suite


def table_title(comparison: Comparison) -> str:
    return _title("Table", _table_number(comparison), comparison)


def figure_title(comparison: Comparison) -> str:
    return _title("Figure", _figure_number(comparison), comparison)


def table_stem(comparison: Comparison) -> str:
    """For example `table4-latency-model`."""
    return f"table{_table_number(comparison)}-{_slug(comparison.suite)}-{comparison.clock}"


def figure_stem(comparison: Comparison) -> str:
    """For example `figure1a-latency-model`."""
    return f"figure{_figure_number(comparison)}-{_slug(comparison.suite)}-{comparison.clock}"


def _table_number(comparison: Comparison) -> str:
    return str(comparison.counterpart.number) if comparison.counterpart else ""


def _figure_number(comparison: Comparison) -> str:
    return (comparison.counterpart.figure or "") if comparison.counterpart else ""


def _title(kind: str, number: str, comparison: Comparison) -> str:
    return f"{kind} {number}: {subject(comparison)}" if number else subject(comparison)


def _slug(suite: str) -> str:
    """A safe file name. Where that loses something, a digest keeps two suites apart."""
    slug = re.sub(r"[^a-z0-9]+", "_", suite.lower())[:40]
    return slug if slug == suite else f"{slug}_{hashlib.sha256(suite.encode()).hexdigest()[:8]}"
