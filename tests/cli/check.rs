//! `check`: which outputs it accepts, and how it describes the others.

use crate::support::{FORMATS, Folder, Ran, UVA, UVA_ANSWER, utf16};

/// From the strictest to the most lenient. Each accepts all that those before it do.
const COMPARISONS: [&str; 3] = ["exact", "trailing", "lines"];

/// Judges `output` as the answer to `input`.
fn check(input: &str, output: impl AsRef<[u8]>, compare: &str) -> Ran {
    let folder = Folder::new();
    folder.write("x.in", input);
    folder.pipe(&format!("check x.in --compare {compare}"), output)
}

/// [`UVA_ANSWER`] with every `from` replaced by `to`.
fn answer_with(from: &str, to: &str) -> String {
    assert!(UVA_ANSWER.contains(from), "{from:?}");
    UVA_ANSWER.replace(from, to)
}

/// Checks that `output` is a presentation error with `message` under the comparisons that are
/// stricter than `forgiven_by`, and is accepted under the rest.
#[track_caller]
fn assert_forgiven_by(forgiven_by: &str, output: impl AsRef<[u8]>, message: &str) {
    let first_lenient = COMPARISONS.iter().position(|&compare| compare == forgiven_by).unwrap();
    let (stricter, lenient) = COMPARISONS.split_at(first_lenient);
    for compare in stricter {
        let ran = check(UVA, &output, compare).exits(1).shows(message);
        assert!(ran.out.starts_with("presentation error: "), "{}", ran.out);
    }
    for compare in lenient {
        check(UVA, &output, compare).ok().prints("accepted\n");
    }
}

/// Checks that `output` is a wrong answer to `input`, and that `message` says why.
#[track_caller]
fn assert_wrong_answer(input: &str, output: &str, message: &str) {
    let ran = check(input, output, "exact").exits(1);
    assert_eq!(ran.out.lines().next().unwrap(), format!("wrong answer: {message}"));
    assert!(!ran.out.contains('\x1b'), "{:?}", ran.out);
}

#[test]
fn every_comparison_accepts_the_right_answer() {
    for compare in COMPARISONS {
        check(UVA, UVA_ANSWER, compare).ok().prints("accepted\n");
    }
}

#[test]
fn trailing_forgives_the_encoding_and_whitespace_at_the_ends_of_lines() {
    let with_mark = format!("\u{feff}{UVA_ANSWER}");
    assert_forgiven_by("trailing", utf16(&with_mark), "UTF-16");
    assert_forgiven_by("trailing", with_mark, "byte-order mark");
    assert_forgiven_by("trailing", answer_with("\n", "\r\n"), "carriage return");
    assert_forgiven_by("trailing", answer_with("\n", "\r\r\n"), "carriage return");
    assert_forgiven_by("trailing", answer_with("\n", " \t\n"), "ends with spaces");
    assert_forgiven_by(
        "trailing",
        answer_with("0\n", "0"),
        "field 2, row 1: the last line has no line feed",
    );
    assert_forgiven_by(
        "trailing",
        answer_with("0\n", "0\n\n \n"),
        "blank line after the last field",
    );
}

#[test]
fn lines_forgives_blank_lines_and_leading_spaces() {
    assert_forgiven_by(
        "lines",
        answer_with("\n\n", "\n"),
        "field 2: the blank line before it is missing",
    );
    assert_forgiven_by(
        "lines",
        answer_with("Field #1", "\nField #1"),
        "field 1: there is an extra blank line",
    );
    assert_forgiven_by(
        "lines",
        answer_with("12*", "  12*"),
        "field 1, row 2: the line starts with spaces",
    );
}

#[test]
fn each_kind_of_wrong_row_has_its_message() {
    assert_wrong_answer(
        UVA,
        &answer_with("\n0\n", "\r\n2\n"),
        "field 2, row 1, column 1: expected 0, got 2",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("*21", "*\x1b1"),
        r"field 1, row 1, column 2: expected 2, got \x1b",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("*21", "*2"),
        "field 1, row 1: the row is too short: expected 3 cells, got 2",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("*21", "*210"),
        "field 1, row 1: the row is too long: expected 3 cells, got 4",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("*21", &"0".repeat(3 << 20)),
        "field 1, row 1: the line is far too long",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("12*\n", ""),
        "field 1: rows are missing: expected 2 rows, got 1",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("12*\n", "12*\n0\n"),
        "field 1: there is an extra row: expected 2 rows, got more",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("\n0\n", "\n0\n0\n"),
        "field 2: there is an extra row: expected 1 row, got more",
    );
}

#[test]
fn each_kind_of_wrong_field_or_label_has_its_message() {
    assert_wrong_answer(
        UVA,
        &answer_with("\nField #2:\n0\n", ""),
        "field 2: the field is missing: the output ends before it",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("\n0\n", "\n0\n\nField #3:\n"),
        "there is an extra field: the input has only 2 fields",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("#2", "#1"),
        "field 2: the label is wrong: expected `Field #2:`, got `Field #1:`",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("Field #2:\n", ""),
        "field 2: the label `Field #2:` is missing",
    );
    assert_wrong_answer(
        UVA,
        &answer_with("\n0\n", "\n0\nDone\n"),
        "there is extra text after the last field",
    );
    assert_wrong_answer(UVA, "", "field 1: the field is missing: the output is empty");
}

