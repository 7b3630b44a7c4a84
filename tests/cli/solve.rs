//! `solve` and `tidy`: answers, messages and flags.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{FORMATS, Folder, Ran, UVA, UVA_ANSWER, project};

/// Each `X.in` has its output in `X.ans`, and in `X.err` any words that its message must hold.
fn cases(kind: &str) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(project("tests/cases").join(kind)).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(!cases.is_empty());
    cases
}

/// Runs a case from a file and from a pipe, and checks its output.
fn run_case(case: &Path) -> [Ran; 2] {
    let (folder, input) = (Folder::new(), fs::read(case).unwrap());
    let runs = [
        folder.write("x.in", &input).run("solve x.in"),
        folder.pipe("solve --engine naive --threads 1", &input),
    ];
    for ran in &runs {
        assert_eq!(
            ran.bytes,
            fs::read(case.with_extension("ans")).unwrap(),
            "{case:?}: {}",
            ran.err
        );
        assert!(!ran.err.contains('\x1b'), "{case:?}");
    }
    runs
}

#[test]
fn accepted_forms_get_the_canonical_answer() {
    for case in cases("accept") {
        let _ = run_case(&case).map(Ran::ok);
    }
}

#[test]
fn tidy_makes_every_accepted_form_valid_and_keeps_its_answer() {
    for case in cases("accept").into_iter().filter(|case| !case.ends_with("uva-no-fields.in")) {
        let folder = Folder::new();
        folder.pipe("tidy -o x.in", fs::read(&case).unwrap()).ok();
        folder.run("validate x.in").ok();
        folder.run("solve x.in").prints(&fs::read_to_string(case.with_extension("ans")).unwrap());
    }
}

#[test]
fn odd_input_draws_one_warning_which_quiet_hides_and_strict_refuses() {
    for case in cases("warn") {
        for ran in run_case(&case) {
            assert_eq!(ran.exits(0).says("warning: ").err.lines().count(), 1, "{case:?}");
        }
        let input = fs::read(&case).unwrap();
        Folder::new().pipe("solve --quiet", &input).ok();
        Folder::new().pipe("solve --strict", &input).exits(1).says("error: <stdin>");
        Folder::new().pipe("tidy --strict", &input).exits(1).says("error: <stdin>");
    }
}

#[test]
fn malformed_input_is_explained() {
    for case in cases("reject") {
        let words = fs::read_to_string(case.with_extension("err")).unwrap();
        assert!(!words.trim().is_empty(), "{case:?} expects no words");
        for ran in run_case(&case) {
            words.lines().fold(ran.exits(1).says("error: "), Ran::says);
        }
    }
}

#[test]
fn an_error_has_a_place_an_excerpt_a_caret_and_help() {
    let ran = Folder::new().pipe("solve", "\u{feff}2 3\r\r\n\r\r\n＊\t.\r\r\n").exits(1);
    let expected = "\
error: <stdin>:3:4: field 1: found 2 cells in row 1, expected 3
 3 | ＊\\t.
   |      ^
help: rows and columns may be swapped: a header is ROWS COLS, so try `3 2`
";
    assert_eq!(ran.err, expected);
}

