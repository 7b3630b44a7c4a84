//! Benchmarks of the library, in bytes of input per second.
//!
//! `FIELDSWEEP_SIMD=avx2 cargo bench` measures a lower SIMD level.

use std::fs::File;
use std::hint::black_box;
use std::io::sink;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use fieldsweep::{Auditor, Compare, Engine, Fields, Format, Generator, Input, Pattern, Solver};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The approximate size of each input.
const INPUT_BYTES: u64 = 16 << 20;
const FORMATS: [Format; 3] = [Format::Uva, Format::Noip, Format::Detector];

/// An input whose fields have one kind of size.
struct Workload {
    shape: &'static str,
    generator: Generator,
}

fn workloads(format: Format) -> [Workload; 5] {
    let base = Generator::new(format).size(INPUT_BYTES);
    let one_field =
        |rows: u64, cols: u64| base.clone().fields(1).rows(rows..=rows).cols(cols..=cols);
    [
        Workload { shape: "tiny", generator: base.clone().rows(1..=8).cols(1..=8) },
        Workload { shape: "judge", generator: base.clone() },
        Workload { shape: "huge", generator: one_field(4096, 4096) },
        Workload { shape: "wide", generator: one_field(4, 5_000_000) },
        Workload { shape: "column", generator: one_field(INPUT_BYTES / 2, 1) },
    ]
}

fn input_of(generator: &Generator) -> Vec<u8> {
    let mut input = Vec::new();
    generator.write(&mut input).unwrap();
    input
}

/// Times `job`, which works through `bytes` of input each time it is called.
fn measure(
    criterion: &mut Criterion,
    group: &str,
    id: BenchmarkId,
    bytes: usize,
    mut job: impl FnMut(),
) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::BytesDecimal(bytes as u64));
    group.bench_function(id, |bencher| bencher.iter(&mut job));
    group.finish();
}

/// Solves every workload with each engine.
fn solve(criterion: &mut Criterion) {
    let solver = |engine, threads| Solver::new().engine(engine).threads(threads);
    let solvers = [
        (BenchmarkId::new("naive", "one thread"), solver(Engine::Naive, 1)),
        (BenchmarkId::new("packed", "one thread"), solver(Engine::Packed, 1)),
        (BenchmarkId::new("packed", "all threads"), solver(Engine::Packed, 0)),
    ];
    for format in FORMATS {
        for Workload { shape, generator } in workloads(format) {
            let input = input_of(&generator);
            let group = format!("solve {format} {shape}");
            for (id, solver) in &solvers {
                measure(criterion, &group, id.clone(), input.len(), || {
                    solver.solve_slice(black_box(&input), sink()).unwrap();
                });
            }
        }
    }
}

/// A format for each path that `uva` does not take through the reader, the engine or the writers.
fn formats_off_the_main_path() -> Vec<Format> {
    let built_in = ["beecrowd-2552", "codequest-2019-13", "grid", "codeeval-79"];
    let described = [
        ("wide glyph", "[input]\nfields = 'eof'\n[output]\nmine = '█'"),
        ("knight", "neighbours = 'knight'\n[input]\nfields = 'eof'"),
        ("space as a cell", "[input]\nfields = 'eof'\nsafe = ' '"),
    ];
    let mut formats: Vec<Format> = built_in.iter().map(|name| name.parse().unwrap()).collect();
    for (name, toml) in described {
        formats.push(Format::from_toml(name, toml).unwrap());
    }
    formats
}

/// Runs the streaming jobs on tiny and judge-sized fields, in `uva` and in each of those formats.
fn jobs_by_format(criterion: &mut Criterion) {
    for format in [Format::Uva].into_iter().chain(formats_off_the_main_path()) {
        for (shape, max_side) in [("tiny", 8), ("judge", 100)] {
            let generator =
                Generator::new(format).size(INPUT_BYTES).rows(1..=max_side).cols(1..=max_side);
            let input = input_of(&generator);
            let solver = Solver::new().format(format);

            let group = format!("jobs {format} {shape}");
            let mut measure_job = |name: &str, job: &mut dyn FnMut()| {
                measure(criterion, &group, BenchmarkId::from_parameter(name), input.len(), job);
            };
            measure_job("solve", &mut || {
                solver.solve_slice(black_box(&input), sink()).unwrap();
            });
            measure_job("stats", &mut || {
                black_box(solver.stats(Input::slice(&input)).unwrap());
            });
            measure_job("tidy", &mut || {
                solver.tidy(Input::slice(&input), None, sink()).unwrap();
            });
            measure_job("gen", &mut || {
                generator.write(sink()).unwrap();
            });
        }
    }
}

