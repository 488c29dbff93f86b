"""The sentences that qualify the numbers: what is missing, and what the paper's figures are."""

from collections import defaultdict
from itertools import islice, product

from iskios.report import applications, names, views
from iskios.report.arithmetic import ABOUT_ZERO
from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.intervals import CONFIDENCE
from iskios.report.numbers import percent
from iskios.report.paper import Paper, PaperTable, Quoted, load_paper
from iskios.report.views import View

INCOMPLETE = "†"
MISPRINTED = "‡"
BRACKETS = f"Brackets hold the {CONFIDENCE:.0%} confidence interval of an overhead."

# The paper's rows are rounded, so a geomean of them may be off by this many points.
_ROUNDING = 0.1
_MOST_GAPS_READ = 100
_SAME_ROWS = (
    "The geomeans marked same rows are over the rows that both this run and the paper have. "
    "Above them, the paper's are over all its rows."
)


def counterpart(comparison: Comparison) -> PaperTable | None:
    """The paper's table if it has our baseline and some of our rows, whatever our variants."""
    table = comparison.counterpart
    if table is None or table.baseline != comparison.baseline:
        return None
    return table if any(name in comparison.benchmarks for name in table.labels) else None


def shared_rows(comparison: Comparison, variant: str) -> list[str]:
    """The paper's rows that are in our geomean of this variant."""
    table, lacks = counterpart(comparison), comparison.geomeans[variant].lacks
    labels = table.labels if table else {}
    return [name for name in labels if name in comparison.benchmarks and name not in lacks]


def absent_labels(comparison: Comparison) -> list[str]:
    """The paper's rows that no variant ran."""
    return [names.label(comparison.suite, name) for name in _absent_rows(comparison)]


def gap_mark(comparison: Comparison, variant: str) -> str:
    """A mark if this variant's geomean lacks a row of our table or of the paper's."""
    lacks = comparison.geomeans[variant].lacks or _absent_rows(comparison)
    return INCOMPLETE if lacks else ""


def misprint_mark(comparison: Comparison, variant: str) -> str:
    """A mark if the paper's geomean for this variant disagrees with the paper's rows."""
    if comparison.paper is None or (printed := comparison.paper.geomeans.get(variant)) is None:
        return ""
    from_rows = comparison.paper.by_own_formula(variant)
    return MISPRINTED if from_rows is not None and abs(from_rows - printed) > _ROUNDING else ""


def on_geomeans(comparison: Comparison, variants: list[str] | None = None) -> list[str]:
    """What must stand beside the geomeans wherever they are shown."""
    variants = comparison.others if variants is None else variants
    notes = _on_lacking_rows(comparison, variants)
    for variant in variants:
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
                f"{len(paper.labels)} rows give {percent(paper.by_own_formula(variant))}."
            )
    return notes


def on_table(shown: Comparison | View, *, same_rows: bool = False) -> list[str]:
    """Everything that a table needs in order to stand alone."""
    view = shown if isinstance(shown, View) else views.whole(shown)
    comparison = view.comparison
    if comparison.suite == SIZE_SUITE:
        notes = [
            "Linux pads .text to steps of 2 MiB, so the sum of the function sizes is the finer "
            "measure. The paper gives .text, loaded modules included, of another configuration.",
            *on_imports(comparison),
        ]
    else:
        notes = on_geomeans(comparison, view.variants) + [_SAME_ROWS] * same_rows
        notes += _on_statistics(view) + on_own_formula(view)
    notes += applications.on_origin(comparison) + _on_gaps(view) + on_quoted(view)
    return [*view.cuts, *notes, *_on_paper(view)]


def on_quoted(view: View) -> list[str]:
    """What the paper's text says of the variants that its tables lack."""
    if not (table := counterpart(view.comparison)):
        return []
    quoted = (name for name in view.variants if name in table.quoted)
    return [_on_quote(table, name, table.quoted[name]) for name in quoted]


