"""Calls, strings and tables: the interpreter's own work, with hardly a system call."""

import sys


def fibonacci(number: int) -> int:
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


def is_right() -> bool:
    words = " ".join(f"word{number % 100}" for number in range(1000)).upper().split()
    counts: dict[str, int] = {}
    for word in sorted(words):
        counts[word] = counts.get(word, 0) + 1
    return fibonacci(15) == 610 and len(counts) == 100 and counts["WORD7"] == 10


print("right", sum(is_right() for _ in range(int(sys.argv[1]))))
