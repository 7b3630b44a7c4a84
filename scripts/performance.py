#!/usr/bin/env python3
"""Measures the figures in docs/performance.md, and rewrites them and the charts.

It takes about fifteen minutes on an idle Linux machine, and needs Python 3.11, dd, GNU time, a C compiler
and 20 GB of temporary space. TMPDIR chooses the disk. Arguments name the only tables to measure, as the
page's comments do.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
BINARY = str(ROOT / "target/release/fieldsweep")
ROUNDS = 5
# The options of `gen` for the shapes that have many fields.
TINY = "--size 200MB --rows 1..8 --cols 1..8"
JUDGE = "--size 200MB"
DETECTOR_JUDGE = "--size 200MB --rows 1..15 --cols 1..15"


def words(command: str) -> list[str]:
    return [BINARY if word == "fieldsweep" else word for word in command.split()]


def run(command: str) -> float:
    """Wall seconds, with standard output sent to the null device."""
    for output in Path().glob("out*"):
        output.unlink()
    start = time.perf_counter()
    subprocess.run(words(command), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def bench(arguments: str) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(
        subprocess.check_output([BINARY, "bench", "--json", *arguments.split()])
    )
    return report


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def machine() -> str:
    facts = bench("--size 1KB")["machine"]
    rust = subprocess.check_output(["rustc", "-V"], text=True).split()[1]
    return f"{facts['cpu']}, {facts['threads']} cores, `{facts['simd']}`; Linux; Rust {rust}."


def solving() -> str:
    """Also draws both charts."""
    contest()
    report = bench(
        "--baseline solution --shapes tiny,judge,huge --sizes 1MB,10MB,100MB --runs 5 --plot plot.svg"
    )
    shutil.copy("plot.svg", ROOT / "docs/performance.svg")
    rows = []
    for workload in report["workloads"]:
        if "100" in workload["name"]:
            seconds = {each["name"]: each["median_seconds"] for each in workload["results"]}
            times = [seconds[name] / seconds["packed"] for name in ("solution", "naive", "copy")]
            rows.append([workload["name"], f"{seconds['packed']:.3f}", *(f"{each:.2f}" for each in times)])
    return table(["Input", "`solve`, seconds", "The usual C", "The naive engine", "A copy"], rows)


def contest() -> None:
    """Draws the guide's chart of a ranking."""
    fast = (ROOT / "data/solutions/fast.c").read_text()
    Path("contest").mkdir()
    Path("contest/mended.c").write_text(fast)
    Path("contest/mine.c").write_text(fast.replace("if (!second) return at;", "if (!second) return end;"))
    Path("contest/usual.c").write_bytes(subprocess.check_output(words("fieldsweep solution --lang c")))
    # One entry has a bug, so the exit code is 1.
    subprocess.run(words("fieldsweep bench --entries contest --sizes 100MB --plot ranking.svg"), check=False)
    shutil.copy("ranking.svg", ROOT / "docs/ranking.svg")


def compare_with_dd(name: str, command: str, copy_to: str = "/dev/null") -> list[str]:
    """A row with the command's speed on the file `in`, and its time as a multiple of dd's."""
    os.sync()
    dd_seconds = []
    own_seconds = []
    for _ in range(ROUNDS):
        dd_seconds.append(run(f"dd if=in of={copy_to} bs=256K status=none"))
        own_seconds.append(run(f"fieldsweep {command}"))
    gigabytes = Path("in").stat().st_size / 1e9
    best = min(own_seconds)
    return [name, f"{gigabytes / best:.1f}", f"{best / min(dd_seconds):.1f}"]