def on_own_formula(view: View) -> list[str]:
    table = counterpart(view.comparison)
    if not table or table.formula != "iskios-2019":
        return []
    ours = (
        f"{percent(view.comparison.geomean_by(table.formula, v))} for {v}" for v in view.variants
    )
    return [
        "A plain geomean here is that of 1 + overhead, for the paper's rows too. The paper prints "
        f"the geomean of the percentages, with {ABOUT_ZERO:g} for each ~0, shown here as 0. "
        f"Taken so, ours are {', '.join(ours)}."
    ]


def on_imports(comparison: Comparison) -> list[str]:
    """Only the clock `imported` says so itself."""
    if not comparison.has_imported_rows or comparison.clock == "imported":
        return []
    return [f"The {comparison.suite} suite holds imported values, which this run did not measure."]


def on_hosts(comparison: Comparison) -> list[str]:
    notes = on_imports(comparison)
    if len(comparison.hosts) > 1:
        notes.append(
            f"Values from several hosts are pooled ({names.listed(comparison.hosts)}), so a "
            "difference between the machines can pass for one between the variants."
        )
    return notes


def on_source(number: int | str, paper: Paper | None = None) -> str:
    paper = paper or load_paper()
    return (
        f"Columns marked paper are not our measurements. They are from Table {number} of "
        f"{paper.citation} ({paper.platform})."
    )


def on_arithmetic(paper: Paper) -> str:
    """The formulas, with the paper's largest application overhead as the example."""
    if (table := paper.tables.get(applications.SUITE)) is None:
        return (
            "Overhead is x/base - 1 where lower is better and 1 - x/base where higher is better. "
            "The paper's geomean is that of the percentages themselves, and its claims are judged "
            f"by it, with any overhead below {ABOUT_ZERO:g}% counted as that. Rows without a cost "
            "pull such a mean far down. So all other geomeans here are those of 1 + overhead, as "
            "in the 2021 paper, and only they can be held against another paper's."
        )
    variant = max(table.geomeans, key=table.geomeans.__getitem__)
    return (
        "As in the paper, overhead is x/base - 1 where lower is better and 1 - x/base where "
        "higher is better, and a geomean is the geometric mean of 1 + overhead. That understates "
        "a loss of throughput, so such tables also give the slowdown, base/x - 1. For example, "
        f"the paper's Table {table.number} prints {percent(table.geomeans[variant])} for "
        f"{variant}; counted as a slowdown, the same column is "
        f"{percent(table.slowdown_geomean(variant))}."
    )


def on_rival(paper: Paper) -> str:
    return (
        f"{paper.rival} is from {paper.citation}. Its authors measured {paper.platform}. Its "
        "tables end in the arithmetic mean of the overheads, and its claims are judged by that."
    )


def _absent_rows(comparison: Comparison) -> list[str]:
    table = counterpart(comparison)
    is_compared = table and not {*table.rows, *table.quoted, *table.columns}.isdisjoint(
        comparison.others
    )
    rows = table.labels if table and is_compared else applications.paper_rows(comparison)
    return [name for name in rows if name not in comparison.benchmarks]


def _on_lacking_rows(comparison: Comparison, variants: list[str]) -> list[str]:
    suite, absent = comparison.suite, _absent_rows(comparison)
    unfilled = {n for n in absent if applications.status(suite, n) == applications.NEEDS_PHORONIX}
    variants_by_gap = defaultdict(list)
    for variant in variants:
        lacks, gaps = comparison.geomeans[variant].lacks, []
        for name, why in islice(lacks.items(), _MOST_GAPS_READ):
            if applications.status(suite, name, why) == applications.NEEDS_PHORONIX:
                unfilled.add(name)
            else:
                gaps.append(f"{names.label(suite, name)} ({why})")
        if gaps:
            unread = max(0, len(lacks) - _MOST_GAPS_READ)
            variants_by_gap[names.listed(gaps, len(gaps) + unread)].append(variant)

    notes = [
        f"{INCOMPLETE} The {suite} geomean of {names.listed(lacking)} lacks {gap}."
        for gap, lacking in variants_by_gap.items()
    ]
    if unfilled:
        notes.append(
            f"{INCOMPLETE} The {suite} geomeans lack the rows that only the Phoronix Test Suite "
            f"can fill ({applications.NEEDS_PHORONIX}): "
            f"{', '.join(names.label(suite, name) for name in sorted(unfilled))}."
        )
    if not_run := [names.label(suite, name) for name in absent if name not in unfilled]:
        notes.append(
            f"{INCOMPLETE} Not run, so in the paper's {suite} geomeans but not in ours: "
            f"{', '.join(not_run)}."
        )
    return notes


