"""Which variants the tests build and boot."""

import os

import pytest

from iskios import lab

WHOLE_PROFILE = bool(os.environ.get("ISKIOS_TEST_PROFILE"))
# `make test` has time for three builds. These need a fourth, and iskios has a shadow stack too.
_LONG = ("pkk+ss-swo-inline", "pkk+xom+ss-swo-inline")

VARIANTS = [name for name in lab.variants_under_test() if WHOLE_PROFILE or name not in _LONG]
SHADOW_STACKS = ["iskios", pytest.param("pkk+xom+ss-swo-inline", marks=pytest.mark.long)]
