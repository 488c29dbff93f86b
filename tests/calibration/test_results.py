import pytest

from iskios.calibration import results, ring3, text
from iskios.errors import HostError

GUARDED = "\twrpkru\n\tmovq\t%cs, %rcx\n\ttestb\t$3, %cl\n\tje\t.L1\n\tud2\n.L1:\n\tje\t.L2\n"


def layout(ours, spoilt=1, calls=1000):
    """Three rounds, of which another task spoils the last one of ours."""
    times = {"plain": [500] * 3, "paper": [1000] * 3, "ours": [ours, ours, ours * spoilt]}
    lines = [
        f"s {name} {calls if name == 'ours' else 1000} {time} 0"
        for name, own in times.items()
        for time in own
    ]
    return results.parse("\n".join(lines))


def shape_of(layouts):
    return results.shape("s", "", layouts[0], layouts, keys=True)


@pytest.mark.parametrize(
    ("ours", "verdict", "holds"),
    [
        ([990] * 16, "faster", True),
        ([1001] * 16, "slower", False),
        ([1001] * 13 + [900] * 3, "slower", False),
        ([1001] * 12 + [900] * 4, "tie", True),
    ],
)
def test_the_verdict_is_the_sign_tests_and_has_no_allowance(ours, verdict, holds):
    shape = shape_of([layout(each) for each in ours])
    assert (shape.verdict, results.is_no_slower([shape])) == (verdict, holds)


def test_a_spoilt_sample_moves_nothing():
    assert shape_of([layout(900, spoilt=50)] * 16) == shape_of([layout(900)] * 16)


def test_a_wrong_result_is_an_error():
    with pytest.raises(HostError, match="different results in the shape 's'"):
        shape_of([layout(900)] * 15 + [layout(900, calls=999)])


def test_the_text_names_the_shape_that_is_slower():
    shapes = [shape_of([layout(1250)] * 16)]
    facts = {"cpu": "x", "protection_keys": True, "layouts": 16, "rounds": 3, "ns_per_wrpkru": None}
    shown = text.render(results.Results(shapes=shapes, ours_is_no_slower=False, **facts))
    assert "1.25 ±0.00  0.00/0.00  1.250 [1.250, 1.250]   slower" in shown
    assert shown.endswith("fails, in s.")


def test_only_the_ring_check_is_inverted():
    assert ring3.invert_ring_checks(GUARDED) == GUARDED.replace("je\t.L1", "jne\t.L1")


def test_a_guard_of_another_form_stops_the_build():
    with pytest.raises(HostError, match="2 wrpkru, but 1 ring checks"):
        ring3.invert_ring_checks(GUARDED + "\twrpkru\n")