def _cells(view: View) -> list[tuple[str, str]]:
    comparison = view.comparison
    measured = [name for name in view.benchmarks if name in comparison.benchmarks]
    return list(product(measured, [comparison.baseline, *view.variants]))


def _on_statistics(view: View) -> list[str]:
    comparison, notes = view.comparison, []
    counts = {len(comparison.results[cell].samples) for cell in _cells(view)} - {0}
    if max(counts, default=0) > 1:
        span = f"{min(counts)} to {max(counts)}" if len(counts) > 1 else str(max(counts))
        share = " as a share of the mean" if comparison.suite == applications.SUITE else ""
        notes.append(f"Means of {span} repetitions, ± one standard deviation{share}.")
    elif counts:
        notes.append("Each value was measured once, so there are no confidence intervals.")
    if any(comparison.changes[cell].interval for cell in _cells(view)):
        notes.append(BRACKETS)
    if comparison.has_higher_is_better and comparison.source.rival:
        notes.append("Where higher is better, our overhead is 1 - x/base.")
    elif comparison.has_higher_is_better:
        derived = " The paper prints no slowdowns; those in its columns are from its means."
        notes.append(
            "Where higher is better, overhead is 1 - x/base and slowdown is base/x - 1."
            + (derived if comparison.paper and not view.part else "")
        )
    return notes + on_hosts(comparison)


def _on_gaps(view: View) -> list[str]:
    comparison, notes = view.comparison, []
    results = {cell: comparison.results[cell] for cell in _cells(view)}
    partial = [
        f"{names.label(comparison.suite, name)} on {variant} "
        f"({result.failures} of {result.failures + len(result.samples)})"
        for (name, variant), result in results.items()
        if result.failures and result.samples
    ]
    if partial:
        notes.append(f"Failed repetitions, left out of the means: {names.listed(partial)}.")
    columns = comparison.paper.rows if comparison.paper and not view.part else {}
    if absent := [variant for variant in columns if variant not in comparison.variants]:
        notes.append(f"In the paper's table, but not run here: {', '.join(absent)}.")
    return notes


def _on_quote(table: PaperTable, variant: str, quoted: Quoted) -> str:
    sentence = (
        f"For {variant} the paper prints no rows. Its section {quoted.section} gives a geomean "
        f"of about {quoted.geomean:g}%"
    )
    if quoted.maximum is not None:
        where = table.labels[quoted.maximum_at] if quoted.maximum_at else "an unnamed row"
        sentence += f" and a maximum of about {quoted.maximum:g}%, for {where}"
    if not quoted.sign_is_known:
        sentence += f", of unknown sign: it drops the minus of Table {table.number}'s pkk geomean"
    return f"{sentence}."


def _on_paper(view: View) -> list[str]:
    comparison, paper = view.comparison, view.comparison.source
    if comparison.paper and not view.part:
        return [on_source(comparison.paper.number, paper)]
    if paper.rival:
        return [
            f"Rows marked paper are not our measurements. They are from the text of "
            f"{paper.citation} ({paper.platform})."
        ]
    if comparison.counterpart and comparison.baseline != paper.baseline:
        return [f"The paper's figures are left out: their baseline is {paper.baseline}."]
    return []
