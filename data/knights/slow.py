"""A solution that is right, but too slow for a large yard: it compares each cell with each knight."""

import sys


def hint(row: int, col: int, knights: list[tuple[int, int]]) -> int:
    return sum(1 for y, x in knights if abs(y - row) * abs(x - col) == 2)


def main() -> None:
    words = iter(sys.stdin.read().split())
    for rows in words:
        cols = range(int(next(words)))
        yard = [next(words) for _ in range(int(rows))]
        knights = [(y, x) for y, line in enumerate(yard) for x in cols if line[x] == "*"]
        for row, line in enumerate(yard):
            print("".join("*" if line[col] == "*" else str(hint(row, col, knights)) for col in cols))


main()
