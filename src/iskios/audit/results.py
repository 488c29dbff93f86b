"""What an audit found, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass

_SHOWN_PER_RULE = 20


@dataclass(frozen=True)
class Finding:
    rule: str
    problem: str
    section: str
    symbol: str
    offset: int
    # As text, because JSON readers round 64-bit numbers. In a module, from the section's start.
    address: str
    instruction: str
    bytes: str
    # Whether the instruction is there only once an alternative or a jump label is applied.
    patched: bool
    # Why it is allowed, if an exception covers it.
    reason: str | None = None

    def __str__(self) -> str:
        place = f"{self.section} {self.address}{', once patched' if self.patched else ''}"
        if not self.instruction:
            return f"{self.rule}: {self.symbol} ({self.address}): {self.problem}"
        return (
            f"{self.rule}: {self.symbol}+{self.offset:#x} ({place}): {self.problem}\n"
            f"    {self.bytes}    {self.instruction}"
        )


@dataclass(frozen=True)
class ReadCounts:
    """Numbers of instructions. Pops and returns are not among the reads."""

    reads_needing_check: int
    reads_needing_none: int
    checks: int
    checks_with_lea: int
    checks_saving_flags: int
    # Among those that need no check.
    reads_at_fixed_address: int

    def __str__(self) -> str:
        return (
            f"{self.reads_needing_check} reads need a check and {self.reads_needing_none} need"
            f" none; {self.checks} checks, {self.checks_with_lea} with a lea,"
            f" {self.checks_saving_flags} inside pushfq/popfq"
        )


@dataclass(frozen=True)
class FileReport:
    path: str
    # How many places each rule looked at.
    checked: dict[str, int]
    findings: list[Finding]
    excepted: list[Finding]
    # Only with the rule `reads`.
    read_counts: ReadCounts | None = None

    def as_json(self) -> dict[str, object]:
        # asdict() copies deeply, which takes seconds for an uninstrumented kernel's findings.
        return {
            "path": self.path,
            "checked": self.checked,
            "findings": list(map(vars, self.findings)),
            "excepted": list(map(vars, self.excepted)),
            **({"read_counts": vars(self.read_counts)} if self.read_counts else {}),
        }

    def lines(self) -> Iterator[str]:
        yield self.path
        yield f"{'rule':10}{'checked':>9}{'excepted':>10}{'findings':>10}"
        by_rule = {rule: [f for f in self.findings if f.rule == rule] for rule in self.checked}
        for rule, checked in self.checked.items():
            excepted = sum(finding.rule == rule for finding in self.excepted)
            yield f"{rule:10}{checked:9}{excepted:10}{len(by_rule[rule]):10}"
        if self.read_counts:
            yield str(self.read_counts)
        for rule, findings in by_rule.items():
            yield from map(str, findings[:_SHOWN_PER_RULE])
            if len(findings) > _SHOWN_PER_RULE:
                yield f"{rule}: {len(findings) - _SHOWN_PER_RULE} more; --json lists them all"


@dataclass(frozen=True)
class Report:
    variant: str | None
    rules: tuple[str, ...]
    files: list[FileReport]

    @property
    def findings(self) -> list[Finding]:
        return [finding for file in self.files for finding in file.findings]

    @property
    def passed(self) -> bool:
        return not self.findings

    def as_json(self) -> dict[str, object]:
        files = [file.as_json() for file in self.files]
        return {"variant": self.variant, "rules": self.rules, "passed": self.passed, "files": files}

    def __str__(self) -> str:
        if not self.rules:
            return f"{self.variant} declares no protection, so no rule applies"
        count = len(self.findings)
        verdict = f"failed: {count} finding{'s' * (count > 1)}" if count else "passed"
        return "\n".join([*(line for file in self.files for line in file.lines()), verdict])
