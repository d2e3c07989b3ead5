"""Limits, and the memory that reading takes."""

import tracemalloc

import pytest

from lifecore import TooLargeError
from lifecore.formats import read, read_all


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1\n30000001o!",
        f"x = 1, y = 1\n{'9' * 5000}o!",
        f"x = 1, y = 1\n{'900000000000000000b' * 41}o!",
        f"x = 1, y = 1\n{'900000000000000000$' * 41}o!",
        f"#Life 1.06\n{2**64} 0",
        f"#Life 1.05\n#P 0 -{2**64}\n*",
        "[M2]\n1025 0 0 0 0",
    ],
    ids=range(7),
)
def test_limits(text):
    with pytest.raises(TooLargeError):
        read(text)


def test_a_macrocell_is_never_expanded():
    nodes = [f"{level}{f' {level - 3}' * 4}" for level in range(4, 101)]
    pattern = read("\n".join(["[M2]", "**$**$", *nodes])).pattern
    assert pattern.population == 4**98
    assert read(pattern.to_macrocell()).pattern.bounds == pattern.bounds
    with pytest.raises(TooLargeError, match="macrocell"):
        pattern.to_rle()


@pytest.mark.parametrize(
    ("head", "line", "count"),
    [("O", "\n", 2_000_001), ("#Life 1.05\n*", "\n", 2_000_001), ("[M2]", "\n", 10_000_001)],
)
def test_too_many_lines(head, line, count):
    with pytest.raises(TooLargeError, match="lines"):
        read(head + line * count)


def test_too_many_comments(monkeypatch):
    monkeypatch.setattr("lifecore.formats.hash_lines.MAX_LINES", 10)
    with pytest.raises(TooLargeError, match="'#'"):
        read("#\n" * 11 + "o!")


@pytest.mark.parametrize(
    ("head", "line", "tail"),
    [
        ("x = 1, y = 1", "\r", "o!"),
        ("x = 1, y = 1\n", "b\xa0", "o!"),
        ("o!", "\nab", ""),
        ("", "x=1,y=1\no!\n", ""),
        ("#Life 1.06\n", "1 1\n", ""),
        ("[M2]\n*$\n4 1 0 0 0", "\n", ""),
    ],
)
def test_short_lines_take_little_memory(head, line, tail):
    read("o!")  # loads the kernel
    data = (head + line * 100_000 + tail).encode()
    tracemalloc.start()
    first = next(read_all(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first.pattern.population == 1
    assert peak < 24 * len(data)  # 16 are room for cells, which is reserved but not touched
