"""ERIM's suites, as experiments/suites/ describes them."""

from typing import Literal

from pydantic import PositiveInt

from iskios.datafiles import Record

PREFIX = "erim-"
"""Of the suites whose rows are compared within one kernel."""


class Build(Record):
    package: str
    """One of images/erim/sources.txt."""
    arguments: str
    """For the compiler, through a shell in the unpacked source."""
    empty_headers: tuple[str, ...] = ()


class Part(Record):
    script: Literal["gates", "new-code", "nginx", "sqlite", "pointers"]
    rows: tuple[str, ...]
    setups: tuple[str, ...]
    gated: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    """Each set-up with gates, and the one that is the same without them."""
    cpus: PositiveInt = 1
    needs_interception: bool = False
    build: Build | None = None
    small: dict[str, int | str] = {}  # noqa: RUF012
    full: dict[str, int | str] = {}  # noqa: RUF012


class ErimSuite(Record):
    kind: Literal["erim"]
    seconds: PositiveInt
    """Roughly how long one guest takes."""
    unit: Literal["ns", "req/s"]
    benchmarks: dict[str, Part]

    @property
    def better(self) -> str:
        return "lower" if self.unit == "ns" else "higher"


class SurveySuite(Record):
    kind: Literal["erim-survey"]
    seconds: PositiveInt = 60


def benchmark_name(row: str, setup: str) -> str:
    return f"{row}/{setup}"
