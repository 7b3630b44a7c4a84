"""Times `fieldsweep.hints` against the fastest plain NumPy, in turns. Each figure is the best of 9."""

import timeit
from functools import partial

import numpy as np
from numpy.typing import NDArray

import fieldsweep


def with_numpy(mines: NDArray[np.bool_]) -> NDArray[np.uint8]:
    cells = mines.view(np.uint8)
    # This pads faster than `np.pad` does.
    padded = np.zeros((cells.shape[0] + 2, cells.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = cells
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    hints: NDArray[np.uint8] = np.maximum(across[:-2] + across[1:-1] + across[2:], cells * np.uint8(9))
    return hints


def main() -> None:
    for shape, calls in [((16, 30), 5000), ((8000, 8000), 1)]:
        mines = np.random.default_rng(0).integers(0, 5, shape, np.uint8) == 0
        assert np.array_equal(fieldsweep.hints(mines), with_numpy(mines))
        forms = [partial(fieldsweep.hints, mines), partial(with_numpy, mines)]
        turns = [[timeit.timeit(form, number=calls) / calls for form in forms] for _ in range(9)]
        ours, theirs = np.min(turns, axis=0)
        print(f"{shape}: {ours * 1e6:.1f} us, NumPy {theirs * 1e6:.1f} us, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
