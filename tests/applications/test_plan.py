from iskios.applications.suite import Application
from iskios.measure import suites
from iskios.measure.plan import make_plan
from iskios.report.paper import load_paper

TABLE_1 = load_paper().tables["macro"]


def variants_of(plan, suite):
    return {
        task.variant.name for task in plan.tasks(deterministic=True) if task.suite_name == suite
    }


def test_the_suite_has_the_papers_rows_and_directions():
    rows = suites.load()["macro"].benchmarks
    paper = {name: row.better for name, row in TABLE_1.rows["vanilla"].items()}
    assert {name: row.better for name, row in rows.items()} == paper
    assert sum(isinstance(row, Application) for row in rows.values()) == 21


def test_the_paper_profile_runs_applications_on_table_1s_columns_and_iskios():
    plan = make_plan("paper")
    assert variants_of(plan, "macro") == {*TABLE_1.rows, "iskios"}
    assert len(variants_of(plan, "latency")) == 11


def test_chosen_variants_get_every_suite():
    assert variants_of(make_plan("paper", "vanilla,pkk+ss"), "macro") == {"vanilla", "pkk+ss"}


def test_on_the_wall_clock_applications_repeat_and_take_turns():
    tasks = list(make_plan("quick", "vanilla,pkk", "macro,syscalls", 2).tasks(deterministic=False))

    def order(name):
        return [task.variant.name for task in tasks if task.name == name]

    assert order("macro.nginx") == ["vanilla", "pkk", "pkk", "vanilla"]
    assert order("syscalls.nginx") == order("macro.c-ray") == ["vanilla", "pkk"]


def test_the_tuning_profile_runs_only_the_applications_that_have_a_target():
    tasks = make_plan("tuning").tasks(deterministic=True)
    rows = {task.part for task in tasks if task.suite_name == "macro"}
    assert rows == {"apache", "nginx", "postmark"}


def test_the_krx_profile_builds_each_kernel_once_and_only_checks_the_tracing_one():
    plan, tables = make_plan("krx"), load_paper("krx").tables
    beside = {"vanilla", "vanilla-32", "pkk+xom", "iskios"}
    for suite, table in (("size", "krx-latency"), ("macro-krx", "krx-applications")):
        columns = {*tables[table].columns, *tables[f"{table}-32"].columns}
        assert variants_of(plan, suite) == columns | beside
    assert variants_of(plan, "checks") - variants_of(plan, "latency") == {"krx-sfi+x-tracing"}
    assert len(plan.builds) == len(plan.variants)
    assert {task.variant.seed for task in plan.tasks(deterministic=False)} == {1}


def test_the_papers_ten_builds_are_of_the_shuffled_kernels_only():
    tasks = list(make_plan("krx", builds=10).tasks(deterministic=True))

    def seeds(name):
        return {task.variant.seed for task in tasks if task.variant.name == name}

    assert (seeds("krx-sfi+x"), seeds("krx-mpx")) == (set(range(1, 11)), {1})
