"""Reads each test's result out of what a guest printed."""

import re
from typing import Literal

from iskios.compatibility.suite import Part
from iskios.guest.outcome import PANIC, Result

Outcome = Literal["pass", "fail", "skip", "timeout", "missing"]

_TEST = re.compile(r"^@begin ([^\n]+)\n(.*?)(?:\n@end (\d+)$|\Z)", re.MULTILINE | re.DOTALL)
_TAP = re.compile(r"^(?:# )*(not )?ok \d+\b(.*)", re.MULTILINE)
_ALARM = re.compile(
    r"WARNING: (CPU: |.* at |kernel stack |stack )|BUG: |Oops: |rcu: INFO: |blocked for more than"
    r"|bad page|corrupted|general protection fault"
)
# The exit statuses of Linux's selftests and of timeout(1).
_STATUSES: dict[str, Outcome] = {"0": "pass", "4": "skip", "124": "timeout", "": "missing"}


def _of_tap(failed: str, rest: str) -> Outcome:
    return "fail" if failed else "skip" if "# SKIP" in rest.upper() else "pass"


def outcomes(name: str, part: Part, result: Result) -> dict[str, Outcome]:
    """A program's own results are numbered in their order, since their titles hold addresses."""
    found: dict[str, Outcome] = {}
    for test, output, status in _TEST.findall(result.stdout):
        found[f"{name}/{test}"] = _STATUSES.get(status, "fail")
        for number, line in enumerate(_TAP.findall(output), start=1):
            found[f"{name}/{test}#{number}"] = _of_tap(*line)

    if part.panic:
        ended = bool(PANIC.search(result.console) and re.search(part.panic, result.console))
    else:
        ended = result.status == 0 and bool(found)
    found[f"{name}/ends-as-it-should"] = "pass" if ended else "fail"
    if not (part.provokes_oopses or part.panic):
        found[f"{name}/log-is-clean"] = "fail" if _ALARM.search(result.console) else "pass"
    return found
