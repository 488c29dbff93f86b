"""Benchmark suites, as experiments/suites/ describes them."""

from typing import Literal

from pydantic import Field, PositiveInt, RootModel

from iskios.datafiles import Record, read_yaml
from iskios.paths import data_root


class Benchmark(Record):
    command: str
    result: str = Field(pattern=r"^[^{]*\{\}[^{]*$")
    """The line that holds the figure, with {} in its place."""
    server: str | None = None
    loops: tuple[int, ...] = ()
    """Where the figure is a difference of timed loops: the system calls in one pass of each,
    in the order in which they run, and negative for a loop that is subtracted."""
    operations_per_pass: PositiveInt = 1


class LmbenchSuite(Record):
    kind: Literal["lmbench"]
    better: Literal["lower", "higher"]
    enough: PositiveInt
    """The microseconds that LMBench times each loop for."""
    seconds: PositiveInt
    """Roughly how long one guest takes."""
    prepare: str = ""
    benchmarks: dict[str, Benchmark]


class SizeSuite(Record):
    kind: Literal["size"]


class ChecksSuite(Record):
    kind: Literal["checks"]


Suite = LmbenchSuite | SizeSuite | ChecksSuite


class _SuiteFile(RootModel[Suite]):
    root: Suite = Field(discriminator="kind")


def load() -> dict[str, Suite]:
    files = sorted((data_root() / "experiments/suites").glob("*.yml"))
    return {path.stem: read_yaml(path, _SuiteFile).root for path in files}
