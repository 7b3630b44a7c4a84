//! `validate`: what it accepts, and how it explains the rest.

use crate::support::{Folder, UVA};

struct InvalidInput {
    input: &'static str,
    message: &'static str,
}

#[test]
fn a_valid_file_is_counted() {
    let ran = Folder::new().pipe("validate", UVA);

    ran.ok().prints("<stdin>: valid uva, 2 fields, 7 cells, 22 bytes\n");
}

#[test]
fn what_tidy_would_mend_is_named_with_its_place() {
    let cases = [
        InvalidInput {
            input: "1 1\r\n.\r\n0 0\r\n",
            message: ":1:4: field 1: found a carriage return, expected a line feed",
        },
        InvalidInput {
            input: "\u{feff}1 1\n.\n0 0\n",
            message: ":1:1: field 1: found a byte-order mark",
        },
        InvalidInput {
            input: "1 1\n.\n01 1\n.\n0 0\n",
            message: ":3:1: field 2: found `0`, expected `1`",
        },
        InvalidInput { input: "1 2\n.* \n0 0\n", message: ":2:3: field 1: found a space" },
        InvalidInput { input: "1 1\n.\n\n0 0\n", message: ":3:1: found a blank line" },
        InvalidInput {
            input: "1 1\n.\n0 0",
            message: ":3:4: found the end of the input, expected a line feed",
        },
        InvalidInput {
            input: "1 1\n.\n0 0\n\n",
            message: ":4:1: found a blank line, expected the end of the input",
        },
        InvalidInput { input: "1 1\n.\n", message: "without `0 0`" },
        InvalidInput { input: "1 1\n?\n0 0\n", message: ":3:1: found `0 0`" },
        InvalidInput { input: "1 2\n51\n", message: ":2:2: field 1: found `1`, expected a space" },
        InvalidInput { input: "Input\n1 1\n.\n0 0\n", message: ":1:1: found a title" },
    ];
    for InvalidInput { input, message } in cases {
        let ran = Folder::new().pipe("validate", input);
        ran.exits(1).prints("").says(message).says("fieldsweep tidy");
    }
}

#[test]
fn what_tidy_cannot_mend_is_not_sent_to_it() {
    let cases = [
        InvalidInput { input: "", message: "found no field" },
        InvalidInput { input: "0 0\n", message: "found no field" },
        InvalidInput { input: "1 2\n.\n0 0\n", message: "found 1 cell in row 1, expected 2" },
        InvalidInput { input: "101 1\n.\n", message: "found 101 rows, expected 1 to 100" },
    ];
    for InvalidInput { input, message } in cases {
        Folder::new().pipe("validate", input).exits(1).says(message).does_not_say("tidy");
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
}

#[test]
fn a_missing_file_is_worse_than_an_invalid_one() {
    let folder = Folder::new();
    folder.run("gen --rows 100 --cols 101 -o wide.in").ok();

    let ran = folder.run("validate wide.in missing.in");

    ran.exits(2).says("found 101 columns").says("missing.in: cannot open");
}

#[test]
fn a_second_field_under_single_case_is_not_blamed_on_the_format() {
    let ran = Folder::new().pipe("validate --single-case", "1 1\n.\n1 1\n.\n0 0\n");

    ran.exits(1).says("found a second field").does_not_say("--format");
}
