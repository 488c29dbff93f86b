"""Suites of tests whose results are compared between kernels, as experiments/suites/ has them."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from iskios.datafiles import Record


class Part(Record):
    """What one guest does."""

    script: str
    """Its file in experiments/compatibility/, without .sh."""
    arguments: tuple[str, ...] = ()
    seconds: PositiveInt
    """Roughly how long it takes under emulation."""
    cpus: PositiveInt = 2
    memory_mib: NonNegativeInt = 512
    append: str = ""
    virtual_time: bool = False
    """Under emulation, guest time then follows its instructions and not the host's load."""
    in_turn: bool = False
    """Under emulation, its CPUs then take turns, as patching the kernel's code needs."""
    selftests: tuple[str, ...] = ()
    """The collections to copy into the guest."""
    files: tuple[str, ...] = ()
    """Of the packages in images/compatibility/."""
    provokes_oopses: bool = False
    panic: str | None = None
    """The guest has to end in a panic, with this expression in its log."""


class CompatibilitySuite(Record):
    kind: Literal["compatibility"]
    must_pass: bool = False
    """Failing is then wrong even where the baseline fails too."""
    benchmarks: dict[str, Part]

    @property
    def seconds(self) -> int:
        return sum(part.seconds for part in self.benchmarks.values())
