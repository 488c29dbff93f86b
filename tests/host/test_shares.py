import pytest

from iskios import shares
from iskios.measure import raw, suites
from iskios.measure.plan import make_plan

PLAN = make_plan("paper")
BUILD = raw.Build(key="key", release="6.12", config_sha256="", bzimage_sha256="")


@pytest.fixture
def share(tmp_path):
    def suites_of(hosts, reachable=None):
        given = shares.share_out(PLAN, tmp_path, hosts, reachable or hosts, every_host=False)
        return {host: own.suites for host, own in given.items()}

    return suites_of


def send(run_dir, host):
    folder = run_dir / f"raw/{host}/vanilla/size-1"
    folder.mkdir(parents=True)
    size = {"suite": "size", "definition": suites.load()["size"], "clock": "static"}
    record = raw.TaskRecord(variant="vanilla", repetition=1, build=BUILD, **size)
    raw.write(folder / raw.TASK_FILE, record)


def test_each_build_and_each_suite_has_one_host(tmp_path):
    given = shares.share_out(PLAN, tmp_path, "abc", "abc", every_host=False).values()
    assert [len(own.builds) for own in given] == [3, 2, 2]
    assert sorted(suite for own in given for suite in own.suites) == sorted(PLAN.suites)
    assert all(
        own.suites and ("macro" in own.suites) == ("phoronix" in own.suites) for own in given
    )


def test_a_host_that_is_down_at_the_start_gets_nothing(share):
    assert share("ab", reachable="b") == {"b": list(PLAN.suites)}


def test_a_share_waits_for_its_host_while_that_is_in_the_inventory(share):
    first = share("ab")
    assert share("ab", reachable="b") == {"b": first["b"]}
    assert share("cba") == {**first, "c": []}


def test_a_host_that_has_left_passes_on_only_what_it_never_sent(share, tmp_path):
    first = share("ab")
    gone, stays = sorted("ab", key=lambda host: "size" not in first[host])
    send(tmp_path, gone)
    assert share(stays) == {stays: [suite for suite in PLAN.suites if suite != "size"]}


def test_a_run_in_which_each_host_measured_everything_goes_on_so(share, tmp_path):
    for host in "ab":
        send(tmp_path, host)
    assert all("size" in own for own in share("ab").values())
