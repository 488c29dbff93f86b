"""Builds a variant's kernel into the cache."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.build_root import COMPILER, BuildRoot
from iskios.digest import file_digest
from iskios.kernel import config, kbuild, layout, plugin, series, source, verdict
from iskios.variants import Variant

_CORE_SECONDS = 1800
_PRODUCTS = ("arch/x86/boot/bzImage", "vmlinux", ".config", "System.map")
_MODULES = "modules"
_CCACHE = {
    "CCACHE_DIR": "/ccache",
    "CCACHE_MAXSIZE": "2G",
    # Kbuild's dependency files spare ccache a run of the preprocessor.
    "CCACHE_DEPEND": "1",
    # Making a hard link changes a file's ctime, and ccache distrusts fresh files.
    "CCACHE_SLOPPINESS": "include_file_ctime",
}


@dataclass(frozen=True)
class Kernel:
    """A finished build."""

    folder: Path

    @property
    def key(self) -> str:
        return self.folder.name.removeprefix("kernel-")

    @property
    def bzimage(self) -> Path:
        return self.folder / "bzImage"

    @property
    def vmlinux(self) -> Path:
        return self.folder / "vmlinux"

    @property
    def config(self) -> Path:
        return self.folder / ".config"

    @property
    def system_map(self) -> Path:
        return self.folder / "System.map"

    @property
    def headers(self) -> Path:
        """What external modules are built against."""
        return self.folder / "headers"

    @property
    def modules(self) -> list[Path]:
        """The modules of the kernel's own tree."""
        return sorted((self.folder / _MODULES).rglob("*.ko"))

    @property
    def plugin(self) -> Path | None:
        path = self.folder / plugin.FILE_NAME
        return path if path.exists() else None

    @property
    def release(self) -> str:
        return (self.headers / "include/config/kernel.release").read_text().strip()


def estimated_seconds() -> float:
    return 30 + _CORE_SECONDS / tools.cores()


def entry(root: BuildRoot, variant: Variant, plugin_file: Path | None) -> cache.Entry:
    """Names only what shapes the binary, so that other changes cost no build."""
    inputs: dict[str, object] = {
        "source": source.entry(root).inputs,
        "toolchain": root.versions_of(*kbuild.TOOLCHAIN),
        "kbuild": [kbuild.FLAGS, kbuild.ENVIRONMENT],
        "config": config.of(variant),
        **series.digests_of(variant),
    }
    if plugin_file:
        inputs["plugin"] = file_digest(plugin_file)
    return cache.Entry("kernel", inputs)


def is_cached(variant: Variant) -> bool:
    """Builds nothing, so a kernel counts as missing while its tools are."""
    if not build_root.entry().path.is_dir():
        return False
    root = build_root.ensure()
    if plugin.is_missing(root, variant):
        return False
    return entry(root, variant, plugin.of(root, variant)).path.is_dir()


def ensure(variant: Variant) -> Kernel:
    kernel = ensure_unaudited(variant)
    verdict.require_pass(variant, kernel.vmlinux, kernel.modules)
    return kernel


def ensure_unaudited(variant: Variant) -> Kernel:
    root = build_root.ensure()
    plugin_file = plugin.of(root, variant)

    def build(work: cache.Workspace) -> None:
        tree = source.ensure(root)
        with progress.step(f"Building {variant.name}", estimated_seconds()):
            if series.digests_of(variant):
                pristine, tree = tree, work.scratch / "linux"
                if not tree.is_dir():
                    series.make_patched_tree(root, pristine, tree, work.log, variant)
            _compile(root, variant, tree, plugin_file, work)

    return Kernel(entry(root, variant, plugin_file).ensure(build))


def _compile(
    root: BuildRoot, variant: Variant, tree: Path, plugin_file: Path | None, work: cache.Workspace
) -> None:
    objects = work.scratch / "objects"
    objects.mkdir(exist_ok=True)
    plugin_flags, plugin_mount = kbuild.plugin_arguments(
        plugin_file, always_loaded=bool(variant.own.passes)
    )

    def make(what: str, *arguments: str) -> None:
        flags = [f"-j{tools.cores()}", "O=/build", *kbuild.FLAGS, *plugin_flags]
        command = root.command(
            ["make", *flags, *arguments],
            read={"/src": tree, **plugin_mount},
            write={"/build": objects, "/out": work.out, "/ccache": cache.folder("ccache")},
            env=kbuild.ENVIRONMENT | _CCACHE,
            cwd="/src",
        )
        remedy = "mend the cause and run the same command; it goes on from where it stopped"
        tools.run_logged(command, what=f"{what} {variant.name}", log=work.log, remedy=remedy)

    compiler = f"CC=ccache {COMPILER}"
    dot_config, wanted = objects / ".config", config.of(variant)
    make("configuring", compiler, "tinyconfig")
    # In a choice, the last option to be named wins.
    inherited = {name: v for name, v in config.read(dot_config).items() if name not in wanted}
    dot_config.write_text(config.render(inherited | wanted))
    make("configuring", compiler, "olddefconfig")
    config.assert_applied(wanted, dot_config)
    make("building", compiler, "bzImage", "modules")

    def relink(order: str) -> None:
        make("relinking", compiler, f"PKK_LAYOUT={order}", "bzImage")

    if variant.patched:
        layout.remove_chance_encodings(variant, objects / "vmlinux", relink)
    # Where CC differs from HOSTCC, the script would rebuild the host programs.
    install = "CC=same HOSTCC=same /src/scripts/package/install-extmod-build /out/headers"
    make("packaging", compiler, "run-command", f"KBUILD_RUN_COMMAND={install}")
    for product in _PRODUCTS:
        shutil.copy(objects / product, work.out)
    for module in objects.rglob("*.ko"):
        target = work.out / _MODULES / module.relative_to(objects)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, target)
    if plugin_file:
        shutil.copy(plugin_file, work.out)
