"""Overlays, on a Linux of three files."""

import json
import tarfile
from pathlib import Path

import pytest

from iskios import overlay, paths, remote, variants
from iskios.checks import table
from iskios.measure.plan import make_plan

EXAMPLE = paths.data_root() / "examples/keyed-modprobe"
PATCH = "--- a/kernel/fork.c\n+++ b/kernel/fork.c\n@@ -1,2 +1,3 @@\n pristine\n hooked\n+mine\n"
MINE = """
mine:
  parent: pkk+xom
  description: "[bold]Mine"
  config: [my options.config]
  files: [files]
  patches: [mine.patch]
  passes: [Mine.cpp]
  append: [mine=1]
mine-off: {parent: mine, description: Off at boot, append: [pkk.xom=off], boot: xom=off}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    folder = tmp_path / "my overlay, [1]"
    monkeypatch.setenv(overlay.VARIABLE, str(folder))

    def write(files, encoding="utf-8"):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode(encoding))
        return folder

    write(
        {
            "variants.yml": MINE,
            "my options.config": "CONFIG_MINE=y\n",
            "files/kernel/mine.c": "my file\n",
            "mine.patch": PATCH,
            "Mine.cpp": "my pass\n",
        }
    )
    return write


@pytest.mark.usefixtures("fake_linux")
def test_a_variant_builds_its_parent_and_then_its_own_changes(write, iskios):
    done = iskios("build", "pkk+xom", "mine", "mine-off")
    parent, mine, off = map(Path, done.out.splitlines())
    assert mine == off != parent
    assert (parent / "bzImage").read_text() == "pristine\nhooked\nadded\nplugin\n"
    own = "pristine\nhooked\nmine\nmy file\nadded\nplugin\nmy pass\n"
    assert (mine / "bzImage").read_text() == own
    assert {"CONFIG_PKK=y", "CONFIG_MINE=y"} <= set((mine / ".config").read_text().split())
    assert "-fplugin=" in (mine / "System.map").read_text()

    for name in ("my options.config", "files/kernel/mine.c", "Mine.cpp"):
        write({name: "CONFIG_CHANGED=y\n"})
        rebuilt = Path(iskios("build", "mine").out.strip())
        assert rebuilt != mine
        mine = rebuilt


@pytest.mark.usefixtures("fake_linux")
def test_a_child_of_vanilla_gets_none_of_the_projects_changes(write, iskios):
    write({"variants.yml": "bare: {parent: vanilla, description: d, files: [files]}"})
    bare, vanilla = map(Path, iskios("build", "bare", "vanilla").out.splitlines())
    assert (bare / "bzImage").read_text() == "pristine\nmy file\n"
    assert (vanilla / "bzImage").read_text() == "pristine\n"
    assert make_plan("quick", "bare,vanilla").baseline.name == "vanilla"


@pytest.mark.usefixtures("fake_linux")
def test_a_patch_that_does_not_apply_is_named(write, iskios):
    write({"mine.patch": "--- a/kernel/fork.c\n+++ b/kernel/fork.c\n@@ -1 +1 @@\n-other\n+mine\n"})
    done = iskios("build", "mine")
    assert "applying mine.patch failed" in done.err and "the tree of pkk+xom" in done.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_boot_settings_are_inherited_however_the_file_was_saved(write, iskios, encoding):
    folder = write({"variants.yml": MINE.replace("\n", "\r\n")}, encoding)
    listed = json.loads(iskios("variants", "--json", "--overlay", folder).out)[-1]
    assert listed["append"] == ["pkk.xom=on", "pkk.scan=off", "mine=1", "pkk.xom=off"]
    assert listed["boot"] == variants.find("pkk").boot
    assert "[bold]Mine" in iskios("variants").out


def test_the_projects_profiles_gain_what_the_overlay_adds(write):
    mine = "{description: d, variants: [mine], suites: [size], repetitions: 1}"
    write(
        {"suites/small.yml": "kind: size", "suites/._small.yml": "\0", "profiles.yml": f"m: {mine}"}
    )
    paper = make_plan("paper")
    assert [v.name for v in paper.variants][-2:] == ["mine", "mine-off"]
    assert "small" in paper.suites and "mine" in paper.only["macro"]
    assert (len(make_plan("m").variants), list(make_plan("m").suites)) == (1, ["size"])
    assert len(make_plan("quick", "vanilla").variants) == 1


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("variants.yml", "pkk: {parent: vanilla, description: d}", "has a variant named 'pkk'"),
        ("variants.yml", "../x: {parent: pkk, description: d}", "cannot name a variant"),
        ("variants.yml", "x: {parent: pk, description: d}", "unknown parent of x 'pk'"),
        ("variants.yml", "x: {parent: pkk, description: d, patch: []}", "x.patch: Extra"),
        ("variants.yml", "x: {parent: pkk, description: d, patches: [p]}", "'p' does not exist"),
        ("variants.yml", "x: {parent: pkk, description: d, patches: [../x]}", "lies outside"),
        ("variants.yml", "x: {parent: pkk, description: d, patches: [files]}", "takes files"),
        ("variants.yml", "", "valid dictionary"),
        ("variants.yaml", "", "would be ignored"),
        ("suites/size.yml", "kind: size", "has a suite named 'size'"),
        ("checks/checks.yml", "read-code: {expect: {xom: read}}", "is the project's check"),
        ("checks/checks.yml", "new: {expect: {otherwise: read}}", "new.title: Field required"),
        ("checks/checks.yml", "read-code: {expect: {mien: read}}", "unknown protection"),
        ("checks/outcomes.yml", "read: {result: n/a}", "outcome named 'read'"),
    ],
)
def test_a_fault_in_an_overlay_is_named(write, iskios, name, text, cause):
    write({name: text})
    done = iskios("check", "--only", "read-code")
    assert (done.status, cause in done.err) == (2, True), done.err


def test_a_folder_that_is_no_overlay_is_refused(iskios, tmp_path, monkeypatch):
    monkeypatch.setenv(overlay.VARIABLE, "")
    assert "adds nothing" in iskios("variants", "--overlay", tmp_path).err
    assert "is not a folder" in iskios("variants", "--overlay", tmp_path / "none").err


def test_the_example_changes_only_what_its_own_variant_is_held_to(monkeypatch):
    before = {check.name: check for check in table.load()}
    monkeypatch.setenv(overlay.VARIABLE, str(EXAMPLE))
    after = {check.name: check for check in table.load()}
    parent, child = variants.find_all(["pkk", "pkk+modprobe"])

    def changed_for(variant):
        return [
            n for n, c in before.items() if after[n].expected_of(variant) != c.expected_of(variant)
        ]

    assert changed_for(parent) == []
    assert changed_for(child) == ["walk-user-keys", "walk-finds-damage"]
    own = after["modprobe-path-stray-store"]
    assert [own.expected_of(v).result for v in (parent, child)] == ["goes-through", "refused"]


@pytest.mark.usefixtures("empty_cache")
def test_a_remote_host_gets_the_overlay_without_its_results(write):
    write({"results/run/measurements.csv": ""})
    with tarfile.open(remote.bundle()) as archive:
        sent = {name for name in archive.getnames() if name.startswith("overlay/")}
    assert {"overlay/variants.yml", "overlay/files/kernel/mine.c"} <= sent
    assert not [name for name in sent if "results" in name]
