"""Debian trees: the one with the compiler, the kernel source and QEMU, and those for guests."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from iskios import cache, progress, tools
from iskios.arches import Arch
from iskios.datafiles import read_lines
from iskios.errors import UsageError
from iskios.paths import data_root

SUITE = "bookworm"
SECONDS = 150
COMPILER = "clang-22"
_COMPONENTS = "main non-free"  # LMBench is in non-free.
_UNWANTED = ("/usr/share/doc/*", "/usr/share/info/*", "/usr/share/locale/*", "/usr/share/man/*")
_ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin", "HOME": "/tmp", "LC_ALL": "C", "TZ": "UTC"}


@dataclass(frozen=True)
class BuildRoot:
    tree: Path
    arch: Arch = "amd64"

    @cached_property
    def versions(self) -> dict[str, str]:
        """The version of each installed package."""
        status = (self.tree / "var/lib/dpkg/status").read_text(encoding="utf-8")
        return dict(re.findall(r"^Package: (\S+)\n(?:.+\n)*?Version: (\S+)", status, re.MULTILINE))

    @property
    def source_versions(self) -> dict[str, str]:
        """Of the source packages in /usr/src."""
        descriptions = (path.stem.split("_") for path in sorted(self.tree.glob("usr/src/*.dsc")))
        return {f"src:{name}": version for name, version in descriptions}

    def versions_of(self, *packages: str) -> dict[str, str]:
        return {package: self.versions[package] for package in packages}

    def command(
        self,
        argv: Sequence[str | Path],
        *,
        read: Mapping[str, Path] | None = None,
        write: Mapping[str, Path] | None = None,
        env: Mapping[str, str] | None = None,
        cwd: str = "/",
        devices: Sequence[str] = (),
    ) -> list[str]:
        """The host command that runs `argv` in the tree, without a network.

        `read` and `write` map fixed paths inside to the host's. The fixed paths make builds
        reproducible, and hide the spaces, colons and commas that Kbuild and QEMU trip over.
        """
        command = [tools.require("bwrap"), "--die-with-parent", "--unshare-pid", "--unshare-net"]
        for name in ("usr", "etc", "var"):
            command += ["--ro-bind", str(self.tree / name), f"/{name}"]
        for name in ("bin", "sbin", "lib", "lib64"):
            command += ["--symlink", f"usr/{name}", f"/{name}"]
        command += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--clearenv"]
        for device in devices:
            command += ["--dev-bind", device, device]
        for option, mounts in (("--ro-bind", read), ("--bind", write)):
            for inside, outside in (mounts or {}).items():
                command += [option, str(outside.resolve()), inside]
        for name, value in {**_ENVIRONMENT, **(env or {})}.items():
            command += ["--setenv", name, value]
        return [*command, "--chdir", cwd, "--", *map(str, argv)]


def require_sandbox() -> None:
    tools.output_of(
        [tools.require("bwrap"), "--ro-bind", "/", "/", "--unshare-pid", "--unshare-net", "true"],
        what="making a sandbox",
        remedy="run `iskios setup`, which offers to allow user namespaces (Ubuntu denies them "
        "through kernel.apparmor_restrict_unprivileged_userns); "
        "a container has to be started with them allowed",
    )


def wanted_packages() -> list[str]:
    lists = ("toolchain/packages.txt", "images/debian/packages.txt")
    return sorted({package for name in lists for package in read_lines(data_root() / name)})


def apt_sources(setting: str) -> list[str]:
    """Apt's lines for ISKIOS_MIRROR. Without any, mmdebstrap uses its own mirrors."""
    urls = setting.split()
    if not urls:
        return []
    if len(urls) == 1:
        security, found = re.subn(r"(?<!/)/debian(?=/|$)", "/debian-security", urls[0], count=1)
        urls += [security] * found
    if len(urls) != 2 or not all(re.match(r"[a-z+]+:/", url) for url in urls):
        raise UsageError(
            f"cannot tell the main and the security archive from ISKIOS_MIRROR='{setting}'",
            remedy="give one URL whose path has a /debian part, or both URLs with a space between",
        )
    # A snapshot's index has expired by design.
    return [
        f"deb [check-valid-until=no] {url} {suite} {_COMPONENTS}"
        for url, suite in zip(urls, (SUITE, f"{SUITE}-security"), strict=True)
    ]


