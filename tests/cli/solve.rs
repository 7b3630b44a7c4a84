//! `solve` and `tidy`: answers, messages and flags.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{FORMATS, Folder, Ran, UVA, UVA_ANSWER, project};

/// The inputs in `tests/cases/{kind}`. Each `X.in` has its output in `X.ans`. One that is rejected
/// also has `X.err`, whose lines its message must contain.
fn stored_cases(kind: &str) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for entry in fs::read_dir(project("tests/cases").join(kind)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(path);
        }
    }
    assert!(!inputs.is_empty(), "{kind}");
    inputs
}

/// Solves a stored case from a file and from a pipe, checks both outputs, and returns both runs.
fn solve_stored_case(case: &Path) -> [Ran; 2] {
    let input = fs::read(case).unwrap();
    let answer = fs::read(case.with_extension("ans")).unwrap();
    let folder = Folder::new();
    folder.write("x.in", &input);

    let from_file = folder.run("solve x.in");
    let from_pipe = folder.pipe("solve --engine naive --threads 1", &input);

    let runs = [from_file, from_pipe];
    for ran in &runs {
        assert_eq!(ran.bytes, answer, "{case:?}: {}", ran.err);
        assert!(!ran.err.contains('\x1b'), "{case:?}");
    }
    runs
}

#[test]
fn accepted_forms_get_the_canonical_answer() {
    for case in stored_cases("accept") {
        for ran in solve_stored_case(&case) {
            ran.ok();
        }
    }
}

#[test]
fn tidy_makes_every_accepted_form_valid_and_keeps_its_answer() {
    for case in stored_cases("accept") {
        // A valid input has at least one field.
        if case.ends_with("uva-no-fields.in") {
            continue;
        }
        let answer = fs::read_to_string(case.with_extension("ans")).unwrap();
        let folder = Folder::new();

        folder.pipe("tidy -o x.in", fs::read(&case).unwrap()).ok();

        folder.run("validate x.in").ok();
        folder.run("solve x.in").ok().prints(&answer);
    }
}

#[test]
fn odd_input_draws_one_warning_which_quiet_hides_and_strict_refuses() {
    for case in stored_cases("warn") {
        for ran in solve_stored_case(&case) {
            let ran = ran.exits(0).says("warning: ");
            assert_eq!(ran.err.lines().count(), 1, "{case:?}");
        }

        let input = fs::read(&case).unwrap();
        let folder = Folder::new();
        folder.pipe("solve --quiet", &input).ok();
        folder.pipe("solve --strict", &input).exits(1).says("error: <stdin>");
        folder.pipe("tidy --strict", &input).exits(1).says("error: <stdin>");
    }
}

