"""Solves Minesweeper-style judge problems, and makes judge data for them.

A source is text, as `bytes` or `str`, or a file, as a `pathlib.Path`. A format is a built-in name,
such as "uva", or the path of a .toml file; None takes it from the manifest of a file's set, or else
detects it. Long calls release the GIL and stop on Ctrl-C.
An output file appears whole or not at all, and is compressed if it is named .zst or .gz.
"""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import timedelta
from os import PathLike
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._results import Audit, Dataset, InputError, InputWarning, Summary, Verdict

__all__ = ["audit", "check", "dataset", "fields", "generate", "hints", "solve"]
__all__ += ["Audit", "Dataset", "InputError", "InputWarning", "Summary", "Verdict"]

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = str | bytes | bytearray | memoryview | PathLike[str]
_Number = TypeVar("_Number", int, float)
_BYTE = np.dtype(np.uint8)


def _source(source: _Source) -> bytes | PathLike[str]:
    if isinstance(source, str):
        return source.encode()
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, PathLike):
        return source
    raise TypeError(f"found {type(source).__name__}, expected text or a pathlib.Path")


def _is_same_file(first: _Path, second: _Path) -> bool:
    return os.path.isfile(first) and os.path.isfile(second) and os.path.samefile(first, second)


def _range(value: _Number | tuple[_Number, _Number] | None) -> tuple[_Number, _Number] | None:
    if value is None or isinstance(value, tuple):
        return value
    return (value, value)


def _check_grid(grid: NDArray[Any]) -> None:
    if grid.ndim not in (2, 3):
        raise ValueError(f"found {grid.ndim} dimensions, expected 2, or 3 for a stack of grids")
    if grid.dtype.kind not in "biuf":
        raise TypeError(f"found cells of type {grid.dtype}, expected booleans or numbers")


