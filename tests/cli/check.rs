//! `check`

use crate::support::{FORMATS, Folder, Ran, UVA, UVA_ANSWER};

fn check(input: &str, output: impl AsRef<[u8]>, compare: &str) -> Ran {
    Folder::new().write("x.in", input).pipe(&format!("check x.in --compare {compare}"), output)
}

#[test]
fn each_comparison_forgives_what_it_says() {
    let utf16: Vec<u8> =
        format!("\u{feff}{UVA_ANSWER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let changed = |from, to| UVA_ANSWER.replace(from, to).into_bytes();
    let cases = [
        (UVA_ANSWER.into(), 0, ""),
        (utf16, 1, "UTF-16"),
        (format!("\u{feff}{UVA_ANSWER}").into(), 1, "byte-order mark"),
        (changed("\n", "\r\n"), 1, "carriage return"),
        (changed("\n", "\r\r\n"), 1, "carriage return"),
        (changed("\n", " \t\n"), 1, "ends with spaces"),
        (changed("0\n", "0"), 1, "field 2, row 1: the last line has no line feed"),
        (changed("0\n", "0\n\n \n"), 1, "blank line after the last field"),
        (changed("\n\n", "\n"), 2, "field 2: the blank line before it is missing"),
        (changed("Field #1", "\nField #1"), 2, "field 1: there is an extra blank line"),
        (changed("12*", "  12*"), 2, "field 1, row 2: the line starts with spaces"),
    ];
    for (output, forgiven_from, sentence) in cases {
        for (level, compare) in ["exact", "trailing", "lines"].into_iter().enumerate() {
            let ran = check(UVA, &output, compare);
            if level >= forgiven_from {
                ran.ok().prints("accepted\n");
            } else {
                assert!(ran.exits(1).shows(sentence).out.starts_with("presentation error: "));
            }
        }
    }
}

#[test]
fn each_kind_of_wrong_answer_has_its_sentence() {
    let changed = |from, to| UVA_ANSWER.replace(from, to);
    let (noip, detector) = ("1 2\n*?\n2 1\n?\n?\n", "1 3\n5 1 1\n");
    let cases = [
        (UVA, changed("\n0\n", "\r\n2\n"), "field 2, row 1, column 1: expected 0, got 2"),
        (UVA, changed("*21", "*\x1b1"), r"field 1, row 1, column 2: expected 2, got \x1b"),
        (
            UVA,
            changed("*21", "*2"),
            "field 1, row 1: the row is too short: expected 3 cells, got 2",
        ),
        (
            UVA,
            changed("*21", "*210"),
            "field 1, row 1: the row is too long: expected 3 cells, got 4",
        ),
        (UVA, changed("*21", &"0".repeat(3 << 20)), "field 1, row 1: the line is far too long"),
        (UVA, changed("12*\n", ""), "field 1: rows are missing: expected 2 rows, got 1"),
        (
            UVA,
            changed("12*\n", "12*\n0\n"),
            "field 1: there is an extra row: expected 2 rows, got more",
        ),
        (
            UVA,
            changed("\n0\n", "\n0\n0\n"),
            "field 2: there is an extra row: expected 1 row, got more",
        ),
        (
            UVA,
            changed("\nField #2:\n0\n", ""),
            "field 2: the field is missing: the output ends before it",
        ),
        (
            UVA,
            changed("\n0\n", "\n0\n\nField #3:\n"),
            "there is an extra field: the input has only 2 fields",
        ),
        (
            UVA,
            changed("#2", "#1"),
            "field 2: the label is wrong: expected `Field #2:`, got `Field #1:`",
        ),
        (UVA, changed("Field #2:\n", ""), "field 2: the label `Field #2:` is missing"),
        (UVA, changed("\n0\n", "\n0\nDone\n"), "there is extra text after the last field"),
        (UVA, String::new(), "field 1: the field is missing: the output is empty"),
        (noip, "*1\n0\n1\n".into(), "field 2, row 2, column 1: expected 0, got 1"),
        (noip, "*1\n".into(), "field 2: the field is missing: the output ends before it"),
        (detector, "2 0\n".into(), "field 1: expected 1 detected and 1 undetected, got 2 and 0"),
        (detector, "1\n1\n".into(), "field 1: expected the two counts `1 1`, got `1`"),
        (detector, "1 1\n1 1\n".into(), "there is an extra field: the input has only 1 field"),
    ];
    for (input, output, sentence) in cases {
        let ran = check(input, output, "exact").exits(1);
        assert_eq!(ran.out.lines().next().unwrap(), format!("wrong answer: {sentence}"));
        assert!(!ran.out.contains('\x1b'));
    }
}

#[test]
fn the_cells_around_a_wrong_one_are_drawn() {
    check("3 3\n*..\n...\n..*\n0 0\n", "Field #1:\n*10\n1 1\n01*\n", "exact").prints(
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
    let folder = Folder::new();
    folder.run("gen -f noip --fields 1 --rows 40 --cols 100000 -o x.in --answer x.ans").ok();
    for (row, line_end) in [(13, "\n"), (14, "\n"), (15, "\r\n"), (40, "\r\n")] {
        let mut output = folder.read("x.ans");
        output[(row - 1) * 100_001 + 69_999] = b'9';
        let output = String::from_utf8(output).unwrap().replace('\n', line_end);
        let ran = folder
            .pipe("check x.in", output)
            .exits(1)
            .shows(&format!("field 1, row {row}, column 70000: "));
        ran.shows(&format!("at line {row} of"))
            .shows(&format!("\n   {}  ", row - 1))
            .shows("(from column 69992)");
    }
}

#[test]
fn long_outputs_are_accepted_line_by_line_too() {
    let folder = Folder::new();
    for format in FORMATS {
        folder
            .run(&format!(
                "gen -f {format} --size 3MB --rows 1..1500 --cols 1..1500 -o x.in --answer x.ans"
            ))
            .ok();
        folder
            .pipe("check x.in - --compare trailing", folder.text("x.ans").replace('\n', " \r\n"))
            .ok();
    }
}

#[test]
fn a_malformed_input_is_trouble_even_after_a_wrong_cell() {
    let input = "1 1\n.\n".repeat(200_000) + "1 1\nx\n";
    check(&input, "wrong\n", "exact").exits(2).prints("").says("x.in:400002:1: field 200001");
    Folder::new().pipe("check -", UVA).exits(2);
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
    assert!(verdict["stopped_at_line"].is_null());
}
