"""Runs the rules over a kernel and its modules."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from iced_x86 import Formatter, FormatterSyntax, OpKind

from iskios.audit import (
    branch_rules,
    elf,
    elf32,
    exceptions,
    key_rules,
    layout_rule,
    pad_rule,
    policy,
    read_counts,
    read_rule,
    segment_rule,
    shadow_rules,
    survey,
)
from iskios.audit.binary import Binary
from iskios.audit.blocks import Graph
from iskios.audit.policy import Policy
from iskios.audit.program import Program
from iskios.audit.results import FileReport, Finding, ReadCounts, Report
from iskios.audit.tables import BadTable
from iskios.audit.verdicts import Passed, Placement, Site, Verdicts
from iskios.errors import UsageError
from iskios.variants import Variant

_CHECKS: dict[str, Callable[[Program, Policy], Verdicts]] = {
    "wrpkru": key_rules.wrpkru,
    "xrstor": key_rules.xrstor,
    "branches": branch_rules.branches,
    "returns": branch_rules.returns,
    "calls": shadow_rules.calls,
    "r10": shadow_rules.r10,
    "decoding": branch_rules.decoding,
    "pads": pad_rule.pads,
    "layout": layout_rule.layout,
    "reads": read_rule.reads,
}
_FORMATTER = Formatter(FormatterSyntax.GAS)
_FORMATTER.uppercase_hex = False
_FORMATTER.rip_relative_addresses = True


def audit_kernel(
    variant: Variant,
    vmlinux: Path,
    modules: Iterable[Path] = (),
    rules: Iterable[str] | None = None,
) -> Report:
    """Audits a build by the rules that its variant declares, or by `rules`."""
    return _audit(variant.name, [vmlinux, *modules], policy.of_variant(variant, rules))


def audit_file(path: Path, rules: Iterable[str] | None = None) -> Report:
    """Audits a kernel or a module by the rules of `iskios`, or by `rules`."""
    return _audit(None, [path], policy.of_bare_file(rules))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Scanning a kernel's blocks again and again, while they are made, would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def count_reads(path: Path) -> ReadCounts:
    """Counts the reads and the range checks of a kR^X kernel or module, without judging them."""
    program = _load(path)
    if problem := layout_rule.why_no_limit(program.binary):
        raise UsageError(f"{path}: {problem}", remedy="pass a file of a kR^X variant")
    return read_counts.count(Graph(program, policy.of_bare_file(["reads"])))


def _audit(variant: str | None, paths: list[Path], wanted: Policy) -> Report:
    known = exceptions.load()
    wanted = replace(wanted, never_return=known.never_return)
    files = []
    for path in paths if wanted.rules else []:
        if wanted.is_i386 or "segments" in wanted.rules:
            file = elf32.load(path)
            is_module, counts = file.is_module, None
            checked, findings = _run_i386_rules(file, wanted)
        else:
            program = _load(path)
            is_module = program.binary.base is None
            if wanted.shadow is None:
                wanted = replace(wanted, shadow=survey.shadow_of(program, wanted))
            checked, findings, counts = _run_rules(program, wanted)
        # A module cannot earn an exception by naming a function after one of the kernel's.
        if not is_module:
            findings = known.apply(findings)
        standing = [finding for finding in findings if not finding.reason]
        excepted = [finding for finding in findings if finding.reason]
        files.append(FileReport(str(path), checked, standing, excepted, counts))
    return Report(variant, wanted.rules, files)


def _load(path: Path) -> Program:
    try:
        return Program(elf.load(path))
    except BadTable as error:
        raise UsageError(f"{path} is damaged, or of another Linux release: {error}") from error


@_collector_paused()
def _run_rules(
    program: Program, wanted: Policy
) -> tuple[dict[str, int], list[Finding], ReadCounts | None]:
    checked, findings, counts = {}, [], None
    for rule in wanted.rules:
        # Views overlap, so the same place can come up more than once.
        seen: set[int] = set()
        failed: dict[int, Site] = {}
        for site in _CHECKS[rule](program, wanted):
            if isinstance(site, Passed):
                seen.update(site.positions)
            elif isinstance(site, ReadCounts):
                counts = site
            elif isinstance(site, Placement):
                seen.add(site.address)
                if site.problem:
                    findings.append(_misplaced(rule, site))
            else:
                seen.add(site.position)
                if site.problem:
                    failed.setdefault(site.position, site)
        checked[rule] = len(seen)
        findings += [_finding(program.binary, rule, failed[place]) for place in sorted(failed)]
    return checked, findings, counts


def _run_i386_rules(file: elf32.File, wanted: Policy) -> tuple[dict[str, int], list[Finding]]:
    seen: dict[str, list[Finding]] = {}
    for rule in wanted.rules:
        if rule == "layout":
            seen[rule] = [_misplaced(rule, place) for place in segment_rule.layout(file)]
        elif rule == "segments":
            seen[rule] = [_misplaced(rule, place) for place in segment_rule.descriptors(file)]
            seen[rule] += segment_rule.instructions(file, wanted.has_xor_keys, _FORMATTER)
        else:
            raise UsageError(f"the rule '{rule}' is for x86-64", remedy="choose layout or segments")
    findings = [finding for each in seen.values() for finding in each if finding.problem]
    return {rule: len(each) for rule, each in seen.items()}, findings


def _misplaced(rule: str, placement: Placement) -> Finding:
    name, address, problem = placement
    return Finding(
        rule=rule,
        problem=problem or "",
        section="",
        symbol=name,
        offset=0,
        address=hex(address),
        instruction="",
        bytes="",
        patched=False,
    )


def _finding(binary: Binary, rule: str, site: Site) -> Finding:
    view, position, problem = site
    instruction = view.instruction_around(position) or view.instruction_at(position)
    if instruction.op0_kind == OpKind.NEAR_BRANCH64:
        target = binary.name_of(instruction.near_branch_target)
        text = f"{_FORMATTER.format_mnemonic(instruction)} {target}"
    else:
        text = _FORMATTER.format(instruction)
    name, start, _ = binary.section_at(position) or ("no section", 0, 0)
    symbol, offset = binary.symbol_at(position)
    return Finding(
        rule=rule,
        problem=problem or "",
        section=name,
        symbol=symbol,
        offset=offset,
        address=hex(position - start if binary.base is None else binary.base + position),
        instruction=text,
        bytes=view.code[instruction.ip : instruction.next_ip].hex(" "),
        patched=view.is_patched_at(position),
    )
