"""Reads experiments/calibrate/calibrate.yml."""

from pathlib import Path

from iskios.datafiles import Record, read_yaml
from iskios.paths import data_root

PLAIN, PAPER, OURS = SEQUENCES = ("plain", "paper", "ours")


class Settings(Record):
    paper: str
    ours: str
    stack_bytes: int
    shapes: dict[str, str]


def sources() -> Path:
    return data_root() / "experiments/calibrate"


def load() -> Settings:
    return read_yaml(sources() / "calibrate.yml", Settings)
