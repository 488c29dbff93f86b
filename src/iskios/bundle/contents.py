"""Finds the cache entries that a plan uses, by making each of them."""

from pathlib import Path

from iskios import cache
from iskios.applications import tree
from iskios.checks import runner as checks
from iskios.checks import table
from iskios.erim import builds as erim
from iskios.erim import job as erim_job
from iskios.guest import bochs_backend, image
from iskios.guest.machine import Machine
from iskios.guest.programs import counter_plugin
from iskios.kernel import build
from iskios.measure import guests
from iskios.measure.plan import Plan
from iskios.measure.suites import ChecksSuite

# Unpacked from the tarball in the build root, should a later build need it.
_LEFT_OUT = "source-"


def cache_entries(plan: Plan) -> list[Path]:
    """For emulation. Under KVM, the applications' larger inputs are made from the same trees."""
    with cache.recording() as used:
        image.ensure()
        counter_plugin()
        for arch in plan.arches:
            image.ensure(arch)
            if plan.has_applications:
                tree.ensure(arch)
        if plan.has_erim:
            erim.installed()
        for task in guests.runnable(plan.tasks(deterministic=True), "instructions"):
            kernel = build.ensure(task.variant)
            guests.guest_for(task, kernel, Machine(counted=True), "instructions")
            if isinstance(task.suite, ChecksSuite):
                checks.probe_files(kernel, task.variant.arch)
                if "erim" in task.variant.declared:
                    erim_job.for_checks(task.variant)
                if task.variant.arch == "i386":
                    bochs_backend.ensure_tree()
                for packages in {check.setup.packages for check in table.load()} - {()}:
                    image.extra_packages(packages)
    return sorted(path for path in used if not path.name.startswith(_LEFT_OUT))