def _check_out(out: NDArray[np.uint8], shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != np.uint8:
        raise TypeError("expected out to be an array of uint8")
    if out.shape != shape or not out.flags.writeable:
        raise ValueError(f"expected out to be a writable array of shape {shape}")


def _as_bytes(grid: NDArray[Any]) -> NDArray[np.uint8]:
    """The cells as contiguous bytes, which are nonzero for a mine. They are copied only if they must be."""
    if grid.itemsize > 1:
        grid = grid != 0
    # `getfield` gives the same array as `view`, in half the time.
    return np.ascontiguousarray(grid).getfield(_BYTE)


def hints(
    mines: ArrayLike,
    neighbours: int | str | Sequence[Sequence[int]] = 8,
    *,
    mine: int | None = 9,
    out: NDArray[np.uint8] | None = None,
) -> NDArray[np.uint8]:
    """Counts the mines around each cell of a grid that is true for a mine, or of a stack of such grids.

    `neighbours` is 4, 8, "knight" or a list of [down, right] offsets. A mine gets the value `mine`, from 0
    to 255, or with None its hint. `out` is an array of uint8 and of the same shape to write into.

    >>> hints([[1, 0, 0], [0, 0, 1]]).tolist()
    [[9, 2, 1], [1, 2, 9]]
    """
    grid = np.asarray(mines)
    _check_grid(grid)
    if mine is not None and not 0 <= mine <= 255:
        raise ValueError(f"found mine={mine}, expected 0 to 255 or None")
    if out is not None:
        _check_out(out, grid.shape)

    # The named neighbourhoods are symmetric, so a grid in column order can be transposed without a copy.
    is_in_column_order = not grid.flags.c_contiguous and abs(grid.strides[-2]) < abs(grid.strides[-1])
    if is_in_column_order and out is None and isinstance(neighbours, int | str):
        return hints(grid.swapaxes(-1, -2), neighbours, mine=mine).swapaxes(-1, -2)

    cells = _as_bytes(grid)
    if out is not None and out.flags.c_contiguous and not np.may_share_memory(out, cells):
        _native.hints(cells, neighbours, mine, out)
        return out
    result = np.empty(cells.shape, _BYTE)
    _native.hints(cells, neighbours, mine, result)
    if out is None:
        return result
    out[...] = result
    return out


@overload
def solve(source: str, format: _Path | None = ..., output: None = ..., *, strict: bool = ...) -> str: ...
@overload
def solve(
    source: bytes | bytearray | memoryview | PathLike[str],
    format: _Path | None = ...,
    output: None = ...,
    *,
    strict: bool = ...,
) -> bytes: ...
@overload
def solve(source: _Source, format: _Path | None = ..., *, output: _Path, strict: bool = ...) -> Summary: ...
@overload
def solve(source: _Source, format: _Path | None, output: _Path, *, strict: bool = ...) -> Summary: ...
def solve(
    source: _Source, format: _Path | None = None, output: _Path | None = None, *, strict: bool = False
) -> str | bytes | Summary:
    r"""Returns the answer, or writes it to the file `output`. `strict` makes each warning an error.

    >>> solve("1 3\n*??\n")
    '*10\n'
    """
    if isinstance(source, PathLike) and output is not None and _is_same_file(source, output):
        raise ValueError(f"{os.fspath(output)}: the output is the same file as the input")
    result = _native.solve(_source(source), format, output, strict)
    if isinstance(result, bytes):
        return result.decode() if isinstance(source, str) else result
    return Summary(**result)


def generate(
    format: _Path = "uva",
    fields: int | None = None,
    seed: int = 0,
    output: _Path | None = None,
    *,
    size: int | None = None,
    rows: int | tuple[int, int] | None = None,
    cols: int | tuple[int, int] | None = None,
    density: float | tuple[float, float] = 0.2,
    detectors: float | None = None,
    pattern: str = "random",
) -> bytes | Summary:
    """Returns the bytes that `fieldsweep gen` writes, or writes them to the file `output`.

    There are 10 fields, unless `fields` or a `size` in bytes is given or the format holds only one.
    A pair is the least and the greatest value.
    """
    if fields is not None and size is not None:
        raise ValueError("found both fields and size, expected at most one")
    settings = dict(
        fields=fields,
        size=size,
        seed=seed,
        pattern=pattern,
        detectors=detectors,
        rows=_range(rows),
        cols=_range(cols),
        density=_range(density),
    )
    result = _native.generate(format, output, settings)
    return result if isinstance(result, bytes) else Summary(**result)


def check(source: _Source, actual: _Source, format: _Path | None = None, compare: str = "exact") -> Verdict:
    r"""Judges the output `actual`. `compare` is "exact", "trailing", "lines" or the name of a judge.

    >>> print(check("1 3\n*??\n", "*11\n"))
    wrong answer: field 1, row 1, column 3: expected 0, got 1
    """
    return Verdict(**_native.check(_source(source), _source(actual), format, compare))


def fields(source: _Source, format: _Path | None = None) -> Iterator[NDArray[np.uint8]]:
    """Yields each field in turn: 0 for a safe cell, 1 for a mine or bomb, and 5 for a detector."""
    return _native.Fields(_source(source), format)


def dataset(
    path: _Path,
    format: _Path | None = None,
    *,
    problem: _Path | None = None,
    layout: str | None = None,
    subtasks: Sequence[str] = (),
    seed: int | None = None,
    tests: int | None = None,
    max_rows: int | None = None,
    max_cols: int | None = None,
    max_fields: int | None = None,
    max_bytes: int | None = None,
    time_limit: float | None = None,
    memory: int | None = None,
    lang: str | None = None,
    name: str | None = None,
    author: str | None = None,
    license: str | None = None,
    source: _Path | None = None,
    add: Sequence[_Path] = (),
    samples: Sequence[_Path] | None = None,
    force: bool = False,
) -> Dataset:
    """Writes a dataset as `fieldsweep dataset` does, to a folder or a zip.

    `problem` is a problem file, and any other argument wins over it. Its solutions are packed, but
    not run. Without one, `layout` is "flat", `seed` is 0 and `lang` is "en".

    A subtask reads "30:rows=10,cols=10". `time_limit` is in seconds and `memory` in bytes. `source`
    is another dataset, whose problem and tests are kept. `add` and `samples` are your own inputs.
    `force` replaces a dataset that is at `path`.
    """
    shape = dict(
        format=format, subtasks=subtasks, max_rows=max_rows, max_cols=max_cols, max_fields=max_fields
    )
    package = dict(
        problem_file=problem,
        layout=layout,
        seed=seed,
        tests=tests,
        max_bytes=max_bytes,
        time_limit=None if time_limit is None else timedelta(seconds=time_limit),
        memory=memory,
        lang=lang,
        name=name,
        author=author,
        license=license,
        source=source,
        add=add,
        samples=samples,
        force=force,
    )
    return Dataset(**_native.dataset(path, shape, package))


def audit(
    path: _Path,
    format: _Path | None = None,
    *,
    compare: str | None = None,
    subtasks: Sequence[str] = (),
    max_rows: int | None = None,
    max_cols: int | None = None,
    max_fields: int | None = None,
) -> Audit:
    """Checks a dataset, and finds the wrong solutions that it misses. Its manifest fills in the rest."""
    problem = dict(
        format=format, subtasks=subtasks, max_rows=max_rows, max_cols=max_cols, max_fields=max_fields
    )
    result = _native.audit(path, problem, compare)
    return Audit(report=json.loads(result.pop("json")), **result)
