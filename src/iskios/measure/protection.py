"""The protection checks as a suite: one folder of raw output for each variant."""

import hashlib
import json
from pathlib import Path

from iskios import overlay, progress
from iskios.checks import matrix, results, runner, table
from iskios.checks.results import Results
from iskios.digest import tree_digests
from iskios.erim import builds as erim
from iskios.errors import HostError
from iskios.guest.machine import Accelerator
from iskios.paths import cache_root, data_root
from iskios.variants import Variant


def inputs_digest(variant: Variant) -> str:
    """Stands for the table, the probes' sources and the variant's boot parameters."""
    table.load()  # A fault in it should show before the benchmarks, not after them.
    inputs: list[object] = [tree_digests(table.folder()), variant.append]
    if own := [tree_digests(folder) for folder in overlay.find("checks")]:
        inputs.append([*own, variant.protections])
    if "erim" in variant.declared:
        inputs += map(tree_digests, (erim.library(), erim.experiments()))
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def log_of(check: str, folder: Path) -> Path:
    return folder / f"{check}.log"


def run(variant: Variant, accel: Accelerator, folder: Path) -> str | None:
    """Leaves the results and each failure's log in `folder`, or returns why there are none."""
    try:
        verdicts = runner.run(variant, table.load(), accel)
    except HostError as error:
        progress.say(f"Checking {variant.name}: {error.message} (log: {error.log or 'none'})")
        return error.message.replace(str(cache_root()), "CACHE").replace(str(data_root()), ".")
    (folder / results.FILE).write_text(matrix.as_json(verdicts) + "\n", encoding="utf-8")
    for verdict in verdicts:
        if verdict.problems:
            matrix.write_log(verdict, log_of(verdict.check.name, folder))
    return None


def read(folder: Path) -> Results:
    return results.read(folder / results.FILE, f"delete {folder} and run again to check anew")