#[test]
fn malformed_input_is_explained() {
    for case in stored_cases("reject") {
        let expected_parts = fs::read_to_string(case.with_extension("err")).unwrap();
        assert!(!expected_parts.trim().is_empty(), "{case:?} expects no words");

        for ran in solve_stored_case(&case) {
            let message = ran.exits(1).says("error: ").err;
            for part in expected_parts.lines() {
                assert!(message.contains(part), "{case:?}: no {part:?} in:\n{message}");
            }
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
    struct Case {
        input: &'static [u8],
        cause: &'static str,
    }
    let cases = [
        Case { input: b"\xfd7zXZ\0\0", cause: "this is an xz file" },
        Case { input: b"BZh91AY&SY", cause: "this is a bzip2 file" },
        Case { input: b"PK\x03\x04", cause: "this is a zip archive" },
        Case { input: b"1\0 \x001\0\n\0.\0\n\0", cause: "UTF-16 without" },
        Case { input: b"2\n1 1\n.\n1 1\n*\n", cause: "number of cases" },
        Case { input: b"*10\n221\n", cause: "an answer" },
        Case { input: b"1 1\n.\nField #1:\n0\n", cause: "pasted below" },
        Case { input: b"1 1\n.\n1 2\n*?\n", cause: "--format noip" },
        Case { input: b"1 1\n.\n1 2\n1 5\n", cause: "header on line 4" },
    ];
    for Case { input, cause } in cases {
        Folder::new().pipe("solve", input).exits(1).says(cause);
    }
}

#[test]
fn help_is_not_guessed() {
    let folder = Folder::new();
    folder.pipe("solve", "1 x\n").exits(1).says("expected a header").does_not_say("help:");
    folder.pipe("solve", "Input: 1 1\n.\n").exits(1).says("a line of its own");
}

#[test]
fn a_long_line_gets_a_short_excerpt() {
    let half_row = ".".repeat(500_000);
    let input = format!("1 1000001\n{half_row}x{half_row}\n");

    let ran = Folder::new().pipe("solve", input).exits(1).says(":2:500001: ").says("..x..");

    assert!(ran.err.lines().all(|line| line.len() < 100), "{}", ran.err);
}

#[test]
fn the_samples_get_their_answers_under_every_name_of_their_format() {
    struct Case {
        sample: &'static str,
        format_names: &'static [&'static str],
    }
    let cases = [
        Case { sample: "uva", format_names: &["auto", "uva", "e605", "10189"] },
        Case { sample: "noip", format_names: &["auto", "NOIP", "p2670"] },
        Case { sample: "detector", format_names: &["auto", "detector", "f149"] },
    ];
    for Case { sample, format_names } in cases {
        let input = fs::read_to_string(project(&format!("data/samples/{sample}.in"))).unwrap();
        let answer = fs::read_to_string(project(&format!("data/samples/{sample}.ans"))).unwrap();

        for name in format_names {
            Folder::new().pipe(&format!("solve - --format {name}"), &input).ok().prints(&answer);
        }
    }
}

#[test]
fn a_late_error_leaves_the_same_output_on_any_thread_count() {
    let folder = Folder::new();
    for format in FORMATS {
        let generate = format!("gen -f {format} --fields 2000 --answer good.ans");
        let generated = folder.run(&generate).ok().out;
        let terminator = if format == "uva" { "0 0\n" } else { "" };
        let good_fields = generated.strip_suffix(terminator).unwrap();
        // A second fault, further on, must not be the one that is reported.
        let input = format!("{good_fields}1 1\nx\n{good_fields}y");
        folder.write("x.in", input.replace('\n', "\r\n"));

        let bad_line = good_fields.lines().count() + 2;
        for threads in [1, 2, 16] {
            folder
                .run(&format!("solve x.in -j{threads}"))
                .exits(1)
                .says(&format!("x.in:{bad_line}:1: field 2001: "))
                .prints(&folder.text("good.ans"));
        }
    }
}

#[test]
fn rows_of_ten_million_cells_are_answered() {
    let folder = Folder::new();
    for format in ["uva", "detector"] {
        let size = "--fields 1 --rows 3 --cols 10000000";
        folder.run(&format!("gen -f {format} {size} -o x.in --answer x.ans")).ok();

        let naive_answer = folder.run("solve x.in --engine naive").ok().bytes;
        let packed_answer = folder.run("solve x.in").ok().bytes;

        // `assert_eq!` would print megabytes.
        assert!(packed_answer == naive_answer, "{format}");
        assert!(folder.read("x.ans") == naive_answer, "{format}");
    }
}

#[test]
fn a_file_is_searched_for_its_format_as_far_as_needed_but_a_stream_is_not() {
    // The only safe cell, which shows the format, comes after 17 MB of mines.
    let row_of_mines = "*".repeat(100_000) + "\n";
    let input = format!("170 100000\n{}1 1\n?\n", row_of_mines.repeat(170));
    let folder = Folder::new();
    folder.write("x.in", &input);

    let from_file = folder.run("solve x.in").ok();
    assert!(from_file.out.ends_with("**\n0\n"));

    folder.pipe("solve", &input).exits(2).says("--format").prints("");
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let line = " ".repeat((64 << 20) + 1);

    let ran = Folder::new().pipe("solve -f uva", line);

    ran.exits(1).says("<stdin>:1: found a line of more than 64 MiB");
}

#[test]
fn compressed_output_is_read_back_and_its_checksum_verified() {
    struct Case {
        name: &'static str,
        first_byte: u8,
    }
    let cases =
        [Case { name: "x.in.gz", first_byte: 0x1f }, Case { name: "x.in.zst", first_byte: 0x28 }];
    let folder = Folder::new();
    for Case { name, first_byte } in cases {
        folder.pipe(&format!("tidy -o {name}"), UVA).ok();

        let mut bytes = folder.read(name);
        assert_eq!(bytes[0], first_byte);
        folder.run(&format!("solve {name}")).ok().prints(UVA_ANSWER);

        *bytes.last_mut().unwrap() ^= 1;
        folder.pipe("solve", bytes).exits(1).says("stream is broken");
    }
}

/// A zstd frame that holds `0 0`, and asks for a window of 2 to the power of `window_log` bytes.
fn zstd_frame_with_window(window_log: u8) -> Vec<u8> {
    let magic_number_and_flags = b"\x28\xb5\x2f\xfd\0";
    let window_descriptor = (window_log - 10) << 3;
    let last_raw_block = b"\x21\0\x000 0\n";
    [&magic_number_and_flags[..], &[window_descriptor], last_raw_block].concat()
}

#[test]
fn a_zstd_window_past_the_limit_is_refused() {
    let folder = Folder::new();
    folder.pipe("solve", zstd_frame_with_window(27)).ok();
    folder
        .pipe("solve", zstd_frame_with_window(28))
        .exits(1)
        .says("the zstd stream's window is past the limit of 128 MiB");
}

#[test]
fn out_ext_goes_on_past_a_bad_file() {
    let folder = Folder::new();
    folder.write("a.in", "1 1\nx\n").write("b.in", UVA);
    folder.pipe("tidy -o c.in.gz", UVA).ok();
    folder.run("solve b.in c.in.gz").exits(2).says("--out-ext");

    folder.run("solve a.in b.in c.in.gz --out-ext ans").exits(1).says("a.in:2:1");

    assert_eq!(folder.list("."), ["a.in", "b.ans", "b.in", "c.ans", "c.in.gz"]);
    assert_eq!(folder.text("c.ans"), UVA_ANSWER);
}

#[test]
fn out_ext_replaces_an_answer_only_by_force_and_never_an_input() {
    let folder = Folder::new();
    folder.write("a.in", "1 1\nx\n");
    folder.write("b.in", UVA).write("b.ans", "old");

    folder.run("solve a.in b.in --out-ext ans").exits(2).says("--force");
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
    struct Case {
        /// The word `F` stands for the format.
        args: &'static str,
        code_with_wrong_format: i32,
    }
    let cases = [
        Case { args: "tidy 1.in --format F", code_with_wrong_format: 1 },
        Case { args: "validate 1.in --format F", code_with_wrong_format: 1 },
        Case { args: "check 1.in 1.ans --format F", code_with_wrong_format: 2 },
        Case { args: "bench 1.in --runs 1 --format F", code_with_wrong_format: 1 },
        Case { args: "audit . --format F", code_with_wrong_format: 1 },
        // Only Unix has `cat`.
        #[cfg(unix)]
        Case { args: "judge . --format F -- cat 1.ans", code_with_wrong_format: 2 },
    ];
    let folder = Folder::new();
    folder.write("1.in", UVA).write("1.ans", UVA_ANSWER);

    for Case { args, code_with_wrong_format } in cases {
        folder.run(&args.replace('F', "uva")).ok();

        let ran = folder.run(&args.replace('F', "noip")).exits(code_with_wrong_format);
        let printed = ran.out + &ran.err;
        assert!(printed.contains("1.in:2:2: field 1: found `.`"), "{args}: {printed}");
    }
}

#[test]
fn stats_go_to_standard_error() {
    let ran = Folder::new().pipe("solve --stats --threads 1", UVA);

    ran.exits(0)
        .prints(UVA_ANSWER)
        .says("format:  uva")
        .says("fields:  2")
        .says("cells:   7")
        .says("bytes:   22")
        .says("time:")
        .says("rate:")
        .says("threads: 1")
        .says("SIMD:");
}

#[test]
fn usage_and_missing_files_are_exit_2() {
    struct Case {
        args: &'static str,
        message: &'static str,
    }
    let cases = [
        Case { args: "", message: "Usage: fieldsweep" },
        Case { args: "solve --format nope", message: "no format is called \"nope\"" },
        Case { args: "solve missing.in", message: "missing.in: cannot open" },
        Case { args: "solve .", message: "found no test" },
        Case { args: "solve -o no/such/folder", message: "no/such/folder: cannot write" },
        Case { args: "solve --force", message: "required arguments were not provided" },
    ];
    let folder = Folder::new();
    for Case { args, message } in cases {
        folder.pipe(args, UVA).exits(2).prints("").says(message);
    }
}

#[test]
fn a_control_character_in_a_file_name_is_escaped() {
    Folder::new().run("solve \x1b[31m.in").exits(2).says(r"\x1b[31m.in");
}

#[test]
fn an_unknown_simd_level_is_exit_2() {
    let folder = Folder::new();
    let mut solve = folder.command(["solve"]);
    solve.env("FIELDSWEEP_SIMD", "mmx");

    Ran::of(solve, UVA.as_bytes()).exits(2).says("FIELDSWEEP_SIMD");
}

#[test]
fn the_answer_can_go_to_the_null_device() {
    let folder = Folder::new();
    let device = if cfg!(windows) { "NUL" } else { "/dev/null" };

    folder.pipe(&format!("solve -o {device}"), UVA).ok().prints("");

    assert!(folder.list(".").is_empty());
}
