//! Tests of the route that each chunk takes through the reader. Every route gives the same answers,
//! so only these tests notice when a fast one goes unused.

use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver};

use crate::jobs::generate::Generator;
use crate::model::format::Format;
use crate::read::{Fields, Input, ReadOptions, Reader, Route, Tuning};
use crate::simd::SimdLevel;

/// Options for reading in small chunks, and the log that receives the route of each.
fn logging_options(format: Format, simd: SimdLevel) -> (ReadOptions, Receiver<Route>) {
    let (sender, log) = mpsc::channel();
    let options = ReadOptions {
        format: Some(format),
        simd: Some(simd),
        tuning: Tuning { chunk_len: 4096, ..Tuning::default() },
        route_log: Some(sender),
        ..ReadOptions::default()
    };
    (options, log)
}

/// The route of each chunk when a job reads `input`.
fn routes_of_job(input: &str, format: Format, simd: SimdLevel) -> Vec<Route> {
    let (options, log) = logging_options(format, simd);
    Reader::open(Input::slice(input.as_bytes()), &options).unwrap().check_all().unwrap();
    log.try_iter().collect()
}

/// The route of each chunk when [`Fields`] reads `input`.
fn routes_of_fields(input: &str, format: Format) -> Vec<Route> {
    let (options, log) = logging_options(format, SimdLevel::available()[0]);
    for field in Fields::with_options(input.as_bytes(), options) {
        field.unwrap();
    }
    log.try_iter().collect()
}

fn count_of(route: Route, routes: &[Route]) -> usize {
    routes.iter().filter(|&&taken| taken == route).count()
}

/// About 100 kB of canonical input.
fn generate(format: Format, rows: RangeInclusive<u64>, cols: RangeInclusive<u64>) -> String {
    let mut text = Vec::new();
    Generator::new(format).size(100_000).rows(rows).cols(cols).write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Inputs of judge-sized, tiny, tall and wide fields.
fn inputs_of_each_shape(format: Format) -> [String; 4] {
    [
        generate(format, 1..=100, 1..=100),
        generate(format, 1..=8, 1..=8),
        generate(format, 30_000..=30_000, 1..=2),
        generate(format, 50..=50, 900..=900),
    ]
}

#[test]
fn canonical_and_commonly_saved_input_never_needs_the_grammar() {
    let routes_by_line_end = [
        ("\n", Route::Scan),
        ("\r\n", Route::Normalise),
        ("\r", Route::Normalise),
        (" \n\n", Route::Normalise),
    ];
    for format in Format::DETECTED {
        for input in inputs_of_each_shape(format) {
            for simd in SimdLevel::available() {
                for (line_end, expected) in routes_by_line_end {
                    let routes = routes_of_job(&input.replace('\n', line_end), format, simd);
                    let case = format!("{format} {line_end:?} {}: {routes:?}", simd.name);
                    assert!(!routes.contains(&Route::Grammar), "{case}");
                    // Where a header looks like a row, a chunk may be normalised for nothing, so
                    // only four in five must take the expected route.
                    assert!(count_of(expected, &routes) * 5 > routes.len() * 4, "{case}");
                }
            }
        }
    }
}

#[test]
fn bare_grids_one_line_fields_and_spaces_never_need_the_grammar() {
    let with_spaces = Format::from_toml("x", "[input]\nfields = 'eof'\nsafe = ' '").unwrap();
    let mut inputs = Vec::new();
    for format in ["grid".parse().unwrap(), "codeeval-79".parse().unwrap(), with_spaces] {
        inputs.push((format, generate(format, 1..=8, 1..=8)));
        inputs.push((format, generate(format, 1..=30, 1..=30)));
    }
    inputs.push(("exercism".parse().unwrap(), "*  * \n".repeat(20_000)));

    for (format, input) in inputs {
        for simd in SimdLevel::available() {
            for (line_end, expected) in [("\n", Route::Scan), ("\r\n", Route::Normalise)] {
                let routes = routes_of_job(&input.replace('\n', line_end), format, simd);
                let case = format!("{format} {line_end:?} {}: {routes:?}", simd.name);
                assert!(routes.len() >= input.len() / 4096, "{case}");
                assert_eq!(count_of(expected, &routes), routes.len(), "{case}");
            }
        }
    }
}

#[test]
fn borrowed_fields_scan_canonical_input() {
    for format in Format::DETECTED.into_iter().chain(["grid".parse().unwrap()]) {
        for input in inputs_of_each_shape(format) {
            let routes = routes_of_fields(&input, format);
            assert!(!routes.contains(&Route::Grammar), "{format}: {routes:?}");
            assert!(routes.len() >= input.len() / 4096, "{format}: {routes:?}");
        }
    }
}

#[test]
fn an_odd_line_slows_only_its_own_chunk() {
    let mut input = generate(Format::Uva, 1..=100, 1..=100);
    let middle = 50_000;
    let line_end = middle + input[middle..].find('\n').unwrap();
    input.insert_str(line_end, "\n```");

    let job_routes = routes_of_job(&input, Format::Uva, SimdLevel::available()[0]);
    let fields_routes = routes_of_fields(&input, Format::Uva);
    for routes in [job_routes, fields_routes] {
        assert_eq!(count_of(Route::Scan, &routes), routes.len() - 1, "{routes:?}");
    }
}
