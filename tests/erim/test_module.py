"""The security module, on the kernel that has it."""

import pytest

from iskios import lab, variants
from iskios.checks import runner, table
from iskios.erim import job as erim
from iskios.guest.job import Job
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest, log_folder

pytestmark = pytest.mark.long

USER = "chroot --userspec=65534:65534 /"
WITHOUT_MENDER = "/lib64/ld-linux-x86-64.so.2 --inhibit-rpath ''"
OUTCOMES = {
    "call_probes lock_again lock": "EALREADY",
    "call_probes lock_beside_thread": "EBUSY",
    "call_probes exec_in_thread lock": "works",
    "call_probes proc_mem_after_exec lock": "fails",
    "call_probes proc_mem_after_exec": "works",
    "signal_probes timer_among_gates lock": "works",
    "signal_probes stop_and_continue lock": "works",
    "signal_probes handler_of_fault_inside lock": "status 139",
    "signal_probes handler_of_fault_inside": "works",
    "signal_probes fatal_signal_inside lock": "status 142",
    "code_probes clean_file lock": "works",
    "code_probes libc_has_bare_wrpkru lock": "fails",
    "code_probes libc_has_bare_wrpkru": "works",
    "erim-run code_probes with_wrpkru lock": "EACCES",
    "env RESERVE_SOCKET=1 erim-run code_probes clean_code lock": "erim-run --reserve status 1",
    f"{WITHOUT_MENDER} /opt/erim/bin/code_probes clean_code lock": "erim-rewrite status 1",
}
CHECKED = [name for name in lab.variants_under_test() if "erim" in variants.find(name).declared]


@pytest.fixture(scope="module")
def seen():
    variant = variants.find("erim-module")
    script = "PATH=/opt/erim/bin:$PATH\n"
    script += "".join(f'echo $({USER} {each} 2>&1 || echo "status $?")\n' for each in OUTCOMES)
    job = Job(["sh", "-c", script], overlay=erim.for_checks(variant))
    with log_folder() as folder:
        guest = Guest(variant, lab.build_kernel(variant.name), Machine(cpus=2), job)
        return dict(zip(OUTCOMES, guest.run(folder, 900).stdout.splitlines(), strict=True))


@pytest.mark.parametrize("command", OUTCOMES)
def test_the_outcome(seen, command):
    assert seen[command].endswith(OUTCOMES[command])


# `make test-all` runs every check of these kernels, with those of the others.
@pytest.mark.skipif(bool(CHECKED), reason="tests/guest/test_protections.py covers it")
def test_erims_checks_give_what_they_expect():
    checks = [check for check in table.load() if check.setup.erim]
    verdicts = runner.run(variants.find("erim-module"), checks, "tcg")
    assert {each.check.name: each.problems for each in verdicts if each.problems} == {}
    assert {each.result for each in verdicts} == {"refused", "works"}
