"""Writes the files at the top of a run from raw/ and imported/, and from nothing else."""

import csv
import io
import json
from pathlib import Path

from iskios import importing, variants
from iskios.applications.suite import DISPLACED, PHORONIX, TABLE_1
from iskios.checks import results
from iskios.compatibility import results as compatibility
from iskios.compatibility.suite import CompatibilitySuite
from iskios.erim import counts as erim
from iskios.errors import HostError, IskiosError, UsageError
from iskios.measure import conditions, footprints, protection, raw, read_counts, rows, syscall_table
from iskios.measure.raw import HostRecord, TaskRecord
from iskios.measure.row import Row
from iskios.measure.suites import ChecksSuite, LmbenchSuite, SizeSuite

FORMAT = 1
COLUMNS = "suite,benchmark,variant,build,repetition,value,unit,better,clock,status,host".split(",")  # noqa: SIM905

_Task = tuple[str, Path, TaskRecord, list[Row]]


def _tasks(run_dir: Path) -> list[_Task]:
    """Each finished task's host, folder, record and rows, in an order fixed by names alone."""
    rank = {name: index for index, name in enumerate(variants.load())}
    found = []
    for path in run_dir.glob(f"raw/*/*/*/{raw.TASK_FILE}"):
        record = raw.read(path, TaskRecord)
        found.append((path.parents[2].name, path.parent, record, rows.rows_of(path.parent, record)))
    if not found:
        raise UsageError(f"{run_dir} holds no raw output", remedy="run `iskios reproduce`")
    return sorted(
        found,
        key=lambda t: (t[0], t[2].suite, rank.get(t[2].variant, len(rank)), t[2].repetition, t[1]),
    )


def _check_tasks(tasks: list[_Task]) -> list[tuple[str, Path, TaskRecord]]:
    return [task[:3] for task in tasks if isinstance(task[2].definition, ChecksSuite)]


def _summaries(tasks: list[_Task]) -> list[compatibility.Summary]:
    return compatibility.summarise(
        compatibility.Transcript(host, r.suite, r.variant, r.build.boot, r.definition, folder)
        for host, folder, r, _ in tasks
        if isinstance(r.definition, CompatibilitySuite)
    )


def _suite_of(row: Row, record: TaskRecord, from_phoronix: set[str]) -> str | None:
    """The real Phoronix Test Suite's rows take their place in Table 1. None drops a row."""
    if record.suite == PHORONIX:
        return TABLE_1
    if record.suite == TABLE_1 and row.benchmark in from_phoronix:
        return None if row.skipped else DISPLACED
    return record.suite


def _checks_json(checked: list[tuple[str, Path, TaskRecord]]) -> str:
    merged = results.merge(
        (record.variant for _, _, record in checked),
        ((host, protection.read(folder)) for host, folder, record in checked if not record.error),
        [f"{r.variant} on {host}: {r.error}" for host, _, r in checked if r.error],
    )
    return merged.as_json() + "\n"


def collect(run_dir: Path) -> bool:
    """Returns whether any file changed."""
    tasks = _tasks(run_dir)
    with importing.sole_writer(run_dir):
        changed = {
            name: text
            for name, text in _files(run_dir, tasks).items()
            if not (run_dir / name).exists() or (run_dir / name).read_bytes() != text.encode()
        }
        for name, text in changed.items():
            raw.write_text(run_dir / name, text)
    return bool(changed)


def _files(run_dir: Path, tasks: list[_Task]) -> dict[str, str]:
    files = {"measurements.csv": _measurements(run_dir, tasks)}
    files["manifest.json"] = _manifest(run_dir, tasks)
    if checked := _check_tasks(tasks):
        files[results.FILE] = _checks_json(checked)
    if summaries := _summaries(tasks):
        text = compatibility.Summaries(summaries).model_dump_json(indent=2)
        files[compatibility.FILE] = text + "\n"
    if calls := [row for t in tasks for row in rows.syscalls_of(t[1], t[2], host=t[0])]:
        files[syscall_table.FILE] = syscall_table.as_csv(calls)
    if kernels := _footprints(tasks):
        files[footprints.FILE] = footprints.as_json(kernels)
    if counted := _read_counts(tasks):
        files[read_counts.FILE] = read_counts.as_json(counted)
    whole = (task[1:3] for task in tasks if not any(row.problem for row in task[3]))
    if (of_erim := erim.of_tasks(whole)) != erim.Counts():
        files[erim.FILE] = of_erim.model_dump_json(indent=2) + "\n"
    return files


def _read_counts(tasks: list[_Task]) -> list[read_counts.KernelReads]:
    """Of each variant's first build."""
    found: dict[str, read_counts.KernelReads] = {}
    for _, folder, record, _ in tasks:
        if isinstance(record.definition, SizeSuite) and (
            counts := read_counts.from_sizes(folder / raw.SIZES_FILE, record.variant)
        ):
            found.setdefault(record.variant, counts)
    return list(found.values())


