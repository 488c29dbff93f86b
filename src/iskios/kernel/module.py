"""Builds an out-of-tree module with a variant's own headers, flags and plugin."""

import shutil
from pathlib import Path

from iskios import build_root, cache, tools
from iskios.digest import tree_digests
from iskios.errors import UsageError
from iskios.kernel import kbuild
from iskios.kernel.build import Kernel


def build_module(kernel: Kernel, source: Path) -> Path:
    """The .ko file of the one module that the Kbuild file in `source` names."""
    if not ((source / "Kbuild").is_file() or (source / "Makefile").is_file()):
        raise UsageError(f"{source} has no Kbuild file")

    def build(work: cache.Workspace) -> None:
        objects = work.out / "objects"
        shutil.copytree(source, objects)
        flags, plugin_mount = kbuild.plugin_arguments(kernel.plugin, always_loaded=True)
        command = build_root.ensure().command(
            ["make", f"-j{tools.cores()}", *kbuild.FLAGS, *flags, "M=/module", "modules"],
            read={"/build": kernel.headers, **plugin_mount},
            write={"/module": objects},
            env=kbuild.ENVIRONMENT,
            cwd="/build",
        )
        tools.run_logged(command, what=f"building the module in {source}", log=work.log)
        modules = list(objects.glob("*.ko"))
        if len(modules) != 1:
            raise UsageError(f"{source} builds {len(modules)} modules, not one", log=work.log)
        shutil.move(modules[0], work.out)
        shutil.rmtree(objects)

    entry = cache.Entry("module", {"kernel": kernel.key, "sources": tree_digests(source)})
    return next(entry.ensure(build).glob("*.ko"))
