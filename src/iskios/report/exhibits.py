"""What the report's pages show of one table or figure."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

from iskios.report.sheets import Sheet


@dataclass(frozen=True)
class Figure:
    png: Path
    clock: str

    @property
    def stem(self) -> str:
        return self.png.stem

    @property
    def png_base64(self) -> str:
        return base64.b64encode(self.png.read_bytes()).decode()


@dataclass
class Exhibit:
    """A table or a figure on each of its clocks, the headline first, or what it needs."""

    anchor: str
    title: str
    needs: str = ""
    sheets: list[Sheet] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