def _footprints(tasks: list[_Task]) -> list[footprints.Footprint]:
    found = {
        (host, record.variant): footprints.from_sizes(folder / raw.SIZES_FILE, record.variant, host)
        for host, folder, record, _ in tasks
        if isinstance(record.definition, SizeSuite)
    }
    return [each for each in found.values() if each]


def _measurements(run_dir: Path, tasks: list[_Task]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    from_phoronix = {row.benchmark for t in tasks if t[2].suite == PHORONIX for row in t[3]}
    for host, _, record, own_rows in tasks:
        for row in own_rows:
            if suite := _suite_of(row, record, from_phoronix):
                what = (suite, row.benchmark, record.variant, record.build.key)
                how = (row.unit, row.better, row.clock, row.status, host)
                for repetition, value in enumerate(row.runs or [row.value], record.repetition):
                    figure = "" if value is None else f"{value:.9g}"
                    writer.writerow((*what, repetition, figure, *how))
    writer.writerows(importing.stored_rows(run_dir))
    return table.getvalue()


def _conditions(folders: list[Path]) -> dict[str, object]:
    paths = (folder / conditions.FILE for folder in folders)
    if not (seen := [raw.read(path, conditions.Conditions) for path in paths if path.exists()]):
        return {}
    worst = conditions.worst_of(seen)
    return {"conditions": worst.model_dump(), "warnings": worst.warnings()}


def _manifest(run_dir: Path, tasks: list[_Task]) -> str:
    hosts: dict[str, dict[str, object]] = {}
    kernels: dict[str, dict[str, dict[str, object]]] = {}
    seeded: dict[tuple[str, str], dict[str, str]] = {}
    for host, _, record, _ in tasks:
        if host not in hosts:
            facts = raw.read(raw.host_folder(run_dir, host) / raw.HOST_FILE, HostRecord)
            known = facts.model_dump(exclude_defaults=True)
            hosts[host] = {"variants": kernels.setdefault(host, {}), **known}
            hosts[host] |= _conditions([task[1] for task in tasks if task[0] == host])
        kernel = kernels[host].setdefault(
            record.variant, record.build.model_dump(exclude_none=True)
        )
        if record.build.seed:
            builds = seeded.setdefault((host, record.variant), {})
            builds[record.build.seed] = record.build.key
            kernel["builds"] = builds
        if record.build.audit_skipped:
            kernel["audit_skipped"] = True
        # An application's guest differs in its memory; its task.json has the whole line.
        if record.qemu_arguments and (
            isinstance(record.definition, LmbenchSuite) or "qemu_arguments" not in kernel
        ):
            kernel["qemu_arguments"] = record.qemu_arguments
    return json.dumps({"format": FORMAT, "hosts": hosts}, indent=2) + "\n"


def baseline_of(run_dir: Path, planned: str) -> str:
    """A machine that measures its running kernel may not have been booted into that one yet."""
    builds = {record.variant: record.build for _, _, record, _ in _tasks(run_dir)}
    if planned in builds or not any(build.command_line for build in builds.values()):
        return planned
    return min(builds, key=lambda name: builds[name].boot is not None)


def raise_for_failed_rows(run_dir: Path) -> None:
    failures: dict[str, Path] = {}
    for _, folder, record, _ in _tasks(run_dir):
        if record.error:
            log = raw.TASK_FILE if isinstance(record.definition, ChecksSuite) else "console"
            failures[f"{folder.name.rpartition('-')[0]}: {record.error}"] = folder / log
            continue
        log = "stdout" if isinstance(record.definition, LmbenchSuite) else "stderr"
        for benchmark, problem in rows.problems_of(folder, record).items():
            failures[f"{record.suite}/{benchmark} on {record.variant}: {problem}"] = folder / log
    if failures:
        raise HostError(
            "some benchmarks gave no figure, or checks could not be run:"
            + "".join(f"\n  {what} ({log})" for what, log in failures.items()),
            remedy="run again with the same --out to retry only these",
            log=next(iter(failures.values())),
        )


def raise_for_failed_checks(run_dir: Path) -> None:
    failures = [
        f"\n  {row.name} on {variant}: expected {cell.expected}, but {'; '.join(cell.problems)} "
        f"({protection.log_of(row.name, folder)})"
        for _, folder, record in _check_tasks(_tasks(run_dir))
        if not record.error
        for row, variant, cell in protection.read(folder).failures()
    ]
    if failures:
        raise IskiosError(
            "some protection checks differ from their expectation:" + "".join(failures),
            remedy="read the logs; to check a variant again, delete their folder and run again",
        )
