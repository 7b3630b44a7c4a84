"""Tests of the installed wheel."""

import doctest
import pickle
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import fieldsweep

COMMAND = Path(sysconfig.get_path("scripts"), "fieldsweep")


def counted(mines: np.ndarray, neighbours: int) -> np.ndarray:
    rows, cols = mines.shape
    padded = np.pad(mines != 0, 1).astype(int)
    steps = [(r, c) for r in range(3) for c in range(3) if neighbours == 8 or 1 in (r, c)]
    return np.where(mines != 0, 9, sum(padded[r : r + rows, c : c + cols] for r, c in steps))


def test_the_docstrings_are_true() -> None:
    assert doctest.testmod(fieldsweep) == (0, 3)
    manual = Path(__file__).parents[3] / "docs/library.md"
    assert doctest.testfile(str(manual), module_relative=False) == (0, 6)


def test_the_command_is_the_native_binary() -> None:
    assert not COMMAND.read_bytes().startswith(b"#!")


@pytest.mark.parametrize("neighbours", [4, 8])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.int64, float])
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (16, 30), (700, 401)])
def test_hints_of_any_array(shape: tuple[int, int], dtype: type, neighbours: int) -> None:
    mines = np.random.default_rng(1).choice([0, 0, 0, 1, -2], shape).astype(dtype)
    for view in [mines, mines.T, mines[::2, ::-3], mines.T[1:, ::2]]:
        found = fieldsweep.hints(view, neighbours)
        assert found.dtype == np.uint8 and np.array_equal(found, counted(view, neighbours))


KNIGHT = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if abs(r * c) == 2]


@pytest.mark.parametrize("mine", [9, 255, None])
@pytest.mark.parametrize("neighbours", ["knight", [(0, 0), (0, 2), (-2, 1)], [[1, 0]]])
@pytest.mark.parametrize("shape", [(5, 7), (0, 2, 2), (900, 16, 30), (2, 500, 301)])
def test_hints_by_any_rule(shape: tuple[int, ...], neighbours: str | list, mine: int | None) -> None:
    mines = np.random.default_rng(1).integers(0, 3, shape) == 0
    for view in [mines, mines.swapaxes(-1, -2)]:
        rows, cols = view.shape[-2:]
        padded = np.pad(view, [(0, 0)] * (view.ndim - 2) + [(2, 2)] * 2).astype(int)
        steps = KNIGHT if neighbours == "knight" else neighbours
        expected = sum(padded[..., 2 + r : 2 + r + rows, 2 + c : 2 + c + cols] for r, c in steps)
        expected = expected if mine is None else np.where(view, mine, expected)
        assert np.array_equal(fieldsweep.hints(view, neighbours, mine=mine), expected)


def test_out_is_filled_even_if_it_is_strided_or_the_input() -> None:
    mines = np.eye(4, dtype=np.uint8)
    expected = fieldsweep.hints(mines)
    for out in [np.empty((4, 4), np.uint8), np.empty((4, 8), np.uint8)[:, ::2], mines]:
        assert fieldsweep.hints(mines, out=out) is out and np.array_equal(out, expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fieldsweep.hints([[1]], [[0, 3]]),
        lambda: fieldsweep.hints([[1]], "queen"),
        lambda: fieldsweep.hints([[1]], mine=-1),
        lambda: fieldsweep.hints([[1]], out=np.empty((1, 2), np.uint8)),
        lambda: fieldsweep.hints([[1]], out=np.empty((1, 1))),
        lambda: fieldsweep.hints([1, 0]),
        lambda: fieldsweep.hints([[1], [0, 1]]),
        lambda: fieldsweep.hints([["*"]]),
        lambda: fieldsweep.hints([[1]], 6),
        lambda: fieldsweep.solve(5),
        lambda: fieldsweep.solve("", format="chess"),
        lambda: fieldsweep.generate(fields=-1),
        lambda: fieldsweep.generate(rows=(5, 1)),
        lambda: fieldsweep.generate(density=float("nan")),
        lambda: fieldsweep.generate(pattern="plaid"),
        lambda: fieldsweep.check("1 1\n?\n", "0\n", compare="kindly"),
        lambda: fieldsweep.dataset("unwritten", "uva", subtasks=["ten"]),
        lambda: fieldsweep.dataset("unwritten", "uva", time_limit=-1),
    ],
)
def test_bad_arguments_raise(call: Callable[[], object]) -> None:
    with pytest.raises((TypeError, ValueError, OverflowError)):
        call()


