"""A variant with pads has several builds, each from a seed of its own."""

from iskios import variants
from iskios.guest.machine import Machine
from iskios.kernel import config, configuring, user_config
from iskios.measure.plan import make_plan

PADDED = "pti+xom+cph"


def seeds(plan, suite, variant, *, deterministic):
    tasks = plan.tasks(deterministic=deterministic)
    return [t.variant.seed for t in tasks if (t.name, t.variant.name) == (suite, variant)]


def test_on_the_wall_clock_the_repetitions_share_five_builds():
    plan = make_plan("iskios-2019")
    assert seeds(plan, "latency", PADDED, deterministic=False) == [1, 2, 3, 4, 5] * 2
    assert seeds(plan, "size", PADDED, deterministic=False) == [1, 2, 3, 4, 5]
    assert seeds(plan, "checks", PADDED, deterministic=False) == [1]
    assert seeds(plan, "latency", "pti+xom", deterministic=False) == [1] * 10


def test_few_repetitions_leave_no_build_out():
    plan = make_plan("iskios-2019", repetitions=2)
    assert seeds(plan, "latency", PADDED, deterministic=False) == [1, 2, 3, 4, 5]
    assert seeds(plan, "latency", "pti", deterministic=False) == [1, 1]


def test_under_emulation_there_is_one_build_unless_more_are_asked_for():
    assert seeds(make_plan("iskios-2019"), "latency", PADDED, deterministic=True) == [1]
    plan = make_plan("iskios-2019", builds=3)
    assert seeds(plan, "latency", PADDED, deterministic=True) == [1, 2, 3]
    assert seeds(plan, "latency", "pti", deterministic=True) == [1]


def test_the_seed_reaches_only_the_configuration_of_a_kernel_with_pads():
    third = variants.find(PADDED).model_copy(update={"seed": 3})
    assert config.of(third)[config.SEED] == "0x3"
    assert config.SEED not in config.of(variants.find("pti+xom"))


def test_a_users_own_seed_is_kept(tmp_path, monkeypatch):
    (fragment := tmp_path / "seed.config").write_text(f"{config.SEED}=0x5ec2e7\n")
    monkeypatch.setenv(user_config.VARIABLE, str(fragment))
    assert configuring.inputs(variants.find(PADDED))["config"][config.SEED] == "0x5ec2e7"


def test_the_2019_kernels_boot_alike_but_for_page_table_isolation():
    lines = [Machine().kernel_command_line(v).split() for v in make_plan("iskios-2019").variants]
    (shared,) = {tuple(word for word in line if not word.startswith("pti=")) for line in lines}
    assert not {"nokaslr", "mitigations=off"} & set(shared)
    assert "mds=off" in shared
