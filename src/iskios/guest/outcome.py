"""Reads what a guest left behind, and decides whether it ran its job."""

import re
from dataclasses import dataclass
from pathlib import Path

from iskios.errors import HostError
from iskios.variants import Variant

PANIC = re.compile(r"(?:Kernel panic - not syncing|PANIC): ([^\r\n]*)\r?\n")
_INIT_FAILURE = re.compile(r"iskios-init: [^\r\n]*")
_BOOT_LINE = re.compile(r"(?:pkk: (?=keys=)|krx: (?=layout=))([^\r\n]*)")


@dataclass(frozen=True)
class Result:
    stdout: str
    stderr: str
    console: str
    status: int | None
    """The command's exit status (128 + N after signal N), or None if it never ended."""

    @classmethod
    def read(cls, folder: Path) -> "Result":
        def text(name: str) -> str:
            path = folder / name
            return path.read_bytes().decode(errors="replace") if path.exists() else ""

        status = re.fullmatch(r"(\d+)\n", text("status"))
        console = text("console").replace("\r\n", "\n")
        return cls(text("stdout"), text("stderr"), console, int(status[1]) if status else None)


class GuestError(HostError):
    """The guest did not run its job to the end. `result` is what it had written by then."""

    def __init__(self, message: str, remedy: str, folder: Path) -> None:
        super().__init__(message, remedy, folder / "console")
        self.result = Result.read(folder)


class GuestPanic(GuestError):
    pass


class GuestTimeout(GuestError):
    pass


def _how_to_debug(variant: Variant) -> str:
    return f"read the log, or look inside with `iskios shell {variant.name} --gdb`"


def unless_panicked(variant: Variant, folder: Path) -> Result:
    result = Result.read(folder)
    if panic := PANIC.search(result.console):
        message = f"the {variant.name} kernel panicked: {panic[1]}"
        raise GuestPanic(message, _how_to_debug(variant), folder)
    return result


def judge(variant: Variant, folder: Path, timed_out_after: float | None) -> Result:
    """QEMU exits with 0 after a panic too, so only the guest's own words count."""
    result, debug = unless_panicked(variant, folder), _how_to_debug(variant)
    if timed_out_after is not None:
        message = f"the {variant.name} guest did not finish within {timed_out_after:g} s"
        raise GuestTimeout(message, f"allow it more time, or {debug}", folder)
    if result.status is None:
        cause = _INIT_FAILURE.search(result.console)
        detail = cause[0] if cause else "it was reset, as by a triple fault"
        message = f"the {variant.name} guest stopped before its command ended: {detail}"
        raise GuestError(message, debug, folder)
    return result


def check_boot_line(variant: Variant, append: str, folder: Path) -> None:
    """Refuses a kernel whose protections are not the ones that its name promises."""
    # These parameters change the line, or hide it, on the user's own word.
    if re.search(r"(^|\s)(pkk\.|quiet\b|loglevel=|console=)", append):
        return
    line = _BOOT_LINE.search(Result.read(folder).console)
    said, promised = set(line[1].split() if line else ()), set(variant.boot.split())
    if not promised <= said or (said and not promised):
        raise GuestError(
            f"{variant.name} should boot with '{variant.boot or 'no pkk line'}', "
            f"but booted with '{line[1] if line else 'no pkk line'}'",
            "compare its entry in kernel-src/variants.yml with its configuration fragments",
            folder,
        )
