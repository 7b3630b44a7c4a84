//! No input is dropped in silence, and a fault is called what it is.

use std::io::Write;

use crate::support::{Folder, Ran, UVA, UVA_ANSWER, utf16};

const FIELD_AFTER_TERMINATOR: &str = "found another field after `0 0`";

#[test]
fn a_field_after_the_terminator_is_a_fault_that_tidy_mends() {
    let folder = Folder::new();
    folder.write("ab", UVA.repeat(2)).write("ans", UVA_ANSWER);
    let fault = format!("ab:7:1: {FIELD_AFTER_TERMINATOR}");

    folder.run("solve ab").exits(1).prints(UVA_ANSWER).says(&fault).says("fieldsweep tidy");
    folder.run("stats ab").exits(1).says(&fault);
    folder.run("check ab ans").exits(2).says(&fault).says("fieldsweep tidy");

    folder.run("solve ab -o out").exits(1).says(&fault);
    assert!(!folder.path("out").exists());

    let joined = UVA.replace("0 0\n", "") + UVA;
    folder.run("tidy ab").exits(0).says("joined").prints(&joined);
}

#[test]
fn nothing_hides_a_field_after_the_terminator() {
    struct Case {
        /// What follows the six lines of [`UVA`].
        appended: Vec<u8>,
        error_line: u64,
    }
    let cases = [
        Case { appended: "Second file\n1 1\n.\n".into(), error_line: 8 },
        Case { appended: "\n\u{feff}1,1\r\n.\r\n".into(), error_line: 8 },
        Case { appended: "0 0\n1 1\n*\n".into(), error_line: 8 },
        Case { appended: "\x1a1 2\n*.\n".into(), error_line: 8 },
        Case { appended: ("A note.\n".repeat(100_000) + UVA).into(), error_line: 100_007 },
        Case { appended: utf16("\u{feff}1 1\n.\n"), error_line: 7 },
        Case { appended: utf16("1 1\n.\n"), error_line: 7 },
        Case { appended: zstd::encode_all(UVA.as_bytes(), 1).unwrap(), error_line: 7 },
    ];
    let folder = Folder::new();
    for Case { appended, error_line } in cases {
        let ran = folder.pipe("solve", [UVA.as_bytes(), &appended].concat());
        ran.exits(1).prints(UVA_ANSWER).says(&format!("error: <stdin>:{error_line}:"));
    }
}

#[test]
fn after_utf16_a_note_is_allowed_but_another_encoding_is_not() {
    let folder = Folder::new();
    let input = utf16(&format!("\u{feff}{UVA}"));

    let with_note = [input.clone(), utf16("以上是样例\n")].concat();
    folder.pipe("solve", with_note).exits(0).prints(UVA_ANSWER);

    let with_utf8_field = [&input, UVA.as_bytes()].concat();
    folder.pipe("solve", with_utf8_field).exits(1).says("another encoding");
}

#[test]
fn a_field_after_the_terminator_is_a_fault_in_formats_that_need_none() {
    let folder = Folder::new();
    let noip = "1 1\n?\n0 0\n1 1\n?\n";
    folder.pipe("solve", noip).exits(1).prints("0\n").says(FIELD_AFTER_TERMINATOR);
    folder.pipe("solve -f codeeval-79", "1,1;*\n0,0;\n1,2;*.\n").exits(1).says(":3:1");
}

#[test]
fn text_after_the_terminator_that_starts_no_field_draws_one_warning() {
    let folder = Folder::new();
    for note in ["That was the sample.\nIt has 2 fields.\n", "0 0\n", UVA_ANSWER] {
        let ran = folder.pipe("solve", format!("{UVA}{note}"));

        let ran = ran.exits(0).prints(UVA_ANSWER).says("warning: <stdin>:7:1");
        assert_eq!(ran.err.lines().count(), 1, "{}", ran.err);
    }
}

/// Runs the command on a pipe that gives `first`, falls silent for a while, and then gives `rest`.
fn pipe_with_pause(folder: &Folder, args: &str, first: &[u8], rest: &[u8]) -> Ran {
    folder.write("first", first).write("rest", rest);
    folder.shell(&format!("(cat first; sleep 0.3; cat rest) | fieldsweep {args}"))
}

#[test]
fn a_pipe_is_read_to_its_end() {
    let folder = Folder::new();
    folder.write("ans", UVA_ANSWER);
    let on_two_inputs = |args| pipe_with_pause(&folder, args, UVA.as_bytes(), UVA.as_bytes());

    on_two_inputs("solve").exits(1).prints(UVA_ANSWER).says("fieldsweep tidy");
    on_two_inputs("stats").exits(1).says(FIELD_AFTER_TERMINATOR);
    on_two_inputs("validate").exits(1).says(FIELD_AFTER_TERMINATOR);
    on_two_inputs("check - ans").exits(2).says(FIELD_AFTER_TERMINATOR);
    on_two_inputs("tidy").exits(0).says("joined");
}

