//! Every route gives the same answers, so only these tests notice when a fast one goes unused.

use std::sync::mpsc;

use crate::jobs::generate::Generator;
use crate::model::format::Format;
use crate::read::{Input, ReadOptions, Reader, Route, Tuning};
use crate::simd::SimdLevel;

/// The route of each chunk of `input`.
fn routes(input: &str, format: Format, simd: SimdLevel) -> Vec<Route> {
    let (log, routes) = mpsc::channel();
    let options = ReadOptions {
        format: Some(format),
        simd: Some(simd),
        tuning: Tuning { chunk: 4096, ..Tuning::default() },
        route_log: Some(log),
        ..ReadOptions::default()
    };
    Reader::open(Input::slice(input.as_bytes()), &options).unwrap().skim().unwrap();
    routes.try_iter().collect()
}

fn inputs(format: Format) -> [String; 4] {
    let base = Generator::new(format).size(100_000);
    let shapes =
        [(1..=100, 1..=100), (1..=8, 1..=8), (30_000..=30_000, 1..=2), (50..=50, 900..=900)];
    shapes.map(|(rows, cols)| {
        let mut text = Vec::new();
        base.clone().rows(rows).cols(cols).write(&mut text).unwrap();
        String::from_utf8(text).unwrap()
    })
}

#[test]
fn canonical_and_commonly_saved_input_never_needs_the_grammar() {
    let forms = [
        ("\n", Route::Scan),
        ("\r\n", Route::Normalise),
        ("\r", Route::Normalise),
        (" \n\n", Route::Normalise),
    ];
    for format in Format::DETECTED {
        for input in inputs(format) {
            for simd in SimdLevel::available() {
                for (line_end, route) in forms {
                    let routes = routes(&input.replace('\n', line_end), format, simd);
                    // Where a header looks like a row, a chunk may be normalised for nothing.
                    let as_expected = routes.iter().filter(|&&taken| taken == route).count();
                    assert!(
                        as_expected * 10 > routes.len() * 8 && !routes.contains(&Route::Grammar),
                        "{format} {line_end:?} {}: {routes:?}",
                        simd.name
                    );
                }
            }
        }
    }
}

#[test]
fn an_odd_line_slows_only_its_own_chunk() {
    let [input, ..] = inputs(Format::Uva);
    let line_end = input[50_000..].find('\n').unwrap() + 50_000;
    let odd = format!("{}\n```{}", &input[..line_end], &input[line_end..]);
    let routes = routes(&odd, Format::Uva, SimdLevel::available()[0]);
    assert_eq!(routes.iter().filter(|&&route| route != Route::Scan).count(), 1);
}
