import json

import pytest

from iskios import build_root, version_lock
from iskios.errors import UsageError
from iskios.measure.plan import profiles

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "vanilla", "pkk+xon"], "did you mean 'pkk+xom'?"),
        (["run", "Vanilla", "--", "true"], "did you mean 'vanilla'?"),
        (["run", "vanilla", "--copy", "/no/such", "--", "true"], "/no/such: it does not exist"),
        (["run", "vanilla", "--timeout", "0", "--", "true"], "above zero"),
        (["shell", "vanilla"], "needs a terminal"),
        (["reproduce", "--variants", "vanilla,pk"], "unknown variant 'pk'"),
        (["reproduce", "--variants", ","], "--variants names nothing"),
        (["reproduce", "--suites", "latncy"], "did you mean 'latency'?"),
        (["reproduce", "--profile", "fast"], "Choose from: quick, paper"),
        (["reproduce", "--out", __file__], "is not a folder"),
    ],
)
def test_bad_usage_is_refused_before_any_work(iskios, empty_cache, arguments, cause):
    done = iskios(*arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert not empty_cache.exists()


@pytest.mark.parametrize("name", ["measurements.csv", "checks.json"])
def test_imported_results_are_not_overwritten(iskios, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert iskios("reproduce", "--out", tmp_path).status == 2
    assert (tmp_path / name).read_text() == "mine"


def test_a_missing_tool_is_named_with_its_package(iskios, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    build, doctor = iskios("build", "vanilla"), iskios("doctor")
    assert (build.status, doctor.status) == (3, 3)
    assert "'mmdebstrap' is not installed\nremedy: sudo apt-get install mmdebstrap" in build.err
    assert "sudo apt-get install bubblewrap" in doctor.out


def test_forbidden_user_namespaces_get_their_remedy(iskios, monkeypatch, tmp_path):
    for tool in ("bwrap", "mmdebstrap"):
        (tmp_path / tool).write_text("#!/bin/sh\necho 'bwrap: uid map: denied' >&2; exit 1\n")
        (tmp_path / tool).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    done = iskios("build", "vanilla")
    assert done.status == 3
    assert "uid map: denied" in done.err
    assert "apparmor_restrict_unprivileged_userns" in done.err


def test_variants_as_json(iskios):
    names = [variant["name"] for variant in json.loads(iskios("variants", "--json").out)]
    assert names[:2] == ["vanilla", "pkk"]


def test_a_dry_run_lists_three_builds_and_makes_nothing(iskios, empty_cache, tmp_path):
    done = iskios("reproduce", "--dry-run", "--out", tmp_path / "run")
    assert done.out.count("Build vanilla") + done.out.count("Build pkk") == 3
    assert not empty_cache.exists()
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("profile", profiles())
def test_every_profile_runs_the_checks_once_on_each_variant(iskios, profile):
    count = len(profiles()[profile].variants)
    done = iskios("reproduce", "--dry-run", "--profile", profile, "--accel", "kvm")
    assert f"Run the protection checks: {count} of {count} left" in done.out


def test_a_misspelt_field_in_a_data_file_is_named(iskios, project):
    (project / "kernel-src/variants.yml").write_text("x: {description: d, confg: [base]}")
    done = iskios("variants")
    assert (done.status, "variants.yml" in done.err, "x.confg" in done.err) == (2, True, True)


def test_drift_names_changed_new_and_lost_packages(project):
    version_lock.write({"same": "1", "changed": "1", "lost": "1"})
    assert version_lock.drift({"same": "1", "changed": "2", "new": "3"}) == [
        "changed: locked 1, now 2",
        "lost: locked 1, now absent",
        "new: locked absent, now 3",
    ]


def test_one_mirror_implies_its_security_archive():
    main, security = build_root.apt_sources("http://debian.example/archive/debian/20260101/")
    assert " http://debian.example/archive/debian/20260101/ bookworm main non-free" in main
    assert "debian.example/archive/debian-security/20260101/ bookworm-security " in security
    with pytest.raises(UsageError, match="security archive"):
        build_root.apt_sources("http://mirror.example/other")
