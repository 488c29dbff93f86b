"""Everything that the report reads from a run's folder."""

import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path

from iskios.checks import results
from iskios.claims import Verdict, judge
from iskios.compatibility.results import Summary, of_run
from iskios.erim import counts
from iskios.errors import UsageError
from iskios.importing.store import Source, sources
from iskios.measure import footprints, read_counts, syscall_table
from iskios.measure.footprints import Footprint
from iskios.measure.read_counts import KernelReads
from iskios.report import earlier_paper
from iskios.report.comparison import Comparison
from iskios.report.erim import results as of_erim
from iskios.report.manifest import read_manifest
from iskios.report.results import load_comparisons

_HANDED_OVER = "ISKIOS_OPENED_RUN"


@dataclass(frozen=True)
class Run:
    comparisons: list[Comparison]
    manifest: dict[str, object] | None
    checks: results.Results | None
    syscalls: list[syscall_table.SyscallRow]
    verdicts: list[Verdict]
    sources: list[Source]
    compatibility: list[Summary] = field(default_factory=list)
    footprints: list[Footprint] = field(default_factory=list)
    read_counts: list[KernelReads] = field(default_factory=list)
    erim: of_erim.Results = field(default_factory=of_erim.Results)
    earlier: earlier_paper.EarlierPaper = field(default_factory=earlier_paper.EarlierPaper)

    @property
    def all_comparisons(self) -> list[Comparison]:
        """With ERIM's, which have tables of their own."""
        return self.comparisons + self.erim.whole

    @property
    def variants(self) -> list[str]:
        measured = [name for each in self.all_comparisons for name in each.variants]
        return list(dict.fromkeys(measured + (self.checks.variants if self.checks else [])))


def open_run(run_dir: Path, baseline: str) -> Run:
    """Read and check every file, so that a fault shows before anything is written."""
    comparisons = load_comparisons(run_dir, baseline)
    return Run(
        comparisons=[each for each in comparisons if not of_erim.is_own(each)],
        manifest=read_manifest(run_dir),
        checks=results.of_run(run_dir),
        syscalls=syscall_table.of_run(run_dir),
        verdicts=judge(run_dir, baseline, comparisons),
        sources=sources(run_dir),
        compatibility=of_run(run_dir),
        footprints=footprints.of_run(run_dir),
        read_counts=read_counts.of_run(run_dir),
        erim=of_erim.gather(comparisons, counts.of_run(run_dir)),
        earlier=earlier_paper.of_run(run_dir, comparisons),
    )


def hand_over(run: Run, private_dir: Path) -> dict[str, str]:
    """The environment in which a notebook gets this run, and need not read a large one again."""
    path = private_dir / "run.pickle"
    with path.open("wb") as file:
        pickle.dump(run, file, pickle.HIGHEST_PROTOCOL)
    return {_HANDED_OVER: str(path)}


def open_for_notebook(run_dir: str | Path | None = None) -> tuple[Run, Path]:
    """The run that the argument or else the environment names, and the folder to write to."""
    if not run_dir and _HANDED_OVER in os.environ:
        with Path(os.environ[_HANDED_OVER]).open("rb") as file:
            run = pickle.load(file)
    elif run_dir := run_dir or os.environ.get("ISKIOS_RUN_DIR"):
        run = open_run(Path(run_dir).expanduser(), os.environ.get("ISKIOS_BASELINE") or "vanilla")
    else:
        raise UsageError(
            "no run is named: set ISKIOS_RUN_DIR, or pass the run's folder to open_for_notebook()"
        )
    out_dir = Path(os.environ.get("ISKIOS_REPORT_DIR") or "draft")
    out_dir.mkdir(parents=True, exist_ok=True)
    return run, out_dir
