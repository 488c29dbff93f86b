import re
from pathlib import Path

import pytest

from iskios import variants
from iskios.build_root import BuildRoot
from iskios.kernel import build

pytestmark = pytest.mark.usefixtures("fake_linux")


def folder_of(iskios, variant):
    done = iskios("build", variant)
    assert done.status == 0, done.err
    return Path(done.out.splitlines()[-1])


def append(path, text):
    path.write_text((path.read_text() if path.exists() else "") + text)


def test_a_variant_gets_files_patches_and_plugin_and_vanilla_gets_none(iskios):
    pkk, vanilla = folder_of(iskios, "pkk"), folder_of(iskios, "vanilla")
    assert (pkk / "bzImage").read_text().split() == ["pristine", "hooked", "added", "plugin"]
    # Built second, so it also shows that patching left the shared source alone.
    assert (vanilla / "bzImage").read_text() == "pristine\n"
    assert re.match(r"/plugin/iskios-\w+\.so iskios .* 2021", (pkk / "System.map").read_text())
    assert "CONFIG_PKK=y" in (pkk / ".config").read_text()
    assert "bzImage" in (pkk / "build.log").read_text()


def test_variants_that_differ_only_at_boot_share_a_build(iskios):
    done = iskios("build", *variants.load())
    assert (len(done.out.splitlines()), len(set(done.out.splitlines()))) == (54, 46)


def test_krx_gets_its_own_series_and_passes_in_place_of_ours(iskios):
    built = (folder_of(iskios, "krx-sfi") / "bzImage").read_text()
    assert built.split() == ["pristine", "rival", "plugin", "checks"]


@pytest.mark.parametrize(
    ("name", "rebuilt"),
    [
        ("kernel-src/krx/files/kernel/krx.c", "krx-sfi"),
        ("toolchain/krx/Checks.cpp", "krx-sfi"),
        ("kernel-src/files/kernel/pkk.c", "pkk"),
    ],
)
def test_a_change_to_one_series_leaves_the_other_built(iskios, project, name, rebuilt):
    before = {variant: folder_of(iskios, variant) for variant in ("krx-sfi", "pkk")}
    append(project / name, "more\n")
    assert [v for v, folder in before.items() if folder_of(iskios, v) != folder] == [rebuilt]


def test_new_hot_calls_rebuild_the_variants_that_inline_them(iskios, project):
    names = ("iskios", "vanilla-hot-inline", "iskios-no-hot-inline")
    before = {name: folder_of(iskios, name) for name in names}
    (project / "kernel-src/hot-calls.txt").write_text("a b 100\n")
    assert [name for name in names if folder_of(iskios, name) == before[name]] == [names[-1]]


@pytest.mark.parametrize(
    ("name", "text", "rebuilt"),
    [
        ("kernel-src/config/base.config", "CONFIG_MORE=y\n", {"vanilla", "pkk"}),
        ("kernel-src/config/base.config", "# A comment\n", set()),
        ("kernel-src/config/ss.config", "CONFIG_MORE=y\n", set()),
        ("kernel-src/files/kernel/pkk.c", "more\n", {"pkk"}),
        ("kernel-src/files/kernel/pkk.rst", "prose\n", set()),
        ("kernel-src/patches/0001-Hook.patch", "\n", {"pkk"}),
        ("kernel-src/hot-calls.txt", "a b 100\n", set()),
        ("toolchain/plugin/code", "more\n", {"pkk"}),
        ("toolchain/plugin/Makefile", "# The same plugin comes out\n", set()),
        ("images/debian/exclude.txt", "usr/bin/yes\n", set()),
    ],
)
def test_a_change_rebuilds_only_what_it_shapes(iskios, project, name, text, rebuilt):
    before = {variant: folder_of(iskios, variant) for variant in ("vanilla", "pkk")}
    append(project / name, text)
    assert {v for v, folder in before.items() if folder_of(iskios, v) != folder} == rebuilt


@pytest.mark.parametrize(("package", "matters"), [("clang-22", True), ("qemu-system-x86", False)])
def test_only_the_toolchains_versions_are_in_the_key(real_root, package, matters):
    updated = BuildRoot(real_root.tree)
    updated.versions[package] = "99"
    keys = {build.entry(root, variants.find("vanilla"), None).name for root in (real_root, updated)}
    assert len(keys) == 1 + matters


def test_a_failed_build_names_cause_and_log_and_publishes_nothing(iskios, project, empty_cache):
    append(project / "kernel-src/config/base.config", "CONFIG_BROKEN=y\n")
    done = iskios("build", "vanilla")
    assert (done.status, done.out) == (3, "")
    assert "building vanilla failed: x.c:1: error: broken on purpose" in done.err
    assert "remedy: " in done.err
    assert "broken on purpose" in Path(done.err.rpartition("log: ")[2].strip()).read_text()
    assert not list(empty_cache.glob("entries/kernel-*"))


def test_a_stopped_build_goes_on_with_its_objects(iskios, project):
    append(project / "kernel-src/config/base.config", "CONFIG_FLAKY=y\n")
    assert iskios("build", "pkk").status == 3
    assert (folder_of(iskios, "pkk") / "vmlinux").read_text() == "attempt\nattempt\n"


def test_an_option_that_kconfig_drops_stops_the_build(iskios, project):
    append(project / "kernel-src/config/base.config", "CONFIG_IMPOSSIBLE=y\n")
    done = iskios("build", "vanilla")
    assert done.status == 3
    assert "CONFIG_IMPOSSIBLE is missing, not y" in done.err


def test_a_patch_that_does_not_apply_is_named(iskios, project):
    patch = project / "kernel-src/patches/0001-Hook.patch"
    patch.write_text(patch.read_text().replace(" pristine\n+", "-other\n+").replace("+1,2", "+1"))
    done = iskios("build", "pkk")
    assert done.status == 3
    assert "applying 0001-Hook.patch failed: Hunk #1 FAILED" in done.err


def test_a_bad_tarball_is_refused(iskios, tmp_path):
    tarball = tmp_path / "notes.tar"
    missing = iskios("build", "vanilla", "--kernel-tarball", tarball)
    assert (missing.status, "is not a readable file" in missing.err) == (2, True)
    tarball.write_bytes(bytes(10240))
    empty = iskios("build", "vanilla", "--kernel-tarball", tarball)
    assert (empty.status, "does not hold Linux's source" in empty.err) == (2, True)
