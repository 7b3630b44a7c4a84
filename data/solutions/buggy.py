"""A solution to UVa 10189 with one bug, for `fieldsweep stress` to find."""

import sys


def hint(grid: list[str], row: int, col: int) -> str:
    mines = 0
    for r in (row - 1, row, row + 1):
        for c in (col - 1, col, col + 1):
            try:
                mines += grid[r][c] == "*"
            except IndexError:
                pass
    return "*" if grid[row][col] == "*" else str(mines)


def main() -> None:
    words = iter(sys.stdin.read().split())
    answers: list[str] = []
    while rows := int(next(words)):
        cols = int(next(words))
        grid = [next(words) for _ in range(rows)]
        lines = ["".join(hint(grid, r, c) for c in range(cols)) + "\n" for r in range(rows)]
        answers.append(f"Field #{len(answers) + 1}:\n" + "".join(lines))
    print("\n".join(answers), end="")


main()
