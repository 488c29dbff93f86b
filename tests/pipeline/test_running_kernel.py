"""`reproduce --running-kernel`, on whatever kernel the tests themselves run on."""

import csv
import json
import os

from iskios.bare_metal import identity

SUITE = """\
kind: lmbench
better: lower
enough: 5000
seconds: 5
prepare: uname -r >&2; test ! -e /root
benchmarks:
  getppid: {command: lat_syscall -N $N null, result: "Simple syscall: {} microseconds"}
"""


def test_it_lands_in_the_csv_boots_no_guest_and_resumes(iskios, tmp_path):
    (tmp_path / "overlay/suites").mkdir(parents=True)
    (tmp_path / "overlay/suites/short.yml").write_text(SUITE)
    run, kernel = tmp_path / "my run", identity.running().variant
    command = ["reproduce", "--running-kernel", "--overlay", tmp_path / "overlay", "--out", run]
    command += ["--suites", "short,checks", "--repetitions", "2"]
    assert "Measure short: 2 of 2 left" in iskios(*command, "--dry-run").stdout
    done = iskios(*command)
    assert done.returncode == 0, done.stderr
    assert "belong in a throwaway guest" in done.stderr

    rows = list(csv.DictReader((run / "measurements.csv").open()))
    assert [(row["variant"], row["repetition"], row["status"], row["clock"]) for row in rows] == [
        (kernel, number, "ok", identity.clock()) for number in "12"
    ]
    stderr = run / "raw/localhost" / kernel / "short-1/stderr"
    assert stderr.read_text().strip() == os.uname().release
    host = json.loads((run / "manifest.json").read_text())["hosts"]["localhost"]
    assert host["accelerator"] == "none" and host["variants"][kernel]["command_line"]
    assert kernel in (run / "report/index.html").read_text()
    assert "Measure short: 0 of 2 left" in iskios(*command, "--dry-run").stdout


def test_it_takes_no_choice_of_kernels(iskios):
    done = iskios("reproduce", "--running-kernel", "--variants", "pkk")
    assert (done.returncode, "builds and boots nothing" in done.stderr) == (2, True)
