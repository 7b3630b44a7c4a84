//! `check --all`, which counts the wrong fields, and can save and list them.

use crate::support::{Folder, UVA};

const LIST_HEADING: &str =
    "field\trows\tcols\twrong_row\twrong_col\tinput_offset\toutput_offset\tfault\n";

/// The numbers of the fields that `check --all` finds wrong, where five fields that differ only in
/// their one hint are answered with these labels and hints.
fn wrong_numbers(labels_and_hints: &[(u32, u32)]) -> Vec<u64> {
    let folder = Folder::new();
    folder.write("in", "1 1\n.\n".repeat(5) + "0 0\n");
    let answer = |(label, hint): &(u32, u32)| format!("Field #{label}:\n{hint}\n");
    let output = Vec::from_iter(labels_and_hints.iter().map(answer)).join("\n");

    let verdict = folder.pipe("check in --all --json", output).exits(1).json();

    assert_eq!(verdict["stopped_at_line"], serde_json::Value::Null);
    let listed = verdict["first_wrong_fields"].as_array().unwrap();
    listed.iter().map(|wrong| wrong["field"].as_u64().unwrap()).collect()
}

#[test]
fn a_label_out_of_turn_is_told_from_missing_and_repeated_fields() {
    let misprinted_as_the_next = [(1, 0), (3, 0), (3, 0), (4, 0), (5, 0)];
    assert_eq!(wrong_numbers(&misprinted_as_the_next), [2]);
    let one_missing = [(1, 0), (3, 0), (4, 0), (5, 1)];
    assert_eq!(wrong_numbers(&one_missing), [2, 5]);
    let two_missing = [(1, 0), (4, 1), (5, 0)];
    assert_eq!(wrong_numbers(&two_missing), [2, 3, 4]);
    let two_far_too_high = [(1, 0), (200, 0), (300, 0), (4, 0), (5, 0)];
    assert_eq!(wrong_numbers(&two_far_too_high), [2, 3]);
    let repeated = [(1, 0), (2, 0), (2, 0), (3, 0), (4, 0), (5, 0)];
    assert_eq!(wrong_numbers(&repeated), [3]);
    let counted_from_zero = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)];
    assert_eq!(wrong_numbers(&counted_from_zero), [1, 2, 3, 4, 5]);
}

#[test]
fn a_fault_in_every_field_or_in_a_long_stretch_is_reported_as_what_it_is() {
    let folder = Folder::new();
    folder.run("gen --fields 900 --rows 1..3 --cols 1..3 -o in --answer ans").ok();
    let answer = folder.text("ans");
    let fields: Vec<&str> = answer.split("\n\n").collect();
    let renumbered = |shift: &dyn Fn(usize) -> usize| {
        let relabel = |(field, number): (&&str, usize)| {
            field.replace(&format!("#{number}:"), &format!("#{}:", shift(number)))
        };
        Vec::from_iter(fields.iter().zip(1..).map(relabel)).join("\n\n")
    };
    let tall_fields =
        Vec::from_iter(fields.iter().copied().filter(|field| field.lines().count() > 2));
    let in_stretch = |number: usize| (101..=300).contains(&number);

    for (output, wrong_fields) in [
        (answer.replace("Field", "debug\nField"), 900),
        (renumbered(&|number| number + 1), 900),
        (renumbered(&|number| if in_stretch(number) { number + 500 } else { number }), 200),
        (renumbered(&|number| if in_stretch(number) { number - 100 } else { number }), 200),
        ([&fields[..100], &fields[300..]].concat().join("\n\n"), 200),
        (tall_fields.join("\n\n"), 900 - tall_fields.len()),
        (answer.replace(':', "").replace("#7\n", "#7\n8\n"), 900),
    ] {
        let ran = folder.pipe("check in --all --list list", output).exits(1);

        ran.shows(&format!("\n{wrong_fields} wrong fields\n"));
        assert!(folder.text("list").lines().skip(1).all(|row| row.contains("label")));
    }
}

