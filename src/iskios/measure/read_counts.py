"""read-counts.json: the reads and the range checks in each kR^X kernel.

They are no rows of measurements.csv, where they would enter geomeans and comparisons.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from pydantic import NonNegativeInt

from iskios import audit
from iskios.datafiles import Record, read_text, read_yaml, validate
from iskios.variants import Variant

FILE = "read-counts.json"
_IN_SIZES = "read_counts"


class KernelReads(Record):
    """Numbers of instructions in vmlinux."""

    variant: str
    reads_needing_check: NonNegativeInt
    reads_needing_none: NonNegativeInt
    reads_at_fixed_address: NonNegativeInt | None = None
    """The absolute and %rip-relative ones among the last, if the audit counts them apart."""
    checks: NonNegativeInt
    checks_with_lea: NonNegativeInt
    checks_saving_flags: NonNegativeInt


def for_sizes(variant: Variant, vmlinux: Path) -> dict[str, dict[str, int]]:
    """What a kernel adds to its sizes.json. Nothing if it has no range checks."""
    if "range-checks" not in variant.declared:
        return {}
    return {_IN_SIZES: asdict(audit.count_reads(vmlinux))}


def from_sizes(path: Path, variant: str) -> KernelReads | None:
    counts = json.loads(read_text(path)).get(_IN_SIZES)
    return validate({"variant": variant, **counts}, KernelReads, path) if counts else None


def as_json(kernels: Iterable[KernelReads]) -> str:
    return json.dumps([each.model_dump() for each in kernels], indent=2) + "\n"


def of_run(run_dir: Path) -> list[KernelReads]:
    path = run_dir / FILE
    return read_yaml(path, list[KernelReads]) if path.exists() else []
