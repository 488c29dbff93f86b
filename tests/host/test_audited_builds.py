from pathlib import Path

import pytest

from iskios.kernel import layout, verdict

pytestmark = pytest.mark.usefixtures("fake_linux")


def links_of(done):
    return Path(done.out.splitlines()[-1], "vmlinux").read_text().splitlines()


@pytest.mark.parametrize(
    ("found", "links"),
    [
        ([set()], ["attempt"]),
        ([{("a", 1)}, {("b", 2)}, set()], ["attempt", "startup_64 a", "startup_64 b a"]),
        (
            [{("a", 1)}, {("a", 1)}, {("b", 2)}, set()],
            ["attempt", "startup_64 a", "startup_64 a 1", "startup_64 b a 1"],
        ),
        ([{("a", 1)}] * 3, ["attempt", "startup_64 a", "startup_64 a 1"]),
    ],
    ids=["clean", "chance encodings", "an address of data", "an encoding in the code"],
)
def test_relinks_while_that_can_help(iskios, monkeypatch, found, links):
    scans = iter(found)
    monkeypatch.setattr(layout, "unguarded_encodings", lambda variant, vmlinux: next(scans))
    assert links_of(iskios("build", "pkk")) == links


def test_a_finding_fails_the_build_unless_the_audit_is_skipped(iskios, monkeypatch):
    monkeypatch.setattr(verdict, "findings_of", lambda *_: "a plain ret in f")
    refused = iskios("build", "pkk")
    assert (refused.status, refused.out) == (1, "")
    assert "pkk was built, but fails its audit" in refused.err
    assert "a plain ret in f" in Path(refused.err.rpartition("log: ")[2].strip()).read_text()
    assert iskios("build", "vanilla").status == 0

    assert links_of(iskios("build", "--no-audit", "pkk")) == ["attempt"]
    monkeypatch.setenv(verdict.SKIP_VARIABLE, "")
    assert iskios("build", "pkk").status == 1


def test_a_pass_is_remembered_until_the_exceptions_change(iskios, monkeypatch, project):
    assert iskios("build", "pkk").status == 0
    monkeypatch.setattr(verdict, "findings_of", lambda *_: "a finding")
    assert iskios("build", "pkk").status == 0
    (project / "kernel-src/audit-exceptions.yml").write_text("{}")
    assert iskios("build", "pkk").status == 1


def test_a_shared_build_is_audited_once_with_its_modules(iskios, monkeypatch, project):
    audited = []
    monkeypatch.setattr(verdict, "findings_of", lambda *arguments: audited.append(arguments[2]))
    with (project / "kernel-src/config/base.config").open("a") as config:
        config.write("CONFIG_EXTRA=m\n")
    done = iskios("build", "pkk", "pkk+xom", "pkk+scan")
    assert audited == [[Path(done.out.splitlines()[-1], "modules/fs/extra.ko")]]
