"""Benchmark suites, as experiments/suites/ describes them."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt, RootModel

from iskios import overlay
from iskios.applications.suite import (
    Application,
    ApplicationsFile,
    ApplicationsSuite,
    NeedsPhoronix,
    SameAs,
    SyscallsFile,
    SyscallsSuite,
    runnable_in,
)
from iskios.compatibility.suite import CompatibilitySuite
from iskios.datafiles import Record, look_up, read_yaml
from iskios.erim.suite import ErimSuite, SurveySuite
from iskios.paths import data_root
from iskios.phoronix.suite import PhoronixSuite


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


SplitSuite = ApplicationsSuite | SyscallsSuite | PhoronixSuite | CompatibilitySuite | ErimSuite
"""Each benchmark of these has a guest, and a folder of raw output, to itself."""
Suite = LmbenchSuite | SizeSuite | ChecksSuite | SurveySuite | SplitSuite
_Written = (
    LmbenchSuite
    | SizeSuite
    | ChecksSuite
    | ApplicationsFile
    | SyscallsFile
    | PhoronixSuite
    | CompatibilitySuite
    | ErimSuite
    | SurveySuite
)


class _SuiteFile(RootModel[_Written]):
    root: _Written = Field(discriminator="kind")


def parts(suite: Suite) -> dict[str | None, Suite]:
    """What one task measures: the whole suite, or each benchmark by its name."""
    if not isinstance(suite, SplitSuite):
        return {None: suite}
    return {
        name: suite.model_copy(update={"benchmarks": {name: benchmark}})
        for name, benchmark in suite.benchmarks.items()
    }


def _source(name: str, written: dict[str, _Written]) -> ApplicationsFile:
    sources = {name: s for name, s in written.items() if isinstance(s, ApplicationsFile)}
    return look_up("suite of applications", name, sources)


def _applications(file: ApplicationsFile, written: dict[str, _Written]) -> ApplicationsSuite:
    def defined(name: str, suite: str) -> Application | NeedsPhoronix:
        rows = _source(suite, written).benchmarks.items()
        own = {key: row for key, row in rows if not isinstance(row, SameAs)}
        return look_up(f"application of {suite}", name, own)

    benchmarks = {
        name: defined(name, row.same_as) if isinstance(row, SameAs) else row
        for name, row in file.benchmarks.items()
    }
    return ApplicationsSuite(kind=file.kind, seconds=file.seconds, benchmarks=benchmarks)


def _completed(file: _Written, written: dict[str, _Written]) -> Suite:
    if isinstance(file, SyscallsFile):
        return _traced(file, written)
    return _applications(file, written) if isinstance(file, ApplicationsFile) else file


def _traced(file: SyscallsFile, written: dict[str, _Written]) -> SyscallsSuite:
    known = runnable_in(_applications(_source(file.suite, written), written))
    benchmarks = {name: look_up("application", name, known) for name in file.benchmarks}
    return SyscallsSuite(kind=file.kind, seconds=file.seconds, benchmarks=benchmarks)


def overlay_files() -> list[Path]:
    return overlay.find("suites/*.yml")


def load() -> dict[str, Suite]:
    files = sorted((data_root() / "experiments/suites").glob("*.yml"))
    written = {path.stem: read_yaml(path, _SuiteFile).root for path in files}
    for path in overlay_files():
        overlay.require_new_name("suite", path.stem, written, path)
        written[path.stem] = read_yaml(path, _SuiteFile).root
    return {name: _completed(file, written) for name, file in written.items()}
