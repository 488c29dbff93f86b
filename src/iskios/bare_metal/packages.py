"""Debian packages of a kernel and its headers, made from the very files that were audited."""

import re
import shlex
import shutil
from pathlib import Path

from iskios import build_root, cache, progress, tools
from iskios.bare_metal import identity
from iskios.datafiles import read_text
from iskios.digest import file_digest
from iskios.guest import box
from iskios.kernel import build, kbuild, plugin
from iskios.kernel.build import Kernel
from iskios.paths import data_root
from iskios.variants import Variant

_SECONDS = 30
_SCRIPTS = ("preinst", "postinst", "prerm", "postrm")
_INDEXES = ("modules.builtin", "modules.builtin.modinfo", "modules.order")
_EPOCH = {"SOURCE_DATE_EPOCH": "1609459200"}


def _script() -> Path:
    return data_root() / "images/deb/maintainer-script.sh"


def _in_debians_letters(name: str) -> str:
    return re.sub(r"[^a-z0-9+.-]", "-", name.lower())


def installable(variant: Variant) -> Variant:
    """With a release of its own, so that a machine can hold several variants."""
    name = _in_debians_letters(variant.name)
    ending = f"-{name}" if name.startswith("iskios") else f"-iskios-{name}"
    return box.with_devices(variant).model_copy(update={"local_version": ending})


def ensure(plain: Variant) -> Path:
    """A folder with the packages, and with the kernel's own files as any build has them."""
    variant = installable(plain)
    kernel = build.ensure(variant)
    record = identity.of_build(variant, kernel).model_dump_json(indent=2)

    def make(work: cache.Workspace) -> None:
        trees = work.scratch / "trees"
        shutil.rmtree(trees, ignore_errors=True)
        with progress.step(f"Packaging {variant.name}", _SECONDS):
            _lay_out_image(trees / "image", variant, kernel, record)
            if (kernel.headers / "Makefile").exists():
                _lay_out_headers(trees / "headers", variant, kernel)
            for tree in sorted(trees.iterdir()):
                _pack(tree, work)
        for product in (kernel.bzimage, kernel.vmlinux, kernel.config):
            shutil.copy(product, work.out)

    recipe = [file_digest(path) for path in (_script(), Path(__file__))]
    return cache.Entry("deb", {"kernel": record, "recipe": recipe}).ensure(make)


def _place(top: Path, name: str) -> Path:
    (top / name).parent.mkdir(parents=True, exist_ok=True)
    return top / name


def _describe(top: Path, kind: str, variant: Variant, kernel: Kernel, **fields: str) -> None:
    summary = " ".join([f"{variant.name}.", *variant.description.split()])
    control = {
        "Package": f"linux-{kind}-{_in_debians_letters(kernel.release)}",
        "Version": f"{kernel.release.partition('-')[0]}+{kernel.key}",
        "Architecture": "amd64",
        "Section": "kernel",
        "Priority": "optional",
        "Maintainer": "IskiOS <iskios@localhost>",
        **fields,
        "Description": f"Linux {kind}, built by IskiOS\n {summary}",
    }
    text = "".join(f"{name}: {value}\n" for name, value in control.items())
    _place(top, "DEBIAN/control").write_text(text, encoding="utf-8")


def _lay_out_image(top: Path, variant: Variant, kernel: Kernel, record: str) -> None:
    release = kernel.release
    boot = {"vmlinuz": kernel.bzimage, "config": kernel.config, "System.map": kernel.system_map}
    for name, path in boot.items():
        shutil.copy(path, _place(top, f"boot/{name}-{release}"))
    modules = top / "lib/modules" / release
    (modules / "kernel").mkdir(parents=True)
    if kernel.modules:
        shutil.copytree(kernel.folder / "modules", modules / "kernel", dirs_exist_ok=True)
    for name in _INDEXES:
        index = kernel.folder / name
        (modules / name).write_bytes(index.read_bytes() if index.exists() else b"")
    # Kbuild lists objects in its own tree, and depmod wants the installed modules.
    order = (modules / "modules.order").read_text().split()
    (modules / "modules.order").write_text("".join(f"kernel/{o[:-2]}.ko\n" for o in order))
    _place(top, f"{identity.RECORDS.relative_to('/')}/{release}.json").write_text(record + "\n")

    _describe(top, "image", variant, kernel, Depends="kmod", Recommends="initramfs-tools")
    script = read_text(_script()).replace("@RELEASE@", shlex.quote(release))
    for name in _SCRIPTS:
        (top / "DEBIAN" / name).write_text(script)
        (top / "DEBIAN" / name).chmod(0o755)


def _lay_out_headers(top: Path, variant: Variant, kernel: Kernel) -> None:
    home = f"usr/src/linux-headers-{kernel.release}"
    shutil.copytree(kernel.headers, top / home, symlinks=True)
    _place(top, f"lib/modules/{kernel.release}/build").symlink_to(f"/{home}")
    if kernel.plugin:
        shutil.copy(kernel.plugin, top / home)
        (top / home / "include/config/pkk-plugin").write_text(f"/{home}/{plugin.FILE_NAME}\n")
    _describe(top, "headers", variant, kernel, Recommends=", ".join([*kbuild.TOOLCHAIN, "make"]))


def _pack(tree: Path, work: cache.Workspace) -> None:
    # The user's umask must not decide who may read a kernel's files.
    script = "chmod -R u=rwX,go=rX /tree && dpkg-deb --root-owner-group -Zxz -z1 --build /tree /out"
    command = build_root.ensure().command(
        ["sh", "-c", script], write={"/tree": tree, "/out": work.out}, env=_EPOCH
    )
    tools.run_logged(command, what=f"packing the {tree.name}", log=work.log)
