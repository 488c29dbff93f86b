"""The places in the kernel that are known to break a rule, each for a stated reason."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from iskios.audit.policy import RULES
from iskios.audit.results import Finding
from iskios.datafiles import Record, look_up, read_yaml
from iskios.paths import data_root


class Excuse(Record):
    rule: str
    instruction: str
    # How many such instructions each symbol may hold.
    symbols: dict[str, int]
    option: str | None = None
    reason: str


class Exceptions(Record):
    exceptions: tuple[Excuse, ...]
    never_return: frozenset[str]

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Gives a reason to each finding that an exception covers."""
        used: Counter[tuple[int, str]] = Counter()

        def with_reason(finding: Finding) -> Finding:
            for index, excuse in enumerate(self.exceptions):
                if (
                    excuse.rule == finding.rule
                    and f"{finding.instruction} ".startswith(f"{excuse.instruction} ")
                    and used[index, finding.symbol] < excuse.symbols.get(finding.symbol, 0)
                ):
                    used[index, finding.symbol] += 1
                    return replace(finding, reason=excuse.reason)
            return finding

        return list(map(with_reason, findings))


def load() -> Exceptions:
    exceptions = read_yaml(data_root() / "kernel-src/audit-exceptions.yml", Exceptions)
    for excuse in exceptions.exceptions:
        look_up("rule", excuse.rule, RULES)
    return exceptions