#[test]
fn help_names_the_likely_cause() {
    let cases: [(&[u8], &str); 9] = [
        (b"\xfd7zXZ\0\0", "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"PK\x03\x04", "zip"),
        (b"1\0 \x001\0\n\0.\0\n\0", "UTF-16 without"),
        (b"2\n1 1\n.\n1 1\n*\n", "number of cases"),
        (b"*10\n221\n", "an answer"),
        (b"1 1\n.\nField #1:\n0\n", "pasted below"),
        (b"1 1\n.\n1 2\n*?\n", "--format noip"),
        (b"1 1\n.\n1 2\n1 5\n", "header on line 4"),
    ];
    for (input, cause) in cases {
        Folder::new().pipe("solve", input).exits(1).says(cause);
    }
}

#[test]
fn help_is_not_guessed() {
    assert!(!Folder::new().pipe("solve", "1 x\n").exits(1).err.contains("help:"));
    Folder::new().pipe("solve", "Input: 1 1\n.\n").exits(1).says("a line of its own");
}

#[test]
fn a_long_line_gets_a_short_excerpt() {
    let row = ".".repeat(500_000);
    let ran = Folder::new()
        .pipe("solve", format!("1 1000001\n{row}x{row}\n"))
        .exits(1)
        .says(":2:500001: ");
    assert!(ran.err.lines().all(|line| line.len() < 100), "{}", ran.err);
}

#[test]
fn the_samples_get_their_answers_under_every_name_of_their_format() {
    let names = [
        ("uva", "auto uva e605 10189"),
        ("noip", "auto NOIP p2670"),
        ("detector", "auto detector f149"),
    ];
    for (format, names) in names {
        let read = |extension| {
            fs::read_to_string(project(&format!("data/samples/{format}.{extension}"))).unwrap()
        };
        for name in names.split(' ') {
            Folder::new()
                .pipe(&format!("solve - --format {name}"), read("in"))
                .ok()
                .prints(&read("ans"));
        }
    }
}

#[test]
fn a_late_error_leaves_the_same_output_on_any_thread_count() {
    let folder = Folder::new();
    for format in FORMATS {
        let good = folder.run(&format!("gen -f {format} --fields 2000 --answer good.ans")).out;
        let good =
            good.strip_suffix("\n0 0\n").filter(|_| format == "uva").unwrap_or(good.trim_end());
        let place = format!("x.in:{}:1: field 2001: ", good.lines().count() + 2);
        folder.write("x.in", format!("{good}\n1 1\nx\n{good}\ny").replace('\n', "\r\n"));
        for threads in [1, 2, 16] {
            folder
                .run(&format!("solve x.in -j{threads}"))
                .exits(1)
                .says(&place)
                .prints(&folder.text("good.ans"));
        }
    }
}

#[test]
fn rows_of_ten_million_cells_are_answered() {
    let folder = Folder::new();
    for format in ["uva", "detector"] {
        folder
            .run(&format!(
                "gen -f {format} --fields 1 --rows 3 --cols 10000000 -o x.in --answer x.ans"
            ))
            .ok();
        let naive = folder.run("solve x.in --engine naive").ok().bytes;
        assert!(folder.run("solve x.in").ok().bytes == naive && folder.read("x.ans") == naive);
    }
}

#[test]
fn a_file_is_searched_for_its_format_as_far_as_needed_but_a_stream_is_not() {
    let input = format!("170 100000\n{}1 1\n?\n", format!("{}\n", "*".repeat(100_000)).repeat(170));
    let folder = Folder::new();
    assert!(folder.write("x.in", &input).run("solve x.in").ok().out.ends_with("**\n0\n"));
    folder.pipe("solve", &input).exits(2).says("--format").prints("");
}

#[test]
fn a_line_past_the_limit_is_refused() {
    Folder::new()
        .pipe("solve -f uva", " ".repeat((64 << 20) + 1))
        .exits(1)
        .says("<stdin>:1: found a line of more than 64 MiB");
}

#[test]
fn compressed_output_is_read_back_and_its_checksum_verified() {
    let folder = Folder::new();
    for (name, magic) in [("x.in.gz", 0x1f), ("x.in.zst", 0x28)] {
        folder.pipe(&format!("tidy -o {name}"), UVA).ok();
        folder.run(&format!("solve {name}")).ok().prints(UVA_ANSWER);
        let mut bytes = folder.read(name);
        assert_eq!(bytes[0], magic);
        *bytes.last_mut().unwrap() ^= 1;
        folder.pipe("solve", bytes).exits(1).says("stream is broken");
    }
}

#[test]
fn a_zstd_window_past_the_limit_is_refused() {
    let frame = |window_log: u8| {
        [b"\x28\xb5\x2f\xfd\0", &[(window_log - 10) << 3][..], b"\x21\0\x000 0\n"].concat()
    };
    Folder::new().pipe("solve", frame(27)).ok();
    Folder::new().pipe("solve", frame(28)).exits(1).says("zstd");
}

#[test]
fn out_ext_goes_on_past_a_bad_file_and_replaces_only_by_force() {
    let folder = Folder::new();
    folder.write("a.in", "1 1\nx\n").write("b.in", UVA).pipe("tidy -o c.in.gz", UVA).ok();
    folder.run("solve b.in c.in.gz").exits(2).says("--out-ext");
    folder.run("solve a.in b.in c.in.gz --out-ext ans").exits(1).says("a.in:2:1");
    assert_eq!(folder.list("."), ["a.in", "b.ans", "b.in", "c.ans", "c.in.gz"]);
    assert_eq!(folder.text("c.ans"), UVA_ANSWER);

    folder.write("b.ans", "old").run("solve a.in b.in --out-ext ans").exits(2).says("--force");
    assert_eq!(folder.text("b.ans"), "old");
    folder.run("solve b.in --out-ext .ans --force").ok();
    assert_eq!(folder.text("b.ans"), UVA_ANSWER);
    folder.run("solve b.in --out-ext in --force").exits(2).says("same file");
    folder.run("solve b.in b.ans --out-ext ans --force").exits(2).says("same file");
}

#[test]
fn out_ext_never_gives_two_inputs_one_output() {
    let folder = Folder::new();
    folder.write("a.in", UVA).write("a.txt", "1 1\n.\n0 0\n");
    folder.run("solve a.in a.txt --out-ext ans --force").exits(2).says("share this output");
    assert_eq!(folder.text("a.ans"), UVA_ANSWER);
}

#[test]
fn format_overrides_detection_in_every_command_that_reads() {
    let folder = Folder::new();
    folder.write("1.in", UVA).write("1.ans", UVA_ANSWER);
    let commands = [
        ("tidy 1.in", "", 1),
        ("validate 1.in", "", 1),
        ("check 1.in 1.ans", "", 2),
        ("bench 1.in", "", 1),
        ("audit .", "", 1),
        ("judge .", " -- cat 1.ans", 2),
    ];
    // Only Unix has `cat`.
    for (command, program, code) in
        commands.into_iter().filter(|test| cfg!(unix) || test.1.is_empty())
    {
        folder.run(&format!("{command} --format uva{program}")).ok();
        let ran = folder.run(&format!("{command} --format noip{program}")).exits(code);
        assert!((ran.out + &ran.err).contains("1.in:2:2: field 1: found `.`"), "{command}");
    }
}

#[test]
fn stats_go_to_standard_error() {
    let ran = Folder::new().pipe("solve --stats --threads 1", UVA).exits(0).prints(UVA_ANSWER);
    let parts = [
        "format:  uva",
        "fields:  2",
        "cells:   7",
        "bytes:   22",
        "time:",
        "rate:",
        "threads: 1",
        "SIMD:",
    ];
    parts.into_iter().fold(ran, Ran::says);
}

#[test]
fn usage_and_missing_files_are_trouble() {
    let folder = Folder::new();
    for args in [
        "",
        "solve --format nope",
        "solve missing.in",
        "solve .",
        "solve -o no/such/folder",
        "solve --force",
    ] {
        folder.pipe(args, UVA).exits(2).prints("");
    }
    folder.run("solve \x1b[31m.in").exits(2).says(r"\x1b[31m.in");
    let mut capped = folder.command(["solve"]);
    capped.env("FIELDSWEEP_SIMD", "mmx");
    Ran::of(capped, UVA.as_bytes()).exits(2).says("FIELDSWEEP_SIMD");
}

#[test]
fn the_answer_can_go_to_the_null_device() {
    let (folder, device) = (Folder::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    folder.pipe(&format!("solve -o {device}"), UVA).ok().prints("");
    assert!(folder.list(".").is_empty());
}