#[test]
fn extra_lines_below_a_field_are_its_fault_and_not_that_of_the_next() {
    let folder = Folder::new();
    folder.write("in", "1 4\n....\n1 1\n.\n1 1\n*\n0 0\n");
    let rest = "\nField #2:\n0\n\nField #3:\n*\n";

    for (first_answer, fault) in [
        ("0\n0\n0\n0\n", "field 1, row 1: the row is too short"),
        ("0000\n0\n0\n", "field 1: there is an extra row"),
        ("0000\n\nField #1:\n0000\n", "field 1: there is an extra line below its answer"),
        ("0000\ndebug\n", "field 1: there is an extra line below its answer: `debug`"),
    ] {
        let output = format!("Field #1:\n{first_answer}{rest}");
        folder.pipe("check in", &output).exits(1).shows(fault);
        folder.pipe("check in --all", &output).exits(1).shows(fault).shows("\n1 wrong field\n");
    }
}

#[test]
fn an_extra_row_that_starts_like_a_label_is_passed_over() {
    let folder = Folder::new();
    folder.write("f.toml", "[input]\nfields = 'eof'\n[output]\nlabel = '* Case {k}'\n");
    folder.write("in", "1 2\n*.\n1 1\n.\n");

    let ran = folder.pipe("check in -f f.toml --all", "* Case 1\n*1\n*1\n").exits(1);

    ran.shows("field 1: there is an extra row").shows("1 wrong field; stopped at line 3");
}

#[test]
fn an_output_that_ends_early_says_where_the_count_stopped() {
    let folder = Folder::new();
    folder.write("in", UVA);

    let ran = folder.pipe("check in --all", "Field #1:\n*21\n").exits(1);

    ran.shows("1 wrong field; stopped at line 3");
}

#[test]
fn the_wrong_fields_of_a_piped_input_are_saved_and_listed() {
    let folder = Folder::new();
    folder.write("out", "Field #7:\n*21\n12*\n\nField #8:\n1\n");

    let args = "check - out --first-field 7 --all --save wrong.in --list wrong.tsv";
    folder.pipe(args, UVA.replace('\n', "\r\n")).exits(1).shows("field 8, row 1, column 1");

    assert_eq!(folder.text("wrong.in"), "1 1\n.\n0 0\n");
    let row = "8\t1\t1\t1\t1\t15\t19\texpected 0, got 1\n";
    assert_eq!(folder.text("wrong.tsv"), format!("{LIST_HEADING}{row}"));
}

#[test]
fn a_field_that_comes_in_bands_is_saved_whole_even_if_the_count_stops_in_it() {
    let folder = Folder::new();
    folder.run("gen -f noip --fields 2 --rows 3100 --cols 3000 -o in").ok();

    folder.pipe("check in --all --save wrong.in.zst", "x\n").exits(1).shows("1 wrong field");

    let first_field = folder.run("tidy in --fields 1").ok().bytes;
    assert!(folder.run("tidy wrong.in.zst").ok().bytes == first_field);
}

#[test]
fn a_right_output_replaces_the_files_by_ones_without_fields() {
    let folder = Folder::new();
    folder.write("in", UVA).write("wrong.in", UVA);
    let answer = folder.run("solve in").ok().out;

    folder.pipe("check in --all --save wrong.in --list wrong.tsv", answer).ok();

    assert_eq!(folder.text("wrong.in"), "0 0\n");
    assert_eq!(folder.text("wrong.tsv"), LIST_HEADING);
}

#[test]
fn nothing_is_written_without_a_verdict_and_no_input_is_replaced() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA).write("out", "x\n").write("bad", "1 1\n*\n1 1\nx\n");
    let before = folder.tree(".");

    for args in [
        "bad out --all --save s --list l",
        "set/1.in out --all --save out",
        "set/1.in out --all --list set/1.in",
        "set/1.in out --all --save s --list s",
        "set/1.in out --all --save -",
        "set/1.in out --save s",
        "set --all --save s",
        "set --first-field 2",
    ] {
        folder.run(&format!("check {args}")).exits(2);
        assert_eq!(folder.tree("."), before, "{args}");
    }
}

#[test]
fn first_field_judges_what_solve_writes_with_it() {
    let folder = Folder::new();
    folder.write("in", UVA);
    let answer = folder.run("solve in --first-field 99").ok().out;

    folder.pipe("check in --first-field 99", &answer).ok().prints("accepted\n");
    folder.pipe("check in --first-field 98", &answer).exits(1).shows("expected `Field #98:`");
    folder.pipe("check in --first-field 99", "").exits(1).shows("the output is empty");
    let too_long = answer + "\nField #101:\n0\n";
    folder.pipe("check in --first-field 99", too_long).exits(1).shows("has only 2 fields");
}
