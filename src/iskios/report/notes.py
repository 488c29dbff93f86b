"""The sentences that qualify the numbers: what is missing, and what the paper's figures are."""

from collections import defaultdict

from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.intervals import CONFIDENCE
from iskios.report.numbers import percent
from iskios.report.paper import load_paper

INCOMPLETE = "†"
MISPRINTED = "‡"
BRACKETS = f"Brackets hold the {CONFIDENCE:.0%} confidence interval of an overhead."

# The paper's rows are rounded, so a geomean of them may be off by this many points.
_ROUNDING = 0.1


def gap_mark(comparison: Comparison, variant: str) -> str:
    """A mark if this variant's geomean lacks a row of our table or of the paper's."""
    lacks = comparison.geomeans[variant].lacks or comparison.paper_rows_not_run
    return INCOMPLETE if lacks else ""


def misprint_mark(comparison: Comparison, variant: str) -> str:
    """A mark if the paper's geomean for this variant disagrees with the paper's rows."""
    printed = comparison.paper_geomean(variant)
    if comparison.paper is None or printed is None:
        return ""
    from_rows = comparison.paper.geomean_of_rows(variant)
    return MISPRINTED if from_rows is not None and abs(from_rows - printed) > _ROUNDING else ""


def on_geomeans(comparison: Comparison) -> list[str]:
    """What must stand beside the geomeans wherever they are shown."""
    variants_by_gap = defaultdict(list)
    for variant in comparison.others:
        if lacks := comparison.geomeans[variant].lacks:
            gap = ", ".join(f"{comparison.benchmarks[n].label} ({why})" for n, why in lacks.items())
            variants_by_gap[gap].append(variant)
    notes = [
        f"{INCOMPLETE} The {comparison.suite} geomean of {', '.join(variants)} lacks {gap}."
        for gap, variants in variants_by_gap.items()
    ]
    if absent := comparison.paper_rows_not_run:
        notes.append(
            f"{INCOMPLETE} Not run, so in the paper's {comparison.suite} geomeans but not in "
            f"ours: {', '.join(absent)}."
        )
    for variant in comparison.others:
        geomean = comparison.geomeans[variant]
        if geomean.count and geomean.overhead is None:
            notes.append(
                f"{variant} at least doubles a {comparison.suite} row, which leaves the paper's "
                f"geomean undefined. Its geomean slowdown is {percent(geomean.slowdown)}."
            )
        if comparison.paper and misprint_mark(comparison, variant):
            paper = comparison.paper
            notes.append(
                f"{MISPRINTED} The paper's Table {paper.number} prints "
                f"{percent(paper.geomeans[variant])} for {variant}, but its own "
                f"{len(paper.labels)} rows give {percent(paper.geomean_of_rows(variant))}."
            )
    return notes


def on_table(comparison: Comparison) -> list[str]:
    """Everything that a table needs in order to stand alone."""
    if comparison.suite == SIZE_SUITE:
        notes = [
            "Linux pads .text to steps of 2 MiB, so the sum of the function sizes is the finer "
            "measure. The paper gives .text, loaded modules included, of another configuration."
        ]
    else:
        notes = on_geomeans(comparison) + _on_statistics(comparison)
    return notes + _on_gaps(comparison) + _on_paper(comparison)


def on_arithmetic() -> str:
    """The formulas, with the paper's largest application overhead as the example."""
    table = load_paper().tables["macro"]
    variant = max(table.geomeans, key=table.geomeans.__getitem__)
    return (
        "As in the paper, overhead is x/base - 1 where lower is better and 1 - x/base where "
        "higher is better, and a geomean is the geometric mean of 1 + overhead. That understates "
        "a loss of throughput, so such tables also give the slowdown, base/x - 1. For example, "
        f"the paper's Table {table.number} prints {percent(table.geomeans[variant])} for "
        f"{variant}; counted as a slowdown, the same column is "
        f"{percent(table.slowdown_geomean(variant))}."
    )


def _on_statistics(comparison: Comparison) -> list[str]:
    notes = []
    counts = {len(result.samples) for result in comparison.results.values() if result.samples}
    if max(counts, default=0) > 1:
        span = f"{min(counts)} to {max(counts)}" if len(counts) > 1 else str(max(counts))
        notes.append(f"Means of {span} repetitions, ± one standard deviation.")
    elif counts:
        notes.append("Each value was measured once, so there are no confidence intervals.")
    if any(change.interval for change in comparison.changes.values()):
        notes.append(BRACKETS)
    if comparison.has_higher_is_better:
        derived = " The paper prints no slowdowns; those in its columns are from its means."
        notes.append(
            "Where higher is better, overhead is 1 - x/base and slowdown is base/x - 1."
            + (derived if comparison.paper else "")
        )
    if len(comparison.hosts) > 1:
        notes.append(
            f"Values from several hosts are pooled ({', '.join(comparison.hosts)}), so a "
            "difference between the machines can pass for one between the variants."
        )
    return notes


def _on_gaps(comparison: Comparison) -> list[str]:
    notes = []
    partial = [
        f"{comparison.benchmarks[name].label} on {variant} "
        f"({result.failures} of {result.failures + len(result.samples)})"
        for (name, variant), result in comparison.results.items()
        if result.failures and result.samples
    ]
    if partial:
        notes.append(f"Failed repetitions, left out of the means: {', '.join(partial)}.")
    columns = comparison.paper.rows if comparison.paper else {}
    if absent := [variant for variant in columns if variant not in comparison.variants]:
        notes.append(f"In the paper's table, but not run here: {', '.join(absent)}.")
    return notes


def _on_paper(comparison: Comparison) -> list[str]:
    paper = load_paper()
    if comparison.paper:
        return [
            f"Columns marked paper are not our measurements. They are from Table "
            f"{comparison.paper.number} of {paper.citation} ({paper.platform})."
        ]
    if comparison.counterpart and comparison.baseline != paper.baseline:
        return [f"The paper's figures are left out: their baseline is {paper.baseline}."]
    return []
