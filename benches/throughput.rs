//! Bytes of input per second. `FIELDSWEEP_SIMD=avx2 cargo bench` measures a lower SIMD level.

use std::fs::File;
use std::hint::black_box;
use std::io::sink;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use fieldsweep::{Auditor, Compare, Engine, Fields, Format, Generator, Input, Solver};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BYTES: u64 = 16 << 20;
const FORMATS: [Format; 3] = [Format::Uva, Format::Noip, Format::Detector];

struct Workload {
    shape: &'static str,
    generator: Generator,
}

fn workloads(format: Format) -> [Workload; 5] {
    let base = Generator::new(format).size(BYTES);
    let one_field =
        |rows: u64, cols: u64| base.clone().fields(1).rows(rows..=rows).cols(cols..=cols);
    [
        Workload { shape: "tiny", generator: base.clone().rows(1..=8).cols(1..=8) },
        Workload { shape: "judge", generator: base.clone() },
        Workload { shape: "huge", generator: one_field(4096, 4096) },
        Workload { shape: "wide", generator: one_field(4, 5_000_000) },
        Workload { shape: "column", generator: one_field(BYTES / 2, 1) },
    ]
}

fn text(generator: &Generator) -> Vec<u8> {
    let mut text = Vec::new();
    generator.write(&mut text).unwrap();
    text
}

fn measure(
    criterion: &mut Criterion,
    group: &str,
    id: BenchmarkId,
    bytes: usize,
    mut job: impl FnMut(),
) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::BytesDecimal(bytes as u64));
    group.bench_function(id, |bencher| bencher.iter(&mut job));
    group.finish();
}

fn solve(criterion: &mut Criterion) {
    for format in FORMATS {
        for Workload { shape, generator } in workloads(format) {
            let input = text(&generator);
            for (engine, threads) in [(Engine::Naive, 1), (Engine::Packed, 1), (Engine::Packed, 0)]
            {
                let solver = Solver::new().engine(engine).threads(threads);
                let id = BenchmarkId::new(
                    engine.to_string(),
                    if threads == 1 { "one thread" } else { "all threads" },
                );
                measure(criterion, &format!("solve {format} {shape}"), id, input.len(), || {
                    solver.solve_slice(black_box(&input), sink()).unwrap();
                });
            }
        }
    }
}

/// Other marks, spaced cells and positions, and `stats`.
fn other_formats(criterion: &mut Criterion) {
    for name in ["boj-4108", "beecrowd-2552", "codequest-2019-13"] {
        let solver = Solver::new().format(name.parse::<Format>().unwrap());
        let input = text(&Generator::new(name.parse().unwrap()).size(BYTES));
        measure(criterion, name, BenchmarkId::from_parameter("solve"), input.len(), || {
            solver.solve_slice(black_box(&input), sink()).unwrap();
        });
        measure(criterion, name, BenchmarkId::from_parameter("stats"), input.len(), || {
            black_box(solver.stats(Input::slice(&input)).unwrap());
        });
    }
}

fn read(criterion: &mut Criterion) {
    let canonical = String::from_utf8(text(&Generator::new(Format::Uva).size(BYTES))).unwrap();
    for (form, line_end) in [
        ("canonical", "\n"),
        ("crlf", "\r\n"),
        ("trailing spaces", " \n"),
        ("no-break spaces", "\u{a0}\n"),
    ] {
        let input = canonical.replace('\n', line_end);
        measure(criterion, "read", BenchmarkId::new("solve", form), input.len(), || {
            Solver::new().solve_slice(black_box(input.as_bytes()), sink()).unwrap();
        });
    }
    measure(criterion, "read", BenchmarkId::new("fields", "canonical"), canonical.len(), || {
        black_box(Fields::new(canonical.as_bytes(), Format::Uva).count());
    });
}

fn generate(criterion: &mut Criterion) {
    for format in FORMATS {
        for Workload { shape, generator } in workloads(format) {
            let (group, bytes) = (format!("gen {format}"), text(&generator).len());
            measure(criterion, &group, BenchmarkId::new("input", shape), bytes, || {
                generator.write(sink()).unwrap();
            });
            measure(criterion, &group, BenchmarkId::new("input and answer", shape), bytes, || {
                generator.write_with_answer(sink(), sink()).unwrap();
            });
        }
    }
}

fn check(criterion: &mut Criterion) {
    for format in FORMATS {
        let (mut input, mut answer) = (Vec::new(), Vec::new());
        Generator::new(format).size(BYTES).write_with_answer(&mut input, &mut answer).unwrap();
        for (form, line_end) in [("exact", "\n"), ("crlf", "\r\n")] {
            let output = str::from_utf8(&answer).unwrap().replace('\n', line_end);
            measure(
                criterion,
                &format!("check {format}"),
                BenchmarkId::from_parameter(form),
                input.len(),
                || {
                    let verdict = Solver::new().check(
                        Input::slice(&input),
                        Input::slice(output.as_bytes()),
                        Compare::Trailing,
                    );
                    assert!(verdict.unwrap().is_accepted());
                },
            );
        }
    }
}

/// Twice [`BYTES`] is past the size that is rated exactly by default.
fn audit(criterion: &mut Criterion) {
    for format in [Format::Uva, Format::Noip] {
        let folder = tempfile::tempdir().unwrap();
        let [input, answer] =
            ["1.in", "1.ans"].map(|name| File::create(folder.path().join(name)).unwrap());
        let bytes =
            Generator::new(format).size(2 * BYTES).write_with_answer(input, answer).unwrap().bytes;
        let usual = Auditor::new;
        for (rating, auditor) in [
            ("faults only", usual().faults_only()),
            ("sample", usual()),
            ("exhaustive", usual().exhaustive()),
        ] {
            measure(
                criterion,
                &format!("audit {format}"),
                BenchmarkId::from_parameter(rating),
                bytes as usize,
                || {
                    assert!(auditor.audit_path(folder.path()).unwrap().is_sound());
                },
            );
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = solve, other_formats, read, generate, check, audit
}
criterion_main!(benches);
