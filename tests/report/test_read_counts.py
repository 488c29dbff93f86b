"""The audit's counts pass from the size suite's raw output to read-counts.json."""

import json
import shutil
from dataclasses import asdict, fields
from pathlib import Path

from iskios import audit, variants
from iskios.measure import collect, raw, read_counts

STORED_RUN = Path(__file__).parent / "released/format-1.tar.xz"
COUNTS = audit.ReadCounts(*range(1, 1 + len(fields(audit.ReadCounts))))


def test_only_a_kernel_with_range_checks_is_counted(tmp_path):
    assert read_counts.for_sizes(variants.find("krx-x"), tmp_path / "absent") == {}


def test_the_counts_reach_the_top_of_the_run(tmp_path, monkeypatch):
    shutil.unpack_archive(STORED_RUN, tmp_path)
    collect.collect(tmp_path)
    assert not (tmp_path / read_counts.FILE).exists()

    monkeypatch.setattr(audit, "count_reads", lambda _: COUNTS)
    added = read_counts.for_sizes(variants.find("krx-mpx"), tmp_path / "vmlinux")
    sizes = min(tmp_path.glob(f"raw/*/*/*/{raw.SIZES_FILE}"))
    sizes.write_text(json.dumps(json.loads(sizes.read_text()) | added))
    collect.collect(tmp_path)
    (found,) = read_counts.of_run(tmp_path)
    assert found.model_dump(exclude_none=True) == asdict(COUNTS) | {"variant": sizes.parts[-3]}
