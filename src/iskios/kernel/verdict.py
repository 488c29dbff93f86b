"""Keeps a kernel that fails its audit from being used, and remembers those that pass."""

import os
from collections.abc import Sequence
from pathlib import Path

from iskios import cache, progress
from iskios.digest import file_digest
from iskios.errors import IskiosError
from iskios.paths import data_root
from iskios.variants import Variant

SKIP_VARIABLE = "ISKIOS_NO_AUDIT"
# No rule can depend on these, since they leave the binary as it is.
_BOOT_CHOICES = ("xom=", "scan=")


def is_skipped(variant: Variant) -> bool:
    """Unpatched Linux declares nothing, so there is nothing to skip."""
    return variant.patched and os.environ.get(SKIP_VARIABLE, "") not in ("", "0")


def findings_of(variant: Variant, vmlinux: Path, modules: Sequence[Path]) -> str | None:
    """The audit's report, if it has a finding."""
    # Imported here, so that a cached verdict does not wait for NumPy.
    from iskios.audit import audit_kernel

    report = audit_kernel(variant, vmlinux, modules)
    return None if report.passed else str(report)


def require_pass(variant: Variant, vmlinux: Path, modules: Sequence[Path]) -> None:
    if not variant.patched or is_skipped(variant):
        return

    def audit(work: cache.Workspace) -> None:
        with progress.step(f"Auditing {variant.name}", 10):
            findings = findings_of(variant, vmlinux, modules)
        if findings:
            work.log.write_text(findings + "\n")
            raise IskiosError(
                f"{variant.name} was built, but fails its audit",
                remedy="mend the findings, or pass --no-audit for an experiment",
                log=work.log,
            )

    verifier = [
        *sorted((Path(__file__).parents[1] / "audit").glob("*.py")),
        data_root() / "kernel-src/audit-exceptions.yml",
    ]
    inputs = {
        "kernel": vmlinux.parent.name,
        "declared": [word for word in variant.boot.split() if not word.startswith(_BOOT_CHOICES)],
        "verifier": [file_digest(path) for path in verifier],
    }
    cache.Entry("audit", inputs).ensure(audit)