/// Solves one input with each kind of line end, and then only iterates over its fields.
fn read(criterion: &mut Criterion) {
    let line_ends = [
        ("canonical", "\n"),
        ("crlf", "\r\n"),
        ("trailing spaces", " \n"),
        ("no-break spaces", "\u{a0}\n"),
    ];
    let generator = Generator::new(Format::Uva).size(INPUT_BYTES);
    let canonical = String::from_utf8(input_of(&generator)).unwrap();

    for (name, line_end) in line_ends {
        let input = canonical.replace('\n', line_end);
        measure(criterion, "read", BenchmarkId::new("solve", name), input.len(), || {
            Solver::new().solve_slice(black_box(input.as_bytes()), sink()).unwrap();
        });
    }
    measure(criterion, "read", BenchmarkId::new("fields", "canonical"), canonical.len(), || {
        black_box(Fields::new(canonical.as_bytes(), Format::Uva).count());
    });
}

/// Generates every workload, without its answer and with it.
fn generate(criterion: &mut Criterion) {
    for format in FORMATS {
        let group = format!("gen {format}");
        for Workload { shape, generator } in workloads(format) {
            let bytes = input_of(&generator).len();
            measure(criterion, &group, BenchmarkId::new("input", shape), bytes, || {
                generator.write(sink()).unwrap();
            });
            measure(criterion, &group, BenchmarkId::new("input and answer", shape), bytes, || {
                generator.write_with_answer(sink(), sink()).unwrap();
            });
        }
    }
}

/// Generates judge-sized fields in each pattern that takes work of its own.
fn patterns(criterion: &mut Criterion) {
    for pattern in [Pattern::Clusters, Pattern::Checker, Pattern::Border] {
        let generator = Generator::new(Format::Uva).size(INPUT_BYTES).pattern(pattern);
        let bytes = input_of(&generator).len();
        measure(criterion, "gen pattern", BenchmarkId::from_parameter(pattern), bytes, || {
            generator.write(sink()).unwrap();
        });
    }
}

/// Checks an output that is the exact answer, and one that differs in its line ends.
fn check(criterion: &mut Criterion) {
    for format in FORMATS {
        let mut input = Vec::new();
        let mut answer = Vec::new();
        let generator = Generator::new(format).size(INPUT_BYTES);
        generator.write_with_answer(&mut input, &mut answer).unwrap();

        let group = format!("check {format}");
        for (name, line_end) in [("exact", "\n"), ("crlf", "\r\n")] {
            let output = str::from_utf8(&answer).unwrap().replace('\n', line_end);
            measure(criterion, &group, BenchmarkId::from_parameter(name), input.len(), || {
                let actual = Input::slice(output.as_bytes());
                let verdict = Solver::new().check(Input::slice(&input), actual, Compare::Trailing);
                assert!(verdict.unwrap().is_accepted());
            });
        }
    }
}

/// Audits a folder with one test, at each depth of rating.
fn audit(criterion: &mut Criterion) {
    // This size is past the one that is rated exactly by default, so the default takes a sample.
    const TEST_BYTES: u64 = 2 * INPUT_BYTES;

    let auditors = [
        ("faults only", Auditor::new().faults_only()),
        ("sample", Auditor::new()),
        ("exhaustive", Auditor::new().exhaustive()),
    ];
    for format in [Format::Uva, Format::Noip] {
        let folder = tempfile::tempdir().unwrap();
        let input = File::create(folder.path().join("1.in")).unwrap();
        let answer = File::create(folder.path().join("1.ans")).unwrap();
        let generator = Generator::new(format).size(TEST_BYTES);
        let bytes = generator.write_with_answer(input, answer).unwrap().bytes as usize;

        let group = format!("audit {format}");
        for (rating, auditor) in &auditors {
            measure(criterion, &group, BenchmarkId::from_parameter(rating), bytes, || {
                assert!(auditor.audit_path(folder.path()).unwrap().is_sound());
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = solve, jobs_by_format, read, generate, patterns, check, audit
}
criterion_main!(benches);
