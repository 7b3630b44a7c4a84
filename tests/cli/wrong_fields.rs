//! `check --all`, which counts the wrong fields, and can save and list them.

use crate::support::{Folder, UVA};

const LIST_HEADING: &str = "field\trows\tcols\trow\tcolumn\tinput_offset\toutput_offset\tfault\n";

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
    let two_missing = [(1, 0), (4, 0), (5, 1)];
    assert_eq!(wrong_numbers(&two_missing), [2, 3, 5]);
    let repeated = [(1, 0), (2, 0), (2, 0), (3, 0), (4, 0), (5, 0)];
    assert_eq!(wrong_numbers(&repeated), [3]);
    let counted_from_zero = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)];
    assert_eq!(wrong_numbers(&counted_from_zero), [1, 2, 3, 4, 5]);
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