def test_files_and_text_get_the_bytes_of_the_command(tmp_path: Path) -> None:
    text = subprocess.check_output([COMMAND, "gen", "--format", "noip", "--seed", "3", "--rows", "2..9"])
    answer = subprocess.check_output([COMMAND, "solve"], input=text)
    assert fieldsweep.generate("noip", seed=3, rows=(2, 9)) == text
    summary = fieldsweep.generate("noip", seed=3, rows=(2, 9), output=tmp_path / "a.zst")
    assert (summary.fields, summary.bytes) == (10, len(text))
    assert fieldsweep.solve(tmp_path / "a.zst") == fieldsweep.solve(bytearray(text)) == answer
    assert fieldsweep.solve(text, output=tmp_path / "a.ans") == summary
    assert fieldsweep.check(text, tmp_path / "a.ans").accepted
    grids = [fieldsweep.hints(field) for field in fieldsweep.fields(tmp_path / "a.zst")]
    rows = ["".join(map(str, row)).replace("9", "*") for grid in grids for row in grid]
    assert rows == answer.decode().split()


def test_faults_say_where_they_are_and_leave_the_old_file(tmp_path: Path) -> None:
    (tmp_path / "old").write_text("kept")
    with pytest.raises(fieldsweep.InputError) as raised:
        fieldsweep.solve("1 1\n?\n1 2\n?x\n", output=tmp_path / "old")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.line, error.column, error.field, (tmp_path / "old").read_text()) == (4, 2, 2, "kept")
    with pytest.raises(FileNotFoundError):
        fieldsweep.solve(tmp_path / "missing")
    with pytest.warns(fieldsweep.InputWarning, match="cut short"):
        fieldsweep.solve("1 1\n.\n")
    verdict = fieldsweep.check("2 2\n*?\n??\n", "*1\n10\n")
    assert (bool(verdict), verdict.field, verdict.row, verdict.column) == (False, 1, 2, 2)


def test_no_input_is_dropped_guessed_or_replaced(tmp_path: Path) -> None:
    with pytest.raises(fieldsweep.InputError, match="another field"):
        fieldsweep.solve("1 1\n.\n0 0\n" * 2)
    with pytest.raises(ValueError, match="beecrowd-2552"):
        fieldsweep.solve("1 2\n0 1\n")
    (tmp_path / "in").write_text("1 1\n?\n")
    with pytest.raises(ValueError, match="same file"):
        fieldsweep.solve(tmp_path / "in", output=tmp_path / "in")
    assert (tmp_path / "in").read_text() == "1 1\n?\n"


def test_a_file_has_the_format_of_its_dataset(tmp_path: Path) -> None:
    (tmp_path / "knight.toml").write_text("neighbours = 'knight'\n[input]\nfields = 'zeros'")
    fieldsweep.dataset(tmp_path / "d", tmp_path / "knight.toml", tests=2, max_bytes=2000)
    assert fieldsweep.solve(tmp_path / "d/2.in") == (tmp_path / "d/2.out").read_bytes()
    assert fieldsweep.check(tmp_path / "d/2.in", tmp_path / "d/2.out").accepted


def test_a_dataset_passes_its_audit(tmp_path: Path) -> None:
    (tmp_path / "cross.toml").write_text("neighbours = 4\n")
    made = fieldsweep.dataset(tmp_path / "set.zip", tmp_path / "cross.toml", subtasks=["40:rows=1", "60"])
    audit = fieldsweep.audit(tmp_path / "set.zip")
    assert audit.sound and audit.survivors == made.survivors == []
    assert len(audit.report["tests"]) == made.tests


def test_a_dataset_takes_a_problem_file_and_arguments_win_over_it(tmp_path: Path) -> None:
    problem = tmp_path / "problem.toml"
    problem.write_text("version = 1\nname = 'Own'\nlayout = 'hydro'\ntests = 9\nmax_bytes = 2000\n")
    (tmp_path / "own.in").write_text("1 2\n*.\n0 0\n")
    made = fieldsweep.dataset(tmp_path / "d", problem=problem, tests=4, add=[tmp_path / "own.in"])
    assert made.tests == 4
    assert (tmp_path / "d/problem.yaml").read_text() == "title: Own\n"
    assert (tmp_path / "d/testdata/1.out").read_text() == "Field #1:\n*1\n"

    problem.write_text("version = 1\nstory = 'missing.md'\n")
    with pytest.raises(ValueError, match="problem.toml:2: story"):
        fieldsweep.dataset(tmp_path / "e", problem=problem)


def test_ctrl_c_stops_a_long_call_while_other_threads_run() -> None:
    script = """
import fieldsweep, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
fieldsweep.generate(size=10**15, output=os.devnull)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert run.returncode == -signal.SIGINT and "KeyboardInterrupt" in run.stderr


def test_a_summary_names_its_format_as_the_command_does(tmp_path: Path) -> None:
    assert fieldsweep.generate("d625", output=tmp_path / "1.in").format == "d625"
