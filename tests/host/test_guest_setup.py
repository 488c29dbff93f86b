import os

import pytest

from iskios import variants
from iskios.errors import HostError, UsageError
from iskios.guest import accelerator, outcome
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.guest.qemu import BACKEND_VARIABLE, Guest
from iskios.kernel.build import Kernel

VANILLA, XOM = variants.find("vanilla"), variants.find("pkk+xom")


def test_a_jobs_bytes_ignore_times_umask_and_order(tmp_path):
    first, second = tmp_path / "a", tmp_path / "b"
    first.write_text("1")
    second.write_text("2")
    before = Job(["true"], copies_of([first, second])).archive()
    os.utime(first, (1, 1))
    first.chmod(0o600)
    assert Job(["true"], copies_of([second, first])).archive() == before
    first.chmod(0o700)
    assert Job(["true"], copies_of([first, second])).archive() != before


def test_copies_that_would_clash_or_block_are_refused(tmp_path):
    with pytest.raises(UsageError, match="both named"):
        copies_of([tmp_path, tmp_path])
    os.mkfifo(tmp_path / "fifo")
    with pytest.raises(UsageError, match="fifo: not a file"):
        copies_of([tmp_path])


def test_the_users_parameters_come_last_and_whole():
    line = Machine(append="pkk.xom=off").kernel_command_line(XOM)
    assert "mitigations=off nokaslr no5lvl clearcpuid=smep,smap" in line
    assert line.endswith("pkk.xom=on pkk.scan=off pkk.xom=off")
    with pytest.raises(UsageError, match="cut its command line"):
        Machine(append="x" * 2048).kernel_command_line(XOM)


def test_counting_needs_one_emulated_cpu():
    with pytest.raises(UsageError, match="one emulated CPU"):
        Machine(counted=True, cpus=2)


def test_kvm_gets_the_hosts_cpu_and_no_counter():
    arguments = " ".join(Machine("kvm").qemu_arguments(VANILLA, 512, interactive=False))
    assert "-accel kvm -cpu host" in arguments
    assert "-icount" not in arguments


@pytest.mark.parametrize(
    ("accel", "in_turn", "expected"),
    [("tcg", True, "tcg,thread=single"), ("tcg", False, "tcg"), ("kvm", True, "kvm")],
)
def test_only_emulated_cpus_take_turns(accel, in_turn, expected):
    arguments = Machine(accel, cpus=2, in_turn=in_turn).qemu_arguments(VANILLA, 512, False)
    assert arguments[arguments.index("-accel") + 1] == expected


@pytest.mark.parametrize(("in_turn", "start"), [(True, "qemu-system"), (False, "<domain")])
def test_cpus_that_take_turns_do_without_libvirt(monkeypatch, tmp_path, in_turn, start):
    monkeypatch.setenv(BACKEND_VARIABLE, "libvirt")
    guest = Guest(VANILLA, Kernel(tmp_path), Machine(cpus=2, in_turn=in_turn), Job(["true"]))
    assert guest.arguments[0].startswith(start)


@pytest.mark.parametrize(
    ("variant", "console", "accepted"),
    [
        (XOM, f"pkk: {XOM.boot} later=on\r\n", True),
        (XOM, f"pkk: {XOM.boot.replace('xom=on', 'xom=off')}\r\n", False),
        (XOM, "", False),
        (VANILLA, "", True),
        (VANILLA, f"pkk: {XOM.boot}\r\n", False),
    ],
)
def test_the_boot_line_must_match_the_variant(tmp_path, variant, console, accepted):
    (tmp_path / "console").write_text(console)
    if accepted:
        assert outcome.check_boot_line(variant, "", tmp_path) is None
    else:
        with pytest.raises(outcome.GuestError, match="should boot with"):
            outcome.check_boot_line(variant, "", tmp_path)


@pytest.fixture
def host_with_keys(tmp_path, monkeypatch):
    (tmp_path / "cpuinfo").write_text("flags : pku ospke\n")
    (tmp_path / "kvm").touch()
    monkeypatch.setattr(accelerator, "CPUINFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(accelerator, "KVM", tmp_path / "kvm")
    monkeypatch.setattr(accelerator, "kvm_obstacle", accelerator.kvm_obstacle.__wrapped__)


@pytest.mark.usefixtures("host_with_keys")
def test_only_the_guests_probe_can_choose_kvm(monkeypatch):
    monkeypatch.setattr(accelerator, "probe", lambda *_: None)
    assert accelerator.choose("auto", VANILLA) == "kvm"
    monkeypatch.setattr(accelerator, "probe", lambda *_: "a closed key did not stop a read")
    assert accelerator.choose("auto", VANILLA) == "tcg"
    with pytest.raises(HostError, match="did not stop a read"):
        accelerator.choose("kvm", VANILLA)


@pytest.mark.usefixtures("host_with_keys")
def test_a_host_without_kvm_is_told_so():
    accelerator.KVM.unlink()
    assert "there is no" in accelerator.host_obstacle()