#[test]
fn wrong_answers_to_formats_without_labels_have_their_messages() {
    let noip = "1 2\n*?\n2 1\n?\n?\n";
    assert_wrong_answer(noip, "*1\n0\n1\n", "field 2, row 2, column 1: expected 0, got 1");
    assert_wrong_answer(noip, "*1\n", "field 2: the field is missing: the output ends before it");

    let detector = "1 3\n5 1 1\n";
    assert_wrong_answer(
        detector,
        "2 0\n",
        "field 1: expected 1 detected and 1 undetected, got 2 and 0",
    );
    assert_wrong_answer(detector, "1\n1\n", "field 1: expected the two counts `1 1`, got `1`");
    assert_wrong_answer(
        detector,
        "1 1\n1 1\n",
        "there is an extra field: the input has only 1 field",
    );
}

#[test]
fn the_cells_around_a_wrong_one_are_drawn() {
    let input = "3 3\n*..\n...\n..*\n0 0\n";
    let output = "Field #1:\n*10\n1 1\n01*\n";

    check(input, output, "exact").exits(1).prints(
        "\
wrong answer: field 1, row 2, column 2: expected 2, got a space
at line 3 of the output

  row  input      expected   actual
    1  *..        *10        *10
    2  ...        121        1·1
        ^          ^          ^
    3  ..*        01*        01*
",
    );
}

#[test]
fn a_wrong_cell_is_found_deep_in_a_large_field_with_either_line_end() {
    const COLS: usize = 100_000;
    const WRONG_COLUMN: usize = 70_000;
    struct Case {
        wrong_row: usize,
        line_end: &'static str,
    }
    let cases = [
        Case { wrong_row: 13, line_end: "\n" },
        Case { wrong_row: 14, line_end: "\n" },
        Case { wrong_row: 15, line_end: "\r\n" },
        Case { wrong_row: 40, line_end: "\r\n" },
    ];
    let folder = Folder::new();
    let generate = format!("gen -f noip --fields 1 --rows 40 --cols {COLS} -o x.in --answer x.ans");
    folder.run(&generate).ok();

    for Case { wrong_row, line_end } in cases {
        let mut output = folder.read("x.ans");
        let row_start = (wrong_row - 1) * (COLS + 1);
        output[row_start + WRONG_COLUMN - 1] = b'9';
        let output = String::from_utf8(output).unwrap().replace('\n', line_end);

        let row_above_in_picture = format!("\n   {}  ", wrong_row - 1);
        folder
            .pipe("check x.in", output)
            .exits(1)
            .shows(&format!("field 1, row {wrong_row}, column {WRONG_COLUMN}: "))
            .shows(&format!("at line {wrong_row} of"))
            .shows(&row_above_in_picture)
            .shows("(from column 69992)");
    }
}

#[test]
fn long_outputs_are_accepted_line_by_line_too() {
    let folder = Folder::new();
    let sizes = "--size 3MB --rows 1..1500 --cols 1..1500";
    for format in FORMATS {
        folder.run(&format!("gen -f {format} {sizes} -o x.in --answer x.ans")).ok();
        let output = folder.text("x.ans").replace('\n', " \r\n");

        folder.pipe("check x.in - --compare trailing", output).ok().prints("accepted\n");
    }
}

#[test]
fn a_malformed_input_is_exit_2_even_after_a_wrong_cell() {
    let input = "1 1\n.\n".repeat(200_000) + "1 1\nx\n";

    check(&input, "wrong\n", "exact").exits(2).prints("").says("x.in:400002:1: field 200001");
}

#[test]
fn the_input_and_the_output_cannot_share_standard_input() {
    Folder::new().pipe("check -", UVA).exits(2).says("cannot both be standard input");
}

#[test]
fn all_counts_every_wrong_field_where_a_space_is_a_hint() {
    let folder = Folder::new();
    folder.write("f.toml", "[input]\nfields = 'eof'\n[output]\nzero = ' '\nblank = 'after'\n");
    folder.write("in", "1 2\n*.\n2 3\n...\n..*\n1 1\n*\n1 2\n.*\n");
    folder.run("solve in -f f.toml").ok().prints("*1\n\n 11\n 1*\n\n*\n\n1*\n\n");
    // Without its spaces, the second row of field 2 is as wide as field 1.
    let output = "  \n\n   \n 2*\n\n \n\n2*\n\n";

    let verdict = folder.pipe("check in -f f.toml --all --json", output).exits(1).json();

    assert_eq!(verdict["wrong_fields"], 4);
    assert_eq!(verdict.get("stopped_at_line"), Some(&serde_json::Value::Null));
}