def commands() -> str:
    rows = []
    run("fieldsweep gen --size 500MB -o in --answer answer")
    for command in ("solve in", "gen --size 500MB", "validate in", "stats in", "check in answer"):
        rows.append(compare_with_dd(f"`{command.split()[0]}`", command))
    to_file = "`solve` to a file, against a copy with `dd`"
    rows.append(compare_with_dd(to_file, "solve in -o out", copy_to="out"))
    rows.append(compare_with_dd("`gen` to zstd", "gen --size 500MB -o in.zst"))
    rows.append(compare_with_dd("`solve` from zstd", "solve in.zst"))
    Path("in").write_bytes(Path("in").read_bytes().replace(b"\n", b"\r\n"))
    rows.append(compare_with_dd("`solve`, with CR LF", "solve in"))
    Path("knight.toml").write_text("neighbours = 'knight'\n[input]\nfields = 'zeros'")
    Path("glyph.toml").write_text("[input]\nfields = 'zeros'\n[output]\nmine = '█'", encoding="utf-8")
    for name, form in [("a knight's neighbours", "knight.toml"), ("a wide glyph for a mine", "glyph.toml")]:
        run(f"fieldsweep gen --size 500MB -f {form} -o in")
        rows.append(compare_with_dd(f"`solve`, {name}", f"solve in -f {form}"))
    return table(["Command", "GB/s", "Reads"], rows)


@dataclass
class BuiltInFormat:
    """What decides the shapes and the commands that a built-in format can be timed with."""

    name: str
    has_fixed_size: bool
    holds_one_field: bool
    # Whether `validate` refuses a second field, although the format can hold one.
    validates_one_field: bool
    # Whether a field is held whole or is a list, so that its size has a low limit.
    limits_huge_fields: bool

    @staticmethod
    def named(name: str) -> "BuiltInFormat":
        keys = tomllib.loads(subprocess.check_output([BINARY, "formats", name], text=True))
        given = keys.get("input", {})
        limits = keys.get("limits", {})
        is_held_whole = given.get("header") == "" or given.get("one_line", False)
        return BuiltInFormat(
            name=name,
            has_fixed_size="size" in given,
            holds_one_field=given.get("fields", "one") == "one",
            validates_one_field=limits.get("single_case", False) and limits.get("confirmed", True),
            limits_huge_fields=is_held_whole or "position" in given,
        )

    def shapes(self) -> dict[str, str]:
        """The options of `gen` for each shape in which the format can fill a large file."""
        if self.has_fixed_size:
            return {}
        shapes = {} if self.holds_one_field else {"tiny": TINY, "judge": JUDGE}
        if self.name == "detector":
            shapes["1..15"] = DETECTOR_JUDGE
        side = 7000 if self.limits_huge_fields else 14000
        shapes["huge"] = f"--fields 1 --rows {side} --cols {side}"
        return shapes


def time_ratio(command: str, baseline: str) -> float:
    """The best time of one command of fieldsweep over that of another. The two run in turn."""
    own_seconds = []
    baseline_seconds = []
    for _ in range(ROUNDS):
        own_seconds.append(run(f"fieldsweep {command}"))
        baseline_seconds.append(run(f"fieldsweep {baseline}"))
    return min(own_seconds) / min(baseline_seconds)


def times_in_format(form: BuiltInFormat, shape: str, options: str) -> list[str]:
    """The time of each streaming command, over that of `solve` on as many bytes of `uva`."""
    for name in ("in", "answer", "main"):
        Path(name).unlink(missing_ok=True)
    run(f"fieldsweep gen -f {form.name} {options} -o in --answer answer")
    run(f"fieldsweep gen --size {Path('in').stat().st_size} -o main")
    os.sync()

    def cell(command: str, baseline: str = "solve main") -> str:
        return f"{time_ratio(f'{command} -f {form.name}', baseline):.1f}"

    can_validate = shape == "huge" or not form.validates_one_field
    return [
        cell("solve in"),
        cell(f"gen {options}"),
        cell("validate in --max-rows 14000 --max-cols 14000 --quiet") if can_validate else "",
        cell("stats in"),
        cell("check in answer"),
        cell("tidy in"),
        cell("split in --size 100MB -o out{} --quiet", baseline="solve main -o out"),
    ]


def formats() -> str:
    rows = []
    for line in subprocess.check_output([BINARY, "formats"], text=True).splitlines():
        form = BuiltInFormat.named(line.split()[0])
        for shape, options in form.shapes().items():
            rows.append([f"`{form.name}`, {shape}", *times_in_format(form, shape, options)])
    names = ["solve", "gen", "validate", "stats", "check", "tidy", "split"]
    return table(["Format and shape", *(f"`{name}`" for name in names)], rows)