#[test]
fn a_pipe_of_detector_fields_is_read_to_its_end_in_either_encoding() {
    let folder = Folder::new();
    let first = "1 2\n1 5\n0 0\n";
    let rest = "1 2\n1 5\n";

    let in_utf8 = pipe_with_pause(&folder, "solve", first.as_bytes(), rest.as_bytes());
    in_utf8.exits(1).says("after `0 0`");

    let first_with_mark = format!("\u{feff}{first}");
    let in_utf16 = pipe_with_pause(&folder, "solve", &utf16(&first_with_mark), &utf16(rest));
    in_utf16.exits(1).says("after `0 0`");
}

#[test]
fn zeros_and_ones_are_not_taken_for_detectors() {
    let folder = Folder::new();
    let grid = "2 3\n0 1 0\n0 0 1\n";

    for command in ["solve", "solve --fields 1", "stats", "validate", "tidy"] {
        folder
            .pipe(command, grid)
            .exits(2)
            .prints("")
            .says("--format detector")
            .says("--format beecrowd-2552")
            .says("--format lanqiao-549");
    }
    folder.pipe("solve -f detector", grid).ok().prints("0 2\n");
}

#[test]
fn a_5_in_a_header_is_no_detector_but_one_in_a_row_is_however_late_it_comes() {
    const FIELDS: usize = 30_000;
    let folder = Folder::new();
    let without_detectors = "1 5\n0 1 0 0 0\n".repeat(FIELDS);
    folder.pipe("solve", &without_detectors).exits(2).prints("").says("--format beecrowd-2552");

    let with_late_detector = format!("{without_detectors}1 2\n5 1\n");
    let answer = "0 1\n".repeat(FIELDS) + "1 0\n";
    folder.pipe("solve", with_late_detector).ok().prints(&answer);

    let with_late_fault = format!("{without_detectors}1 2\n0 x\n");
    folder.pipe("solve", with_late_fault).exits(1).prints("").says(":60002:3");
}

#[test]
fn a_format_without_a_header_line_has_no_titles() {
    struct Case {
        format: &'static str,
        input: &'static str,
        error_place: &'static str,
    }
    let cases = [
        Case { format: "grid", input: "*.o\n...\n...\n", error_place: ":1:3" },
        Case { format: "exercism", input: "* o\n   \n", error_place: ":1:3" },
        Case { format: "fixed.toml", input: "*.o\n...\n...\n", error_place: ":1:3" },
        Case { format: "codeeval-79", input: "l,3;*..\n1,1;*\n", error_place: ":1:1" },
    ];
    let folder = Folder::new();
    folder.write("fixed.toml", "[input]\nheader = ''\nsize = [2, 3]\n");

    for Case { format, input, error_place } in cases {
        folder.pipe(&format!("solve -f {format}"), input).exits(1).prints("").says(error_place);
    }
}

#[test]
fn an_empty_input_is_a_fault_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("good", UVA_ANSWER);

    for command in ["solve", "solve -f noip", "solve -f a867", "solve -f codeeval-79", "tidy"] {
        for input in ["", "\u{feff}\r\n \n"] {
            folder.pipe(&format!("{command} -o good"), input).exits(1).says("the input is empty");
            assert_eq!(folder.text("good"), UVA_ANSWER);
        }
    }
}

#[test]
fn an_empty_input_is_allowed_in_a_format_of_bare_grids() {
    let folder = Folder::new();
    folder.pipe("solve -f grid", "").exits(0).prints("");
    folder.pipe("solve -f exercism", "").exits(0).prints("");
}

#[test]
fn help_fits_the_fault_in_a_text() {
    let folder = Folder::new();
    folder.write("in", UVA);

    folder.pipe("solve", "1 1\n*\n2 2\n**\n").exits(1).says("was read as noip");
    folder
        .pipe("solve", "1 3\n*  \n0 0\n")
        .exits(1)
        .says("a space is not a cell")
        .does_not_say("swapped");
    folder.pipe("solve", "2 2 *. .. 0 0").exits(1).says("line ends");
    folder.pipe("check in", "Field #1:\n*\x001\n").exits(1).shows(r"got \x00");
}

#[test]
fn help_fits_a_file_of_the_wrong_kind_or_in_the_wrong_place() {
    let folder = Folder::new();
    folder.write("in", UVA).write("packed", b"\xfd7zXZ\0\0\x04");
    folder.shell("tar czf x.tar.gz in").ok();

    folder.run("check in packed").exits(2).says("an xz file");
    folder.shell("fieldsweep solve <x.tar.gz").exits(1).says("tar archive");
    folder.run("solve x.tar.gz").exits(2).says("--out-dir");
    folder.run("solve in -o missing/x").exits(2).says("No such file or directory");
}

#[test]
fn gzip_may_be_padded_with_zeros() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(UVA.as_bytes()).unwrap();
    let mut padded = encoder.finish().unwrap();
    padded.extend([0; 512]);

    Folder::new().pipe("solve", padded).ok().prints(UVA_ANSWER);
}

#[test]
fn bench_times_the_text_of_a_compressed_file() {
    let folder = Folder::new();
    folder.run("gen --size 200KB -o in.zst").ok();

    folder.run("bench in.zst --runs 1").exits(0).shows("201.3 kB");
}
