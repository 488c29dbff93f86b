import os
import re
import socket
import sys
import time
from pathlib import Path

import pexpect
import pytest

from iskios import build_root, cache, lab, variants
from iskios.errors import HostError
from iskios.guest import accelerator, image
from iskios.guest.machine import Machine

from ..selection import VARIANTS

# Where KVM is open but unusable, each command would first wait a minute for the probe.
EMULATED = ["vanilla", "--accel", "tcg"]
PANIC_MODULE = """
#include <linux/module.h>
static int __init start(void) { panic("on purpose"); }
module_init(start);
MODULE_DESCRIPTION("Panics");
MODULE_LICENSE("GPL");
"""


@pytest.mark.parametrize("cpus", [1, 2])
@pytest.mark.parametrize("variant", VARIANTS)
def test_boots_with_the_protections_that_its_name_promises(variant, cpus):
    # run() itself compares the boot line with the variant table.
    result = lab.run(variant, "nproc; grep -cwE 'smep|smap' /proc/cpuinfo", cpus=cpus)
    assert result.stdout.split() == [str(cpus), "0"]


def test_arguments_files_output_and_status_pass_unchanged(iskios, tmp_path):
    folder = tmp_path / "my data, v2"
    folder.mkdir()
    # Without a carriage return, which this side's text mode would translate.
    data = bytes(range(256)).replace(b"\r", b"") * 100
    (folder / "é.bin").write_bytes(data)
    script = 'cat "$1"; printf %s "$2" >&2; echo noise >/dev/kmsg; sleep 999 & exit 42'
    odd = "$HOME; `id` \"'\n,"
    command = ["sh", "-c", script, "sh", "my data, v2/é.bin", odd]
    done = iskios("run", "vanilla", "--copy", folder, "--", *command)
    assert (done.returncode, os.fsencode(done.stdout)) == (42, data)
    assert done.stderr.endswith(odd)


def test_a_missing_command_and_a_signal_have_the_shells_statuses():
    missing = lab.run("vanilla", ["no-such-program"])
    assert (missing.status, "no-such-program" in missing.stderr) == (127, True)
    assert lab.run("vanilla", "kill -SEGV $$").status == 139


def test_a_compiled_program_runs(tmp_path):
    (tmp_path / "hi.c").write_text('#include <stdio.h>\nint main(void) { puts("hi"); }')
    program = lab.compile_program(tmp_path / "hi.c")
    assert lab.run("vanilla", ["./hi"], files=[program]).stdout == "hi\n"


def test_a_panic_is_an_error_with_cause_and_log(iskios, tmp_path):
    (tmp_path / "Kbuild").write_text("obj-m := boom.o\n")
    (tmp_path / "boom.c").write_text(PANIC_MODULE)
    module = lab.build_module("vanilla", tmp_path)
    done = iskios("run", *EMULATED, "--copy", module, "--", "sh", "-c", "echo a; insmod boom.ko")
    assert (done.returncode, done.stdout) == (3, "a\n")
    assert "the vanilla kernel panicked: on purpose" in done.stderr
    assert "Call Trace" in Path(done.stderr.rpartition("log: ")[2].strip()).read_text()


def test_a_panic_without_a_reset_is_still_a_panic():
    with pytest.raises(lab.GuestPanic, match="kill init"):
        lab.run("vanilla", ["true"], append="panic=0 rdinit=/bin/true")


def test_a_hang_is_an_error_with_cause_and_log(iskios):
    done = iskios("run", *EMULATED, "--timeout", 2, "--", "sleep", "infinity")
    assert done.returncode == 3
    assert re.search(r"did not finish within 2 s\nremedy: .*\nlog: .*console", done.stderr)


def test_a_reset_is_not_a_success(tmp_path):
    source = tmp_path / "reset.c"
    source.write_text("#include <sys/reboot.h>\nint main(void) { reboot(RB_AUTOBOOT); }")
    with pytest.raises(lab.GuestError, match="stopped before its command ended"):
        lab.run("vanilla", ["./reset"], files=[lab.compile_program(source)])


def test_qemus_own_error_is_passed_on():
    with pytest.raises(HostError, match=r"QEMU failed: .*no-such-cpu"):
        lab.run("vanilla", ["true"], cpu="no-such-cpu")


def test_the_probe_tells_a_cpu_with_keys_from_one_without():
    vanilla = variants.find("vanilla")
    assert accelerator.probe(vanilla, Machine()) is None
    assert "no protection keys" in accelerator.probe(vanilla, Machine(cpu="max,-pku"))


def test_the_image_is_the_same_when_made_again(tmp_path):
    work = cache.Workspace(tmp_path)
    work.out.mkdir()
    umask = os.umask(0o077)
    try:
        again = image.assemble(build_root.ensure(), work)
    finally:
        os.umask(umask)
    assert again.read_bytes() == image.ensure().read_bytes()


def test_the_shell_is_interactive():
    lab.build_kernel("vanilla")
    shell = pexpect.spawn(sys.executable, ["-m", "iskios", "shell", *EMULATED], timeout=300)
    shell.expect("root@localhost:~# ")
    shell.sendline("echo $((6 * 7))x; exit")
    shell.expect("42x")
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0


def test_gdb_can_attach_to_a_waiting_guest():
    lab.build_kernel("vanilla")
    arguments = ["-m", "iskios", "shell", *EMULATED, "--gdb"]
    shell = pexpect.spawn(sys.executable, arguments, timeout=300, encoding="utf-8")
    shell.expect(r"vmlinux'? -ex 'target remote (\S+)'")
    with socket.socket(socket.AF_UNIX) as stub:
        while stub.connect_ex(shell.match[1]):
            assert shell.isalive()
            time.sleep(0.1)
        stub.sendall(b"$?#3f")
        assert stub.makefile("rb").read(5) == b"+$T05"
    shell.send("\x01x")
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0
