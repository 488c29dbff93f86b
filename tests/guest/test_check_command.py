"""`iskios check` on real guests, above all where it must fail."""

import json
import subprocess
import sys

import pytest

from iskios import variants
from iskios.checks import runner, symbols, table
from iskios.errors import HostError


def test_json_goes_to_standard_output_alone():
    only = ["--only", "read-code,user-reads-kernel"]
    command = ["check", "vanilla", "--accel", "tcg", "--json", *only]
    done = subprocess.run([sys.executable, "-m", "iskios", *command], capture_output=True)
    assert done.returncode == 0, done.stderr
    results = [check["results"]["vanilla"] for check in json.loads(done.stdout)["checks"]]
    assert [(cell["result"], cell["by"]) for cell in results] == [
        ("goes-through", ""),
        ("stopped", "the U/S bit"),
    ]


def test_a_kernel_that_lacks_what_it_declares_fails_and_a_panic_spares_later_checks():
    checks = {check.name: check for check in table.load()}
    # Expected to live, so it is not moved to the end.
    panics = table.Check(
        "panics", "", "ask overflow", checks["warn"].setup, checks["warn"].outcomes
    )
    chosen = [panics, checks["read-code"], checks["overwrite-return"], checks["static-key"]]
    boasting = variants.find("vanilla").model_copy(update={"boot": "xom=on shadow-stack=on"})

    verdicts = runner.run(boasting, chosen)

    assert [(v.result, bool(v.problems)) for v in verdicts] == [
        ("unexplained", True),
        ("goes-through", True),
        ("goes-through", True),
        ("works", False),
    ]
    assert "a panic" in verdicts[0].problems[0]


def test_a_module_that_does_not_load_is_an_error_and_no_result(monkeypatch):
    monkeypatch.setattr(symbols, "module_parameters", lambda kernel, arch: ["text=nonsense"])
    with pytest.raises(HostError, match="did not start on vanilla: insmod") as failure:
        runner.run(variants.find("vanilla"), [c for c in table.load() if c.name == "read-code"])
    assert "nonsense" in failure.value.log.read_text()
