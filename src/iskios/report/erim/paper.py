"""The paper's own figures, from experiments/papers/erim.yaml."""

from functools import cache

from iskios.datafiles import Record, read_yaml
from iskios.paths import data_root

NAME = "ERIM"


class Row(Record):
    native: float | None = None
    relative: float | None = None
    overhead: float | None = None
    switches: float | None = None


class Paper(Record):
    citation: str
    platform: str
    cycles_per_second: int
    survey: dict[str, int]
    calls: dict[str, dict[str, int]]
    getpid: int
    other_switches: dict[str, int]
    nginx: dict[str, Row]
    sqlite: dict[str, Row]
    sqlite_geomean: float
    pointer_geomeans: dict[str, float]
    spec: dict[str, Row]
    other_systems: dict[str, str]

    def per_million_cycles(self, row: Row | None) -> float | None:
        return row.switches * 10**6 / self.cycles_per_second if row and row.switches else None

    @property
    def credit(self) -> str:
        return (
            f"What is marked paper is not our measurement. It is from {self.citation}, "
            f"whose authors measured {self.platform}."
        )


@cache
def load() -> Paper:
    return read_yaml(data_root() / "experiments/papers/erim.yaml", Paper)
