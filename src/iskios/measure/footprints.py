"""footprints.json: each kernel's memory per thread, and the CPU time of its build.

They are no rows of measurements.csv, where they would enter geomeans and comparisons.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from iskios.datafiles import Record, read_text, read_yaml, validate

FILE = "footprints.json"


class Footprint(Record):
    variant: str
    host: str
    stack_bytes: int = Field(gt=0)
    shadow_bytes: int = Field(ge=0)
    build_cpu_seconds: float | None = Field(default=None, gt=0)
    """None unless this host compiled the whole kernel in one go."""

    @property
    def thread_bytes(self) -> int:
        return self.stack_bytes + self.shadow_bytes


def from_sizes(path: Path, variant: str, host: str) -> Footprint | None:
    """None for the sizes.json of an earlier release."""
    known = {n: v for n, v in json.loads(read_text(path)).items() if n in Footprint.model_fields}
    if "stack_bytes" not in known:
        return None
    return validate({"variant": variant, "host": host, **known}, Footprint, path)


def as_json(footprints: Iterable[Footprint]) -> str:
    return json.dumps([each.model_dump() for each in footprints], indent=2) + "\n"


def of_run(run_dir: Path) -> list[Footprint]:
    path = run_dir / FILE
    return read_yaml(path, list[Footprint]) if path.exists() else []
