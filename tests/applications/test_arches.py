"""What an application needs only in 32-bit guests."""

from iskios.measure.plan import make_plan


def test_it_reaches_their_tasks_and_no_others():
    tasks = make_plan("krx", "vanilla,vanilla-32", "macro-krx").tasks(deterministic=True)
    rows = {(t.variant.arch, t.part): t.suite.benchmarks[t.part] for t in tasks}
    assert rows["i386", "kbuild"].files == (*rows["amd64", "kbuild"].files, "usr/bin/getconf")
    assert rows["i386", "openssl"].small["LENGTH"] > rows["amd64", "openssl"].small["LENGTH"]
    assert rows["amd64", "openssl"].on_i386 == rows["amd64", "gnupg"].on_i386
