"""Table 1 and the survey of section 4, from the sequences that our binaries hold."""

from collections import Counter

from iskios.erim.survey import Survey
from iskios.report import names
from iskios.report.erim import cells, paper
from iskios.report.tables import Column, Table

RULES_ANCHOR, SURVEY_ANCHOR = "table1-erim-rules", "table-erim-survey"
RULES_TITLE = f"{paper.NAME} Table 1: The rules of rewriting"
SURVEY_TITLE = f"{paper.NAME}'s scan and rewriting of Debian's binaries"
_CLOCK = "Clock: static (read from the binaries)"
_RULES = {
    1: ("A real instruction", "adds a guard"),
    2: ("The ModRM byte", "takes the address in a dead register"),
    3: ("The ModRM byte", "takes it in a saved register"),
    4: ("A displacement", "splits it between a register and the instruction"),
    5: ("A distance from %rip", "runs at another distance"),
    6: ("An immediate", "builds it in a register"),
    7: ("That of a sum or a mask", "applies it in two halves"),
    0: ("Two instructions", "parts them, or encodes one otherwise"),
}


def lay_out_rules(survey: Survey) -> Table:
    gone = (f for each in survey.collections for f in each.findings if f.is_gone)
    used = Counter(rule for finding in gone for rule in finding.rules or [0])
    columns = [
        Column("", "Rule", [str(rule or "none") for rule in _RULES]),
        Column("", "The sequence lies in", [place for place, _ in _RULES.values()], prose=True),
        Column("", "The new code", [remedy for _, remedy in _RULES.values()], prose=True),
        Column("", "Uses in the survey", [str(used[rule]) for rule in _RULES]),
    ]
    remark = "The paper's table has no figures. A sequence counts for each rule that it took."
    return Table(RULES_TITLE, RULES_TITLE, _CLOCK, columns, 0, [remark])


def lay_out_survey(survey: Survey) -> Table:
    printed, all_of = paper.load(), survey.collections

    def column(label: str, ours: list[int], theirs: int | None) -> Column:
        return Column("", label, [cells.number(each) for each in (*ours, theirs)])

    gone = [sum(finding.is_gone for finding in each.findings) for each in all_of]
    columns = [
        Column("", "Files of", [*(each.name for each in all_of), "five distributions, paper"]),
        column("Binaries", [each.binaries for each in all_of], printed.survey["binaries"]),
        column("Unsafe ones", [len({f.file for f in each.findings}) for each in all_of], None),
        column("Findings", [len(each.findings) for each in all_of], printed.survey["sequences"]),
        column("Rewritten", gone, printed.survey["rewritten"]),
    ]
    left: dict[str, dict[str, None]] = {}
    for finding in (f for each in all_of for f in each.findings if not f.is_gone):
        left.setdefault(finding.outcome, {})[finding.file] = None
    remarks = [
        "Every x86-64 program and shared library. The collections share many files. A sequence "
        "counts as rewritten only if a scan of the new file no longer finds it.",
        *(f"Left, since {reason}: {names.listed(files)}." for reason, files in left.items()),
        printed.credit,
    ]
    return Table(SURVEY_TITLE, SURVEY_TITLE, _CLOCK, columns, 1, remarks)
