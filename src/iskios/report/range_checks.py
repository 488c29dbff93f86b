"""What each of kR^X's levels of optimisation removes, from the counts in its kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from iskios.measure.read_counts import KernelReads
from iskios.report.paper import load_paper

ShareName = Literal["flag-saves", "leas", "checks", "safe-reads"]
LEVELS = ("krx-sfi-O0", "krx-sfi-O1", "krx-sfi-O2", "krx-sfi-O3")
# The level that removes them, their count, and their name in a sentence.
_REMOVED: dict[ShareName, tuple[int, str, str]] = {
    "flag-saves": (1, "checks_saving_flags", "pairs of pushfq and popfq"),
    "leas": (2, "checks_with_lea", "leas"),
    "checks": (3, "checks", "checks"),
}


@dataclass(frozen=True)
class Share:
    title: str
    account: str
    """Its counts, or why there are none, as a sentence without its stop."""
    percent: float | None = None


def share(name: ShareName, counted: Sequence[KernelReads]) -> Share:
    own_name = load_paper("krx").other_names
    kernels = {own_name.get(each.variant, each.variant): each for each in counted}
    return _safe_reads(kernels) if name == "safe-reads" else _removed(kernels, *_REMOVED[name])


def _removed(kernels: dict[str, KernelReads], level: int, count: str, things: str) -> Share:
    title, pair = f"O{level} removes {things}", LEVELS[level - 1 : level + 1]
    if absent := [name for name in pair if name not in kernels]:
        return Share(title, f"The run has no counts of {' or '.join(absent)}")
    before, after = (getattr(kernels[name], count) for name in pair)
    account = f"{pair[0]} has {before:,} {things}, and {pair[1]} has {after:,}"
    return Share(title, account, 100 * (1 - after / before) if before else None)


def _safe_reads(kernels: dict[str, KernelReads]) -> Share:
    title = "Reads of a fixed address"
    if not (kernel := next((kernels[name] for name in LEVELS if name in kernels), None)):
        return Share(title, f"The run has no counts of {', '.join(LEVELS)}")
    reads = kernel.reads_needing_check + kernel.reads_needing_none
    if (fixed := kernel.reads_at_fixed_address) is None:
        return Share(
            title,
            f"{kernel.reads_needing_none:,} of the {reads:,} reads of {kernel.variant} need no "
            "check, but that count includes stack reads and updates in place, and the paper's "
            "does not",
        )
    account = f"{fixed:,} of the {reads:,} reads of {kernel.variant} have a fixed address"
    return Share(title, account, 100 * fixed / reads if reads else None)
