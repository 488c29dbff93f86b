"""An empty cache, a Linux of three files, and the command line in this process."""

import shutil
import sys
import tarfile
from types import SimpleNamespace

import pytest

from iskios import build_root, cli
from iskios.kernel import layout, verdict

# Stands in for Kbuild. Like Kconfig, it silently drops an option that it cannot honour.
FAKE_KBUILD = """\
.SILENT:
tinyconfig:
	echo CONFIG_TINY=y >$(O)/.config
olddefconfig:
	sed -i /CONFIG_IMPOSSIBLE/d $(O)/.config
bzImage:
	echo $(if $(PKK_LAYOUT),$$(cat $(O)/$(PKK_LAYOUT)),attempt) $(PKK_PADDING) >>$(O)/attempts
	if grep -q CONFIG_BROKEN $(O)/.config; then echo 'x.c:1: error: broken on purpose'; exit 1; fi
	if grep -q CONFIG_FLAKY $(O)/.config; then test $$(wc -l <$(O)/attempts) -gt 1; fi
	mkdir -p $(O)/arch/x86/boot
	cat kernel/*.c $(PKK_PLUGIN) >$(O)/arch/x86/boot/bzImage
	cp $(O)/attempts $(O)/vmlinux
	echo $(PKK_PLUGIN) $$KBUILD_BUILD_USER $$KBUILD_BUILD_TIMESTAMP $(KCFLAGS) >$(O)/System.map
modules:
	if grep -q =m $(O)/.config; then mkdir -p $(O)/fs; echo module >$(O)/fs/extra.ko; fi
run-command:
"""
PATCH = """\
From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
From: IskiOS <iskios@localhost>
Date: Fri, 1 Jan 2021 00:00:00 +0000
Subject: [PATCH] Hook

---
diff --git a/kernel/fork.c b/kernel/fork.c
--- a/kernel/fork.c
+++ b/kernel/fork.c
@@ -1 +1,2 @@
 pristine
+hooked
"""


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    # Kbuild refuses spaces and colons, and QEMU splits its options at commas.
    folder = tmp_path / "my cache, a:b"
    monkeypatch.setenv("ISKIOS_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def real_root():
    return build_root.ensure()


@pytest.fixture
def fake_linux(real_root, project, empty_cache, tmp_path, monkeypatch):
    """A Linux of four files and a project that patches it, built in the real build root."""
    monkeypatch.setattr(build_root, "ensure", lambda: real_root)
    # Its vmlinux is a text file.
    monkeypatch.setattr(layout, "unguarded_encodings", lambda variant, vmlinux: set())
    monkeypatch.setattr(verdict, "findings_of", lambda *_: None)
    monkeypatch.setenv(verdict.SKIP_VARIABLE, "")
    source = tmp_path / "linux-6.12"
    write_files(
        source, {"Makefile": FAKE_KBUILD, "arch/x86/Kconfig": "", "kernel/fork.c": "pristine\n"}
    )
    # As in Debian's source.
    write_files(source, {".gitignore": "*.o\n/*\n"})
    tarball = tmp_path / "my linux.tar"
    with tarfile.open(tarball, "w") as archive:
        archive.add(source, source.name)
    monkeypatch.setenv("ISKIOS_KERNEL_TARBALL", str(tarball))

    ours = ("kernel-src/files", "kernel-src/patches", "toolchain/plugin")
    for name in (*ours, "kernel-src/krx", "toolchain/krx", "kernel-src/erim"):
        shutil.rmtree(project / name, ignore_errors=True)
    write_files(
        project,
        {
            "kernel-src/files/kernel/pkk.c": "added\n",
            "kernel-src/patches/0001-Hook.patch": PATCH,
            "kernel-src/patches/series": "0001-Hook.patch\n",
            "toolchain/plugin/Makefile": "all:\n\tcat code $(wildcard *.cpp) >$(O)/iskios.so\n",
            "toolchain/plugin/code": "plugin\n",
            "kernel-src/krx/files/kernel/krx.c": "rival\n",
            "kernel-src/krx/patches/series": "",
            "kernel-src/erim/files/kernel/erim.c": "module\n",
            "kernel-src/erim/patches/series": "",
            "toolchain/krx/Checks.cpp": "checks\n",
        },
    )
    return SimpleNamespace(tarball=tarball, source=source)


@pytest.fixture
def iskios(monkeypatch, capsys):
    """Runs the command line in this process. A traceback fails the test."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["iskios", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run
