import pytest

from iskios.checks.symbols import first_wrpkru, read_system_map
from iskios.errors import HostError

ADDRESSES = {"_stext": 0x100, "plain": 0x100, "keyed": 0x104, "_etext": 0x108}
TEXT = bytes.fromhex("90909090 900f01ef")


def test_system_map_is_read_by_name(tmp_path):
    path = tmp_path / "System.map"
    path.write_text("ffffffff81000000 T _text\n                 w undefined\n")
    assert read_system_map(path) == {"_text": 0xFFFFFFFF81000000}


def test_the_first_function_with_a_wrpkru_gives_its_address():
    assert first_wrpkru(["plain", "keyed"], ADDRESSES, TEXT) == 0x105


def test_the_search_stops_at_the_functions_end():
    with pytest.raises(HostError, match="no wrpkru in plain"):
        first_wrpkru(["plain"], ADDRESSES, TEXT)


def test_a_missing_symbol_is_named():
    with pytest.raises(HostError, match="no 'renamed'"):
        first_wrpkru(["renamed"], ADDRESSES, TEXT)
