"""erim.json: what a run knows of ERIM beyond its rows of measurements.csv."""

from collections.abc import Iterable
from pathlib import Path

from iskios.datafiles import Record
from iskios.erim import output, survey
from iskios.erim.output import Switches
from iskios.erim.suite import ErimSuite, SurveySuite
from iskios.erim.survey import Survey
from iskios.measure import raw
from iskios.measure.raw import TaskRecord

FILE = "erim.json"


class Counts(Record):
    switches: tuple[Switches, ...] = ()
    survey: Survey | None = None


def of_tasks(whole: Iterable[tuple[Path, TaskRecord]]) -> Counts:
    """From the tasks that have run, and have no failed row."""
    switches: list[Switches] = []
    surveyed = None
    for folder, record in whole:
        suite = record.definition
        if isinstance(suite, SurveySuite):
            surveyed = surveyed or raw.read(folder / survey.FILE, Survey)
        elif isinstance(suite, ErimSuite) and record.clock == "instructions" and record.job_sha256:
            switches += output.switches_of(folder, record.suite, suite, record.variant)
    return Counts(switches=tuple(switches), survey=surveyed)


def of_run(run_dir: Path) -> Counts:
    return raw.read(run_dir / FILE, Counts) if (run_dir / FILE).exists() else Counts()
