//! `validate`

use crate::support::{Folder, UVA};

#[test]
fn a_valid_file_is_counted() {
    Folder::new()
        .pipe("validate", UVA)
        .ok()
        .prints("<stdin>: valid uva, 2 fields, 7 cells, 22 bytes\n");
}

#[test]
fn what_tidy_would_mend_is_named_with_its_place() {
    let cases = [
        ("1 1\r\n.\r\n0 0\r\n", ":1:4: field 1: found a carriage return, expected a line feed"),
        ("\u{feff}1 1\n.\n0 0\n", ":1:1: field 1: found a byte-order mark"),
        ("1 1\n.\n01 1\n.\n0 0\n", ":3:1: field 2: found `0`, expected `1`"),
        ("1 2\n.* \n0 0\n", ":2:3: field 1: found a space"),
        ("1 1\n.\n\n0 0\n", ":3:1: found a blank line"),
        ("1 1\n.\n0 0", ":3:4: found the end of the input, expected a line feed"),
        ("1 1\n.\n0 0\n\n", ":4:1: found a blank line, expected the end of the input"),
        ("1 1\n.\n", "without `0 0`"),
        ("1 1\n?\n0 0\n", ":3:1: found `0 0`"),
        ("1 2\n51\n", ":2:2: field 1: found `1`, expected a space"),
        ("Input\n1 1\n.\n0 0\n", ":1:1: found a title"),
    ];
    for (input, fault) in cases {
        Folder::new()
            .pipe("validate", input)
            .exits(1)
            .prints("")
            .says(fault)
            .says("fieldsweep tidy");
    }
}

#[test]
fn what_tidy_cannot_mend_is_not_sent_to_it() {
    for input in ["", "0 0\n", "1 2\n.\n0 0\n", "101 1\n.\n"] {
        assert!(!Folder::new().pipe("validate", input).exits(1).err.contains("tidy"));
    }
}

#[test]
fn limits_are_the_judges_unless_given() {
    let folder = Folder::new();
    folder.run("gen --rows 100 --cols 101 -o uva.in").ok();
    folder.run("gen --rows 101 --cols 101 -f detector -o detector.in").ok();
    folder
        .run("validate uva.in detector.in")
        .exits(1)
        .says("uva.in:1:5: field 1: found 101 columns")
        .shows("detector.in: valid");
    folder.run("validate uva.in --max-cols 101").ok();
    folder.run("validate detector.in --max-rows 15").exits(1).says("expected 1 to 15");
    folder.run("validate uva.in missing.in").exits(2);
}

#[test]
fn a_second_field_under_single_case_is_not_blamed_on_the_format() {
    let refused = Folder::new().pipe("validate --single-case", "1 1\n.\n1 1\n.\n0 0\n").exits(1);
    assert!(!refused.says("found a second field").err.contains("--format"));
}