def entry() -> cache.Entry:
    return tree_entry("root", wanted_packages())


def ensure() -> BuildRoot:
    return ensure_tree("root", wanted_packages(), title="the build root")


def _i386_packages() -> list[str]:
    return [*read_lines(data_root() / "images/debian/packages.txt"), "libc6-dev", "libgcc-12-dev"]


def entry_for_guests(arch: Arch) -> cache.Entry:
    return entry() if arch == "amd64" else tree_entry("i386", _i386_packages(), arch=arch)


def ensure_for_guests(arch: Arch) -> BuildRoot:
    """The tree that a guest's programs come from, and that ours are linked against."""
    return ensure() if arch == "amd64" else ensure_tree("i386", _i386_packages(), arch=arch)


def tree_entry(
    kind: str, packages: Sequence[str], source_packages: Sequence[str] = (), arch: Arch = "amd64"
) -> cache.Entry:
    sources = apt_sources(os.environ.get("ISKIOS_MIRROR", ""))
    inputs: dict[str, object] = {"suite": SUITE, "packages": sorted(packages), "sources": sources}
    if source_packages:
        inputs["source_packages"] = sorted(source_packages)
    if arch != "amd64":
        inputs["arch"] = arch
    return cache.Entry(kind, inputs)


def ensure_tree(
    kind: str,
    packages: Sequence[str],
    source_packages: Sequence[str] = (),
    *,
    title: str = "",
    arch: Arch = "amd64",
) -> BuildRoot:
    """A tree with `packages` installed, and the files of `source_packages` in /usr/src."""

    def make(work: cache.Workspace) -> None:
        what, tree = title or f"the Debian tree for {kind}", work.out / "tree"
        # Only as an archive does a tree made in a user namespace become the user's own.
        archive = bootstrap_archive(work, what, packages, _source_hooks(source_packages), arch)
        tree.mkdir()
        tools.run_logged(
            ["tar", "-xf", archive, "-C", tree, "--no-same-owner", "--exclude=./dev/*"],
            what=f"unpacking {what}",
            log=work.log,
        )

    return BuildRoot(tree_entry(kind, packages, source_packages, arch).ensure(make) / "tree", arch)


def _source_hooks(source_packages: Sequence[str]) -> list[str]:
    if not source_packages:
        return []
    # Only the release's own sources, which change less often than its security updates.
    download = (
        f"sed -n '/ {SUITE} /s/^deb /deb-src /p' /etc/apt/sources.list"
        " >/etc/apt/sources.list.d/source.list && apt-get update && cd /usr/src"
        f" && apt-get source --only-source --download-only {shlex.join(source_packages)}"
    )
    return [f'--customize-hook=chroot "$1" sh -c {shlex.quote(download)}']


def bootstrap_archive(
    work: cache.Workspace,
    title: str,
    packages: Sequence[str],
    hooks: Sequence[str],
    arch: Arch = "amd64",
) -> Path:
    mmdebstrap = tools.require("mmdebstrap")
    require_sandbox()
    archive = work.scratch / "root.tar"
    with progress.step(f"Making {title}", SECONDS):
        tools.run_logged(
            [
                mmdebstrap,
                "--variant=apt",
                f"--architectures={arch}",
                # An x86-64 host runs i386 programs itself.
                *(["--skip=check/qemu"] if arch == "i386" else []),
                f"--components={_COMPONENTS}",
                f"--include={','.join(packages)}",
                *hooks,
                *(f"--dpkgopt=path-exclude={pattern}" for pattern in _UNWANTED),
                SUITE,
                archive,
                *apt_sources(os.environ.get("ISKIOS_MIRROR", "")),
            ],
            what=f"making {title}",
            log=work.log,
            remedy="run `iskios doctor`, and check the network or set ISKIOS_MIRROR",
            # /tmp is often in memory, and the tree takes 2 GB.
            env={"TMPDIR": "/var/tmp", **os.environ},
        )
    return archive
