//! `audit`

use std::io::Write;

use crate::support::{Folder, UVA, UVA_ANSWER};

fn model<'a>(audit: &'a serde_json::Value, name: &str) -> &'a serde_json::Value {
    audit["models"].as_array().unwrap().iter().find(|model| model["name"] == name).unwrap()
}

#[test]
fn a_weak_set_is_sound_but_fails_a_strict_audit() {
    let folder = Folder::new();
    folder
        .write("set/a/1.in", UVA)
        .write("set/a/1.ans", UVA_ANSWER)
        .write("set/b/10.in", UVA)
        .write("set/b/10.out", UVA_ANSWER);
    let ran = folder
        .run("audit set")
        .ok()
        .fits_a_terminal()
        .shows("b/10 is a duplicate of a/1")
        .shows("0 faults");
    ran.shows("digits: 0, 1, 2; missing 3, 4")
        .shows("never-prints-8 counts in three bits")
        .shows("To catch it, add a safe");
    let audit = folder.run("audit set --strict --json").exits(1).json();
    assert_eq!(model(&audit, "no-diagonals")["caught_by"], serde_json::json!(["a/1", "b/10"]));
    assert_eq!(model(&audit, "never-prints-8")["status"], "survived");
}

#[test]
fn what_the_shape_or_comparison_puts_out_of_reach_is_not_applicable() {
    let folder = Folder::new();
    folder.write("set/1.in", "1 1\n?\n").write("set/1.out", "0 \r\n");
    let audit =
        folder.run("audit set --json --single-case --max-rows 2 --compare trailing").ok().json();
    for (name, reason) in [
        ("leftover-mines", "single-case"),
        ("never-prints-8", "limits"),
        ("trailing-space", "forgiven"),
    ] {
        assert_eq!(
            (&model(&audit, name)["status"], &model(&audit, name)["not_applicable_because"]),
            (&"not-applicable".into(), &reason.into())
        );
    }
    folder.run("audit set").exits(1).shows("the line ends with spaces");
}

#[test]
fn every_kind_of_fault_is_found_in_a_zip() {
    let files = [
        ("1.in", UVA.to_owned()),
        ("1.out", UVA_ANSWER.replace("*21", "*22")),
        ("2.in", UVA.replace('\n', "\r\n").replace("1 1", "1 2")),
        ("2.out", UVA_ANSWER.to_owned()),
        ("../../3.in", "1 101\n".to_owned() + &".".repeat(101) + "\n0 0\n"),
        ("4\x1b.in", "1 1\n?\n".to_owned()),
        ("5.out", String::new()),
        ("__MACOSX/._1.in", "junk".to_owned()),
    ];
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("set.zip")).unwrap());
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let mut ran = folder.run("audit set.zip").exits(1).fits_a_terminal().shows("4 tests for uva");
    for fault in [
        "wrong answer: 1.out:2: field 1, row 1, column 3: expected 1, got 2",
        "invalid input: 2.in:1:4: field 1: found a carriage return",
        "invalid input: 2.in:5:2: field 2: found 1 cell in row 1",
        "3.in:1:3: field 1: found 101 columns",
        "missing answer: found neither ../../3.out",
        r"4\x1b.in:2:1: field 1: found `?`",
        "5.out has no input",
    ] {
        ran = ran.shows(fault);
    }
    assert_eq!(folder.list("."), ["set.zip"]);
}

#[test]
fn a_second_field_is_invalid_in_a_single_case_problem() {
    Folder::new()
        .write("1.in", UVA)
        .write("1.out", UVA_ANSWER)
        .run("audit . --single-case")
        .exits(1)
        .shows("found 2 fields");
}

#[test]
fn what_is_no_dataset_is_trouble() {
    let folder = Folder::new();
    for path in ["missing", ".", "notes.txt"] {
        folder.write("notes.txt", "text").run(&format!("audit {path}")).exits(2).prints("");
    }
}

#[test]
fn a_field_wider_than_max_cols_is_a_fault() {
    let folder = Folder::new();
    folder.write("1.in", UVA).write("1.ans", UVA_ANSWER);
    folder.run("audit . --max-cols 3").ok();
    folder.run("audit . --max-cols 2").exits(1).shows("found 3 columns, expected 1 to 2");
}
