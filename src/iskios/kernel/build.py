"""Builds a variant's kernel into the cache."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.build_root import BuildRoot
from iskios.digest import file_digest
from iskios.errors import HostError
from iskios.kernel import (
    config,
    configuring,
    kbuild,
    layout,
    plugin,
    series,
    source,
    timing,
    verdict,
)
from iskios.kernel.objects import ObjectTree
from iskios.variants import Variant

_CORE_SECONDS = 1800
_PRODUCTS = ("arch/x86/boot/bzImage", "vmlinux", ".config", "System.map")
_MODULES = "modules"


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
        **configuring.inputs(variant),
        **series.digests_of(variant),
    }
    if variant.local_version:
        inputs["local_version"] = variant.local_version
    if plugin_file:
        inputs["plugin"] = file_digest(plugin_file)
    if variant.hot_inline:
        inputs["hot_calls"] = file_digest(plugin.hot_calls())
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
    own = entry(root, variant, plugin_file)
    kernel, fair_times = Kernel(own.path), []

    def build(work: cache.Workspace) -> None:
        if seconds := _build(root, variant, plugin_file, work):
            fair_times.append(seconds)

    own.ensure(build)
    # Not inside build(), where waiting for a timed build would keep the kernel from others.
    if fair_times:
        timing.entry(kernel.key).ensure(lambda work: timing.write(work.out, fair_times[0]))
    return kernel


def ensure_timed(variant: Variant) -> float:
    """The CPU seconds of its build. Without a fair figure on record, it is compiled for one."""
    root = build_root.ensure()
    plugin_file = plugin.of(root, variant)
    key = Kernel(entry(root, variant, plugin_file).path).key

    def measure(work: cache.Workspace) -> None:
        spare = cache.Workspace(work.scratch / "kernel")
        if spare.scratch.exists():
            shutil.rmtree(spare.scratch)
        spare.out.mkdir(parents=True)
        if not (seconds := _build(root, variant, plugin_file, spare, recompile=True)):
            raise HostError(f"ccache's log shows no whole build of {variant.name}", log=spare.log)
        timing.write(work.out, seconds)

    return timing.read(timing.entry(key).ensure(measure))


def _build(
    root: BuildRoot,
    variant: Variant,
    plugin_file: Path | None,
    work: cache.Workspace,
    *,
    recompile: bool = False,
) -> float | None:
    """Returns its CPU seconds, if they are a fair figure."""
    tree = source.ensure(root)
    with progress.step(f"Building {variant.name}", estimated_seconds()):
        if series.digests_of(variant):
            pristine, tree = tree, work.scratch / "linux"
            if not tree.is_dir():
                series.make_patched_tree(root, pristine, tree, work.log, variant)
        objects = ObjectTree(root, variant, tree, plugin_file, work, recompile)
        # The time of a make that was stopped is lost.
        resumed = objects.folder.exists()
        _compile(objects)
    return None if resumed else timing.fair_seconds(objects.folder)


def _compile(objects: ObjectTree) -> None:
    out = objects.work.out
    configuring.configure(objects)
    has_modules = config.read(objects.dot_config).get("CONFIG_MODULES") == "y"
    objects.make("building", "bzImage", *(["modules"] if has_modules else []))

    def relink(*variables: str) -> None:
        objects.make("relinking", *variables, "bzImage")

    if objects.variant.patched and objects.variant.series == "pkk":
        layout.remove_chance_encodings(objects.variant, objects.folder / "vmlinux", relink)
    # Where CC differs from HOSTCC, the script would rebuild the host programs.
    install = "CC=same HOSTCC=same /src/scripts/package/install-extmod-build /out/headers"
    if not has_modules:
        install = "install -D -t /out/headers/include/config include/config/kernel.release"
    objects.make("packaging", "run-command", f"KBUILD_RUN_COMMAND={install}")
    for product in _PRODUCTS:
        shutil.copy(objects.folder / product, out)
    for index in objects.folder.glob("modules.*"):
        shutil.copy(index, out)
    for module in objects.folder.rglob("*.ko"):
        target = out / _MODULES / module.relative_to(objects.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, target)
    if objects.plugin:
        shutil.copy(objects.plugin, out)
