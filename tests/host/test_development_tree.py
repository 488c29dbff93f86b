import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def tree(fake_linux, iskios, tmp_path):
    folder = tmp_path / "my tree"
    assert iskios("dev", "kernel-edit", folder).status == 0
    return folder


def commit(tree, subject, files):
    for name, text in files.items():
        (tree / name).write_text(text)
    git = ["git", "-C", tree, "-c", "user.name=Some One", "-c", "user.email=one@example.org"]
    subprocess.run([*git, "add", "--all"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--signoff", "-m", subject], check=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_commits_come_back_as_files_and_patches_that_build(tree, iskios, project):
    commit(tree, "Only new code", {"kernel/pkk.c": "changed\n"})
    commit(tree, "Both", {"kernel/fork.c": "pristine\nhooked\nagain\n", "kernel/xom.c": "new\n"})
    assert iskios("dev", "kernel-export", tree).status == 0

    patches = project / "kernel-src/patches"
    assert (patches / "series").read_text() == "0001-Hook.patch\n0002-Both.patch\n"
    patch = (patches / "0002-Both.patch").read_text()
    assert "From: IskiOS <iskios@localhost>\nDate: Fri, 1 Jan 2021" in patch
    assert [word for word in ("Some One", "Signed-off-by", "xom.c") if word in patch] == []
    built = Path(iskios("build", "pkk").out.strip(), "bzImage").read_text()
    assert built.split() == ["pristine", "hooked", "again", "changed", "new", "plugin"]


def test_a_tree_of_krx_goes_back_to_its_own_series(fake_linux, iskios, project, tmp_path):
    ours = contents(project / "kernel-src/patches")
    assert iskios("dev", "kernel-edit", tmp_path / "krx", "--series", "krx").status == 0
    commit(tmp_path / "krx", "Check", {"kernel/fork.c": "pristine\nchecked\n"})
    assert iskios("dev", "kernel-export", tmp_path / "krx").status == 0
    assert (project / "kernel-src/krx/patches/series").read_text() == "0001-Check.patch\n"
    assert contents(project / "kernel-src/patches") == ours


def test_a_round_trip_changes_nothing(tree, iskios, project, tmp_path):
    iskios("dev", "kernel-export", tree)
    before = contents(project / "kernel-src")
    iskios("dev", "kernel-edit", tmp_path / "second")
    assert iskios("dev", "kernel-export", tmp_path / "second").status == 0
    assert contents(project / "kernel-src") == before


def test_edit_never_overwrites_a_tree(tree, iskios):
    done = iskios("dev", "kernel-edit", tree)
    assert (done.status, "exists already" in done.err) == (2, True)


def test_export_refuses_uncommitted_work(tree, iskios):
    (tree / "kernel/fork.c").write_text("half done\n")
    done = iskios("dev", "kernel-export", tree)
    assert (done.status, "kernel/fork.c" in done.err) == (2, True)


def test_export_keeps_newer_work_in_kernel_src(tree, iskios, project):
    newer = project / "kernel-src/files/kernel/pkk.c"
    newer.write_text("edited in place\n")
    assert iskios("dev", "kernel-export", tree).status == 2
    assert newer.read_text() == "edited in place\n"
    assert iskios("dev", "kernel-export", "--force", tree).status == 0
    assert newer.read_text() == "added\n"
