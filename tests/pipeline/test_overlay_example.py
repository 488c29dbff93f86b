"""The overlay in examples/keyed-modprobe, on the real compiler and kernel."""

import csv
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from iskios import build_root, cache, lab, overlay, paths, variants
from iskios.kernel import plugin, series, source

EXAMPLE = paths.data_root() / "examples/keyed-modprobe"
VARIANT = "pkk+modprobe"


@pytest.fixture
def variant(monkeypatch):
    monkeypatch.setenv(overlay.VARIABLE, str(EXAMPLE))
    return variants.find(VARIANT)


def test_its_patch_applies_after_the_series(variant):
    root = build_root.ensure()
    with tempfile.TemporaryDirectory(dir=cache.folder("work")) as scratch:
        tree = Path(scratch, "linux")
        series.make_patched_tree(root, source.ensure(root), tree, Path(scratch, "log"), variant)
        assert "proc_modprobe_path" in (tree / "kernel/sysctl.c").read_text()
        assert (tree / "kernel/module/keyed_path.c").is_file()


@pytest.mark.parametrize(
    ("body", "refused"), [("modprobe_path[1] = 0", True), ("other = 0", False)]
)
def test_its_pass_joins_the_plugin(variant, body, refused):
    root = build_root.ensure()
    compile_c = [build_root.COMPILER, "-O2", "-fno-pic", "-fplugin=/p.so", "-xc", "-S", "-o-", "-"]
    done = subprocess.run(
        root.command(compile_c, read={"/p.so": plugin.of(root, variant)}),
        input=f"char modprobe_path[9], other; void f(void) {{ {body}; }}",
        capture_output=True,
        text=True,
    )
    assert (bool(done.returncode), "f stores to modprobe_path" in done.stderr) == (refused, refused)


@pytest.mark.long
def test_from_outside_the_checkout_it_is_a_new_column(iskios, tmp_path):
    outside, run = shutil.copytree(EXAMPLE, tmp_path / "my overlay"), tmp_path / "run"
    selection = ["--variants", f"vanilla,{VARIANT}", "--suites", "modprobe,size,checks"]
    done = iskios("reproduce", "--overlay", outside, *selection, "--accel", "tcg", "--out", run)
    assert done.returncode == 0, done.stderr
    with (run / "report/summary.csv").open() as stream:
        rows = {(row["benchmark"], row["variant"]) for row in csv.DictReader(stream)}
    assert ("set-path", VARIANT) in rows
    assert f">{VARIANT}</th>" in (run / "report/index.html").read_text()
    checks = {row["name"]: row for row in json.loads((run / "checks.json").read_text())["checks"]}
    cells = checks["modprobe-path-stray-store"]["results"]
    assert [cells[name]["result"] for name in ("vanilla", VARIANT)] == ["goes-through", "refused"]


@pytest.mark.long
def test_the_key_api(variant):
    module = lab.build_module(VARIANT, Path(__file__).parent / "key-user")
    result = lab.run(VARIANT, ["insmod", module.name], files=[module], cpus=2)
    said = [line.partition("key-user: ")[2] for line in result.console.splitlines()]
    assert list(filter(None, said)) == [
        "keys 4 5 6 7, then -28",
        "refused: unaligned=-22 not-ours=-22 entry-area=-22 unmapped=-22",
        *(
            f"key {key}: stray store -14, own write 1, other key -14, after 0"
            for key in range(4, 8)
        ),
        "interrupted in the window: stray store -14",
    ]