def scale() -> str:
    jobs = {
        "`gen --recipe`, with answers": "gen --recipe corpus.toml -o corpus",
        "The same again, which only verifies": "gen --recipe corpus.toml -o corpus",
        "`audit --faults-only`": "audit corpus --faults-only",
        "`solve` of the largest field": "solve corpus/huge/1.in",
        "`check` of its answer": "check corpus/huge/1.in corpus/huge/1.ans",
    }
    whole = (ROOT / "data/corpus.toml").read_text()
    # A square field with a side of 9,487 has a tenth of the cells of one with 30,000.
    tenth = whole.replace("00MB", "0MB").replace("30000", "9487")
    rows = [[name] for name in jobs]
    for recipe in (tenth, whole):
        Path("corpus.toml").write_text(recipe)
        for row, job in zip(rows, jobs.values(), strict=True):
            seconds = run(f"/usr/bin/time -f %M -o peak fieldsweep {job}")
            row += [f"{seconds:.2f}", f"{int(Path('peak').read_text()) / 1024:.0f}"]
        shutil.rmtree("corpus")
    return table(["Job", "1 GB, seconds", "Peak MiB", "10 GB, seconds", "Peak MiB"], rows)


def measured(command: str, exit_code: int) -> list[str]:
    """The wall seconds of a shell command, and the peak MiB of its largest process.

    It runs under `ulimit -f 1`, so it cannot store a test.
    """
    script = f"ulimit -f 1; {command}".replace("fieldsweep", shlex.quote(BINARY))
    timed = ["/usr/bin/time", "--quiet", "-f", "%e %M", "-o", "used", "bash", "-c", script]
    finished = subprocess.run(timed, capture_output=True, check=False)
    if finished.returncode != exit_code:
        sys.exit(f"{command} ended with {finished.returncode}: {finished.stderr.decode()}")
    seconds, kibibytes = Path("used").read_text().split()
    return [seconds, f"{int(kibibytes) / 1024:.0f}"]


def unstored() -> str:
    judge = "fieldsweep judge one.toml --pipe --"
    last_part = "--part 100/100 >/dev/null"
    # Each job has its command and its exit code. The wrong program loses the last cell of its output.
    jobs = {
        "`gen`, `solve` and `cat` in a shell pipeline": (
            "fieldsweep gen --size SIZE | fieldsweep solve | cat >/dev/null",
            0,
        ),
        "`judge --pipe` of `fieldsweep solve`": (f"{judge} fieldsweep solve", 0),
        "The same, with a fault in the last row": (f"{judge} sh -c 'fieldsweep solve | head -c -2'", 1),
        "The same, with a fault in the first field": (f"{judge} sh -c 'fieldsweep solve | tr 1 2'", 1),
        "`gen --size` with `--part 100/100`": (f"fieldsweep gen --size SIZE {last_part}", 0),
        "The same, for fields of 1..8 a side": (
            f"fieldsweep gen --size SIZE --rows 1..8 --cols 1..8 {last_part}",
            0,
        ),
    }
    rows = [[name] for name in jobs]
    for size in ("10GB", "100GB"):
        Path("one.toml").write_text(f'version = 1\n[[set]]\nname = "a"\nsize = "{size}"\n')
        for row, (command, exit_code) in zip(rows, jobs.values(), strict=True):
            row += measured(command.replace("SIZE", size), exit_code)
    return table(["Job", "10 GB, seconds", "Peak MiB", "100 GB, seconds", "Peak MiB"], rows)


def replace_table(page: Path, name: str, text: str) -> None:
    """Puts `text` between the page's comments `<!-- NAME -->` and `<!-- end -->`."""
    before, start, rest = page.read_text().partition(f"<!-- {name} -->\n")
    _, end, after = rest.partition("<!-- end -->")
    page.write_text(f"{before}{start}{text}\n{end}{after}")


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    figures = {
        "machine": machine,
        "solve": solving,
        "commands": commands,
        "formats": formats,
        "scale": scale,
        "unstored": unstored,
    }
    page = ROOT / "docs/performance.md"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # Each table is stored as soon as it is measured, so that a stopped run loses little.
        for name in sys.argv[1:] or figures:
            figure = figures[name]()
            print(figure, end="\n\n", flush=True)
            replace_table(page, name, figure)


if __name__ == "__main__":
    main()
