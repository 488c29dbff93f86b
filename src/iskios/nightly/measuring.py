"""Makes one part's run, by a deadline."""

import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from iskios import progress
from iskios.errors import HostError, UsageError
from iskios.guest.accelerator import Choice
from iskios.measure import collect
from iskios.nightly.schedule import Part
from iskios.report import generate
from iskios.report.results import usual_baseline


class OutOfTime(HostError):
    """The deadline came first. What was measured until then is kept."""


class Refused(HostError):
    """The stage would not start. In a resumed run, the usual cause is that an input has changed."""


@dataclass(frozen=True)
class Settings:
    accel: Choice
    repetitions: int | None
    deadline: float
    """On time.monotonic()."""

    @property
    def seconds_left(self) -> float:
        return max(0, self.deadline - time.monotonic())


def start_from(earlier: Path, run_dir: Path) -> None:
    """A share takes over the night's first run, since overheads and claims need its kernels."""
    if (earlier / "raw").is_dir() and not (run_dir / "raw").exists():
        shutil.copytree(earlier / "raw", run_dir / ".raw", dirs_exist_ok=True)
        (run_dir / ".raw").rename(run_dir / "raw")


def measure(part: Part, run_dir: Path, settings: Settings) -> None:
    """Leaves a whole run with its report. Failed benchmarks and checks are results."""
    for variants, suites in part.selections().items():
        selection = [f"--variants={','.join(variants)}", f"--suites={','.join(suites)}"]
        method = [f"--accel={settings.accel}", f"--repetitions={settings.repetitions or 0}"]
        _run_stage([f"--profile={part.profile}", *selection, *method, "--", str(run_dir)], settings)
    collect.collect(run_dir)
    with progress.step(f"Writing the report of {part.name}", 30):
        generate(run_dir, usual_baseline(run_dir))


def _run_stage(arguments: list[str], settings: Settings) -> None:
    """In a process of its own, because its builds and guests die with it."""
    command = [sys.executable, "-m", "iskios", "stage", "measure", *arguments]
    try:
        status = subprocess.run(
            command, stdout=subprocess.DEVNULL, timeout=settings.seconds_left, check=False
        ).returncode
    except subprocess.TimeoutExpired as error:
        raise OutOfTime(
            "it was stopped at the night's time limit",
            remedy="run `make nightly` again to go on from there",
        ) from error
    if status:
        kind = Refused if status == UsageError.exit_status else HostError
        raise kind(
            f"building or measuring ended with status {status}", "see its message in the log"
        )
