"""A folder in which Kbuild configures and compiles one variant."""

from dataclasses import dataclass
from pathlib import Path

from iskios import cache, tools
from iskios.build_root import COMPILER, BuildRoot
from iskios.kernel import config, kbuild, timing
from iskios.kernel.plugin import hot_calls
from iskios.paths import data_root
from iskios.variants import Variant

_CCACHE = {
    "CCACHE_DIR": "/ccache",
    "CCACHE_MAXSIZE": "2G",
    # Kbuild's dependency files spare ccache a run of the preprocessor.
    "CCACHE_DEPEND": "1",
    # Making a hard link changes a file's ctime, and ccache distrusts fresh files.
    "CCACHE_SLOPPINESS": "include_file_ctime",
}


def two_steps_script() -> Path:
    return data_root() / "toolchain/compile-in-two-steps.sh"


@dataclass(frozen=True)
class ObjectTree:
    root: BuildRoot
    variant: Variant
    source: Path
    plugin: Path | None
    work: cache.Workspace
    recompile: bool = False
    """Takes nothing from ccache."""

    @property
    def folder(self) -> Path:
        return self.work.scratch / "objects"

    @property
    def dot_config(self) -> Path:
        return self.folder / ".config"

    def make(self, what: str, *arguments: str) -> None:
        self.folder.mkdir(exist_ok=True)
        flags, plugin_mount = kbuild.plugin_arguments(
            self.plugin,
            always_loaded=bool(self.variant.own.passes),
            hot_calls=hot_calls() if self.variant.hot_inline else None,
        )
        if self.variant.local_version:
            flags.append(f"LOCALVERSION={self.variant.local_version}")
        make = ["make", f"-j{tools.cores()}", "O=/build", *kbuild.FLAGS, *flags]
        recache = {"CCACHE_RECACHE": "1"} if self.recompile else {}
        # A user's own passes may work on the bitcode.
        shares_bitcode = self.variant.series == "krx" and not self.variant.own.passes
        caching = "bash /two-steps" if shares_bitcode else "ccache"
        command = self.root.command(
            timing.timed([*make, f"CC={caching} {COMPILER}", *arguments]),
            read={"/src": self.source, "/two-steps": two_steps_script(), **plugin_mount},
            write={"/build": self.folder, "/out": self.work.out, "/ccache": cache.folder("ccache")},
            env=kbuild.ENVIRONMENT | _CCACHE | timing.ENVIRONMENT | recache,
            cwd="/src",
        )
        remedy = "mend the cause and run the same command; it goes on from where it stopped"
        what = f"{what} {self.variant.name}"
        tools.run_logged(command, what=what, log=self.work.log, remedy=remedy)

    def lay_over_config(self, options: dict[str, str]) -> None:
        # In a choice, the last option to be named wins.
        before = config.read(self.dot_config)
        kept = {name: value for name, value in before.items() if name not in options}
        self.dot_config.write_text(config.render(kept | options), encoding="utf-8")
        self.make("configuring", "olddefconfig")
