#!/usr/bin/env python3
"""Measures the figures in docs/performance.md, and rewrites them and the chart.

It takes about fifteen minutes on an idle Linux machine, and needs dd, GNU time, perf, zstd, pigz,
a C compiler, 16 GiB of memory and 12 GiB of temporary space. TMPDIR chooses the disk. Arguments name
the only tables to measure, as the page's comments do.
"""

import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = str(ROOT / "target/release/fieldsweep")
ROUNDS = 9
WORKLOADS = {
    "`uva`, 1..100 a side": "--size 1GiB",
    "`uva`, one 32768 x 32768 field": "--fields 1 --rows 32768 --cols 32768",
    "`uva`, one column": "--fields 1 --rows 536870912 --cols 1",
    "`uva`, 1..8 a side": "--size 1GiB --rows 1..8 --cols 1..8",
    "`noip`, 1..100 a side": "--size 1GiB --format noip",
    "`detector`, 1..100 a side": "--size 1GiB --format detector",
}
READ = "dd if=in bs=256K status=none"


@dataclass
class Row:
    name: str
    rate: float
    reads: float
    copies: float
    over_naive: float


def words(command: str) -> list[str]:
    return [BINARY if word == "fieldsweep" else word for word in command.split()]


def run(command: str) -> float:
    """Wall seconds, with standard output sent to the null device."""
    for path in Path().glob("out*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    piped = ["sh", "-c", command.replace("fieldsweep", shlex.quote(BINARY))]
    start = time.perf_counter()
    subprocess.run(piped if "|" in command else words(command), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def best(*commands: str, rounds: int = ROUNDS) -> list[float]:
    """Each command's shortest time. They run in turn, so that a busy spell slows all alike."""
    times = [[run(command) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def generate(arguments: str) -> float:
    """Writes the file `in`, and returns its size in GB."""
    Path("in").unlink(missing_ok=True)
    run(f"fieldsweep gen {arguments} -o in")
    os.sync()
    return Path("in").stat().st_size / 1e9


def peak_mib(command: str) -> float:
    run(f"/usr/bin/time -f %M -o peak {command}")
    return int(Path("peak").read_text()) / 1024


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def solve_row(name: str, arguments: str) -> Row:
    size = generate(arguments)
    read, solve = best(READ, "fieldsweep solve in")
    copy, to_file = best(f"{READ} of=out", "fieldsweep solve in -o out")
    (naive,) = best("fieldsweep solve in --engine naive", rounds=1)
    return Row(name, size / solve, solve / read, to_file / copy, naive / solve)


def levels() -> str:
    size = generate("--size 1GiB")
    names = ["avx512", "avx2", "sse4.2", "sse2"] if os.uname().machine == "x86_64" else ["neon"]
    names = names[names.index(machine()["simd"]) :]
    commands = [f"env FIELDSWEEP_SIMD={name} fieldsweep solve in{j}" for name in names for j in (" -j1", "")]
    rates = [f"{size / seconds:.1f}" for seconds in best(*commands)]
    rows = [[f"`{name}`", *rates[2 * index : 2 * index + 2]] for index, name in enumerate(names)]
    return table(["Level", "One thread, GB/s", "All threads, GB/s"], rows)


def other_commands() -> str:
    generate("--size 1GiB --answer answer")
    read, gen, validate, tidy, check = best(
        READ,
        "fieldsweep gen --size 1GiB",
        "fieldsweep validate in",
        "fieldsweep tidy in",
        "fieldsweep check in answer",
    )
    Path("answer").unlink()
    reads = {
        "`gen`": gen / read,
        "`validate`": validate / read,
        "`tidy`": tidy / read,
        "`check`": check / read,
    }
    for name, old, new in [
        ("CR LF", "\n", "\r\n"),
        ("a space after each line", "\n", " \n"),
        ("U+00A0 after each line", "\n", "\u00a0\n"),
        ("`∗` for each mine", "*", "∗"),
    ]:
        with open("in", "rb") as clean, open("saved", "wb") as saved:
            while block := clean.read(1 << 24):
                saved.write(block.replace(old.encode(), new.encode()))
        os.sync()
        read, solve = best("dd if=saved bs=256K status=none", "fieldsweep solve saved", rounds=3)
        reads[f"`solve`, with {name}"] = solve / read
        Path("saved").unlink()
    return table(["Command", "Reads"], [[name, f"{value:.1f}"] for name, value in reads.items()])


def scale() -> str:
    rows = []
    for name, arguments in [
        ("1 GiB, 1..100 a side", "--size 1GiB"),
        ("10 GiB, 1..100 a side", "--size 10GiB"),
        ("10 GiB, one field", "--fields 1 --rows 103622 --cols 103622"),
        ("`uva` rows of 10,000,000 cells, 1 GB", "--fields 1 --rows 100 --cols 10000000"),
        (
            "`detector` rows of 10,000,000 cells, 1 GB",
            "--format detector --fields 1 --rows 50 --cols 10000000",
        ),
    ]:
        generate(arguments)
        read, solve = best(READ, "fieldsweep solve in", rounds=5)
        peaks = [peak_mib(command) for command in ("fieldsweep solve in", f"fieldsweep gen {arguments}")]
        rows.append([name, f"{solve:.2f}", f"{solve / read:.1f}", *(f"{peak:.0f}" for peak in peaks)])
    return table(["Input", "`solve`, seconds", "Reads", "`solve`, peak MiB", "`gen`, peak MiB"], rows)


def other_formats() -> str:
    rows = []
    for name, kind in [
        ("boj-4108", "other marks"),
        ("beecrowd-2552", "spaced"),
        ("codequest-2019-13", "positions"),
    ]:
        generate(f"--size 512MiB --format {name}")
        read, solve = best(READ, f"fieldsweep solve in --format {name}", rounds=5)
        rows.append([f"`{name}`, {kind}", f"{solve / read:.1f}"])
    return table(["Format", "Reads"], rows)


def large_sets() -> str:
    generate("--size 512MiB")
    run("fieldsweep tidy in -o in.zst")
    gen = "fieldsweep gen --size 512MiB"
    rows = []
    for name, ours, theirs in [
        ("`gen` to zstd, against a pipe to `zstd -1`", f"{gen} -o out.zst", f"{gen} | zstd -1 -qT0 >out"),
        ("`gen` to gzip, against a pipe to `pigz -2`", f"{gen} -o out.gz", f"{gen} | pigz -2 >out"),
        (
            "`solve` from zstd to zstd, against pipes",
            "fieldsweep solve in.zst -o out.zst",
            "zstd -dc in.zst | fieldsweep solve | zstd -1 -qT0 >out",
        ),
        ("`stats`, against a read", "fieldsweep stats in", READ),
        ("`split`, against a copy", "fieldsweep split in --parts 4 -o out.{}", f"{READ} of=out"),
    ]:
        times = best(ours, theirs, rounds=3)
        rows.append([name, f"{times[0] / times[1]:.2f}"])
    Path("in.zst").unlink()
    return table(["Job", "Time"], rows)


def growth() -> str:
    """Each job on a large set, and on one of ten times the size."""
    jobs = {
        "`gen` to zstd": "fieldsweep gen --size {}MiB -o out.zst",
        "`gen` to gzip": "fieldsweep gen --size {}MiB -o out.gz",
        "`solve` from zstd to zstd": "fieldsweep solve in.zst -o out.zst",
        "`stats`": "fieldsweep stats in",
        "`split`": "fieldsweep split in --parts 8 -o out.{{}}",
        "A copy with `dd`, to compare": f"{READ} of=out",
        "`split` from zstd to zstd": "fieldsweep split in.zst --parts 8 -o out.{{}}.zst",
        "`solve` of a folder": "fieldsweep solve folder --out-dir out --quiet",
    }
    rows = [[name] for name in jobs]
    for times in (1, 10):
        generate(f"--fields {20_000 * times} --rows 30 --cols 30")
        Path("folder").mkdir()
        run("fieldsweep split in --size 1 -o folder/{}.in")
        generate(f"--size {512 * times}MiB")
        run("fieldsweep tidy in -o in.zst")
        os.sync()
        for row, job in zip(rows, jobs.values(), strict=True):
            command = job.format(512 * times)
            (seconds,) = best(f"/usr/bin/time -f %M -o peak {command}", rounds=2)
            row += [f"{seconds:.2f}", f"{int(Path('peak').read_text()) / 1024:.0f}"]
        shutil.rmtree("folder")
    Path("in.zst").unlink()
    return table(["Job", "Seconds", "Peak MiB", "Seconds at ten times", "Peak MiB at ten times"], rows)


def uncached() -> str:
    def cold(command: str) -> float:
        run("dd if=in iflag=nocache count=0 status=none")
        return run(command)

    generate("--size 2GiB")
    commands = [READ, "fieldsweep solve in -j1", "fieldsweep solve in"]
    times = [[cold(command) for command in commands] for _ in range(15)]
    columns = list(zip(*times, strict=True))
    rows = [
        [name, f"{min(column):.2f}", f"{statistics.median(column):.2f}", f"{max(column):.2f}"]
        for name, column in zip(["`dd`", "`solve`, one thread", "`solve`, all threads"], columns, strict=True)
    ]
    return table(["Seconds", "Best", "Median", "Worst"], rows)


def start_up() -> str:
    Path("in").write_text("4 9\n" + "*..*....*\n" * 4 + "0 0\n\n\n")
    cat, solve = best("cat in", "fieldsweep solve in", rounds=500)
    return table(
        ["Command", "Milliseconds"],
        [["`cat`", f"{cat * 1e3:.2f}"], ["`fieldsweep solve`", f"{solve * 1e3:.2f}"]],
    )


def serial_share(command: str) -> float:
    """The share of one thread's samples that are not in a step known to run in parallel."""
    run(f"perf record --quiet -g -F 10000 -o samples {command} -j1")
    script = subprocess.run(
        words("perf script -i samples -F ip,sym"), capture_output=True, text=True, check=True
    )
    stacks = script.stdout.strip().split("\n\n")
    parallel = sum(
        bool(re.search(r"\A.*(vectorize|Scanner|guess_lead)|pread64", stack.strip())) for stack in stacks
    )
    return 1 - parallel / len(stacks)


def serial() -> str:
    generate("--size 1GiB")
    rows = []
    for name, command in [
        ("To the null device", "fieldsweep solve in"),
        ("To a file", "fieldsweep solve in -o out"),
    ]:
        share = statistics.median(serial_share(command) for _ in range(5))
        rows.append(
            [name, f"{share:.0%}", *(f"{1 / (share + (1 - share) / cores):.1f}" for cores in (2, 4, 8, 16))]
        )
    return table(
        ["Output", "Serial, measured", *(f"{cores} cores, estimated" for cores in (2, 4, 8, 16))], rows
    )


def machine() -> dict[str, str]:
    report = subprocess.run(words("fieldsweep bench --size 1KB --json"), capture_output=True, check=True)
    return {key: str(value) for key, value in json.loads(report.stdout)["machine"].items()}


def describe_machine() -> str:
    facts = machine()
    disk = subprocess.run(
        words("findmnt -no FSTYPE -T ."), capture_output=True, text=True, check=True
    ).stdout.strip()
    rust = subprocess.run(["rustc", "-V"], capture_output=True, text=True, check=True).stdout.split()[1]
    linux = ".".join(os.uname().release.split(".")[:2])
    return (
        f"{facts['cpu']}, {facts['threads']} cores, `{facts['simd']}`; Linux {linux} on {disk}; Rust {rust}."
    )


def chart(rows: list[Row]) -> str:
    left, unit, top = 250, 380 / max(1.0, *(row.copies for row in rows)), 50
    bottom = top + 30 * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{bottom + 35}"'
        ' font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="15" y="28" font-weight="bold">'
        "Time to solve 1 GiB from file to file, as a share of the time to copy it</text>",
        f'<path d="M{left + unit:.0f} {top - 5}V{bottom + 5}" stroke="#555" stroke-dasharray="4"/>',
        f'<text x="{left + unit:.0f}" y="{bottom + 22}" text-anchor="middle">a copy with dd</text>',
    ]
    for index, row in enumerate(rows):
        y, width = top + 30 * index, row.copies * unit
        parts += [
            f'<text x="{left - 10}" y="{y + 16}" text-anchor="end">{row.name.replace("`", "")}</text>',
            f'<rect x="{left}" y="{y}" width="{width:.0f}" height="22" fill="#3572a5"/>',
            f'<text x="{left + width - 5:.0f}" y="{y + 16}" text-anchor="end" fill="white">'
            f"{row.copies:.2f}</text>",
        ]
    return "\n".join([*parts, "</svg>\n"])


def solving() -> str:
    """Also draws the chart."""
    rows = [solve_row(name, arguments) for name, arguments in WORKLOADS.items()]
    (ROOT / "docs/performance.svg").write_text(chart(rows))
    cells = [
        [r.name, f"{r.rate:.1f}", f"{r.reads:.2f}", f"{r.copies:.2f}", f"{r.over_naive:.0f}"] for r in rows
    ]
    return table(["Input, 1 GiB", "GB/s", "Reads", "Copies", "Times faster than naive"], cells)


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    figures = {
        "machine": describe_machine,
        "growth": growth,
        "uncached": uncached,
        "solve": solving,
        "levels": levels,
        "commands": other_commands,
        "formats": other_formats,
        "sets": large_sets,
        "scale": scale,
        "start-up": start_up,
        "serial": serial,
    }
    page = ROOT / "docs/performance.md"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # Each table is stored as soon as it is measured, so that a stopped run loses little.
        for name in sys.argv[1:] or figures:
            figure = figures[name]()
            print(figure, end="\n\n", flush=True)
            before, start, rest = page.read_text().partition(f"<!-- {name} -->\n")
            page.write_text(f"{before}{start}{figure}\n{rest[rest.index('<!-- end -->') :]}")


if __name__ == "__main__":
    main()
