"""The table of kernel variants, and those that an overlay derives from them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from iskios import overlay
from iskios.arches import Arch
from iskios.datafiles import Record, look_up, read_yaml
from iskios.errors import UsageError
from iskios.paths import data_root

PaperName = Literal["iskios-2021", "iskios-2019"]
SeriesName = Literal["pkk", "krx", "erim"]
# By the configuration fragment that needs one.
SEED_OPTIONS = {"pads": "CONFIG_PKK_TRAP_SEED", "krx-shuffle": "CONFIG_KRX_SEED"}


class _Entry(Record):
    description: str
    paper: PaperName = "iskios-2021"
    config: tuple[str, ...]
    patched: bool = True
    series: SeriesName = "pkk"
    arch: Arch = "amd64"
    hot_inline: bool = False
    append: tuple[str, ...] = ()
    boot: str = ""
    traits: tuple[str, ...] = ()


class _DerivedEntry(Record):
    """Each field adds to the parent's."""

    parent: str
    description: str
    config: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    patches: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    append: tuple[str, ...] = ()
    boot: str = ""
    protections: tuple[str, ...] = ()


class Additions(Record):
    """What a user builds into a kernel, after all that the project does."""

    config: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()
    patches: tuple[Path, ...] = ()
    passes: tuple[Path, ...] = ()


class Variant(_Entry):
    name: str
    parent: str | None = None
    own: Additions = Additions()
    protections: tuple[str, ...] = ()
    """An overlay's own, which the kernel's boot line does not show."""
    local_version: str = ""
    """Ends the release of a kernel that is to be installed beside others."""
    seed: int = 1
    """Which of its builds is meant, if a seed shapes them."""

    @property
    def has_pads(self) -> bool:
        return "pads" in self.config

    @property
    def all_series(self) -> list[SeriesName]:
        """In the order in which they are applied. ERIM's fits Linux as it comes, and ours."""
        first: list[SeriesName] = [self.series] if self.patched else []
        return [*first, "erim"] if "erim" in self.config else first

    @property
    def seed_option(self) -> str | None:
        """The Kconfig option for its seed, if it takes one."""
        return next((SEED_OPTIONS[name] for name in self.config if name in SEED_OPTIONS), None)

    @property
    def recipe(self) -> object:
        """Equal for variants that differ only at boot, and so share a build."""
        return self.patched, self.series, self.hot_inline, self.config, self.own, self.seed

    @property
    def declared(self) -> set[str]:
        """What the checks' expectations go by."""
        words = self.boot.split()
        on = (word.removesuffix("=on") for word in words if word.endswith("=on"))
        return {*on, *self.protections, *self.traits, self.arch}

    def require_amd64(self, what: str) -> None:
        if self.arch != "amd64":
            raise UsageError(f"{what} needs an x86-64 kernel, and {self.name} is a 32-bit one")


def _boot_line(*lines: str) -> str:
    return " ".join({word.partition("=")[0]: word for word in " ".join(lines).split()}.values())


def _derive(name: str, entry: _DerivedEntry, parent: Variant, table: Path) -> Variant:
    own = {}
    for field, inherited in parent.own:
        paths = [overlay.part(part, table) for part in getattr(entry, field)]
        for path in paths:
            if path.is_dir() != (field == "files"):
                kind = "folders" if field == "files" else "files"
                raise UsageError(f"{table}: {name}.{field} takes {kind}, and {path.name} is none")
        own[field] = (*inherited, *paths)
    return parent.model_copy(
        update={
            "name": name,
            "parent": parent.name,
            "description": entry.description,
            "own": Additions(**own),
            "append": (*parent.append, *entry.append),
            "boot": _boot_line(parent.boot, entry.boot),
            "protections": (*parent.protections, *entry.protections),
        }
    )


def load() -> dict[str, Variant]:
    entries = read_yaml(data_root() / "kernel-src/variants.yml", dict[str, _Entry])
    known = {name: Variant(name=name, **entry.model_dump()) for name, entry in entries.items()}
    for table in overlay.find("variants.yml"):
        for name, entry in read_yaml(table, dict[str, _DerivedEntry]).items():
            overlay.require_new_name("variant", name, known, table)
            parent = look_up(f"parent of {name}", entry.parent, known)
            known[name] = _derive(name, entry, parent, table)
    return known


def find(name: str) -> Variant:
    return look_up("variant", name, load())


def find_all(names: Iterable[str]) -> list[Variant]:
    return [find(name) for name in dict.fromkeys(names)]
