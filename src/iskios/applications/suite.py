"""Suites of applications, as experiments/suites/ describes them."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from iskios.arches import Arch
from iskios.datafiles import Record

Size = Literal["small", "full"]

TABLE_1 = "macro"
PHORONIX = "phoronix"
"""The suite whose rows land in Table 1 too."""
DISPLACED = "macro-debian"
"""Where the rows of Debian's programs go then."""


class OnI386(Record):
    """What a 32-bit guest needs besides."""

    files: tuple[str, ...] = ()
    small: dict[str, int | str] = {}  # noqa: RUF012 (pydantic copies defaults)


class Application(Record):
    script: str
    """Its file in experiments/applications/, without .sh."""
    unit: str = Field(pattern=r"^(m?sec|.+/s)$")
    """On the wall clock: sec, msec, or an amount and /s."""
    files: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    small: dict[str, int | str] = {}  # noqa: RUF012
    full: dict[str, int | str] = {}  # noqa: RUF012
    full_memory_mib: NonNegativeInt = 0
    span: Literal["workload", "boot"] = "workload"
    on_i386: OnI386 = OnI386()

    def on(self, arch: Arch) -> "Application":
        """With nothing left of the other kind of x86, so that its needs outdate no run here."""
        more = self.on_i386 if arch == "i386" else OnI386()
        settled = {"files": self.files + more.files, "small": self.small | more.small}
        return self.model_copy(update={**settled, "on_i386": OnI386()})

    @property
    def better(self) -> str:
        return "higher" if self.unit.endswith("/s") else "lower"


class NeedsPhoronix(Record):
    """A row of the paper whose program Debian does not carry."""

    needs: Literal["phoronix"]
    better: Literal["lower", "higher"]


class ApplicationsSuite(Record):
    kind: Literal["applications"]
    seconds: PositiveInt
    """Roughly how long one guest takes."""
    benchmarks: dict[str, Application | NeedsPhoronix]


class SameAs(Record):
    """A row that another suite defines, under the same name."""

    same_as: str


class ApplicationsFile(Record):
    kind: Literal["applications"]
    seconds: PositiveInt
    benchmarks: dict[str, Application | NeedsPhoronix | SameAs]


class SyscallsSuite(Record):
    """Applications under `strace -c`. They give no row of measurements."""

    kind: Literal["syscalls"]
    seconds: PositiveInt
    benchmarks: dict[str, Application]


def runnable_in(suite: ApplicationsSuite | SyscallsSuite) -> dict[str, Application]:
    return {name: row for name, row in suite.benchmarks.items() if isinstance(row, Application)}


def on_arch(
    suite: ApplicationsSuite | SyscallsSuite, arch: Arch
) -> ApplicationsSuite | SyscallsSuite:
    settled = {name: row.on(arch) for name, row in runnable_in(suite).items()}
    return suite.model_copy(update={"benchmarks": {**suite.benchmarks, **settled}})


class SyscallsFile(Record):
    """A SyscallsSuite whose applications are named, and defined in another suite."""

    kind: Literal["syscalls"]
    seconds: PositiveInt
    suite: str
    benchmarks: tuple[str, ...]
