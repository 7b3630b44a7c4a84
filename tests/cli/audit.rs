//! `audit`: the sets that it opens, the faults that it finds and the wrong solutions that it rates.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{Folder, UVA, UVA_ANSWER};

/// The entry for one wrong solution in the JSON report of an audit.
#[track_caller]
pub fn wrong_solution<'a>(audit: &'a Value, name: &str) -> &'a Value {
    let solutions = audit["models"].as_array().unwrap();
    let found = solutions.iter().find(|solution| solution["name"] == name);
    found.unwrap_or_else(|| panic!("the audit does not list {name}"))
}

enum ZipEntry<'a> {
    File { name: &'a str, text: &'a str },
    Link { name: &'a str, target: &'a str },
}

fn file<'a>(name: &'a str, text: &'a str) -> ZipEntry<'a> {
    ZipEntry::File { name, text }
}

fn link<'a>(name: &'a str, target: &'a str) -> ZipEntry<'a> {
    ZipEntry::Link { name, target }
}

/// Writes `t.zip`.
fn write_zip(folder: &Folder, method: CompressionMethod, entries: &[ZipEntry]) {
    let mut zip = ZipWriter::new(File::create(folder.path("t.zip")).unwrap());
    let options = SimpleFileOptions::default().compression_method(method);
    for entry in entries {
        match *entry {
            ZipEntry::File { name, text } => {
                zip.start_file(name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
            ZipEntry::Link { name, target } => zip.add_symlink(name, target, options).unwrap(),
        }
    }
    zip.finish().unwrap();
}

/// Overwrites a name in `t.zip` with bytes of the same length, which the zip crate would refuse.
fn rename_in_zip(folder: &Folder, old: &str, new: &[u8]) {
    let mut bytes = folder.read("t.zip");
    let offsets: Vec<usize> = memchr::memmem::find_iter(&bytes, old).collect();
    assert!(!offsets.is_empty(), "the zip does not hold {old}");
    for offset in offsets {
        bytes[offset..offset + old.len()].copy_from_slice(new);
    }
    folder.write("t.zip", bytes);
}

#[test]
fn a_weak_set_is_sound_but_fails_a_strict_audit() {
    let folder = Folder::new();
    folder.write("set/a/1.in", UVA).write("set/a/1.ans", UVA_ANSWER);
    folder.write("set/b/10.in", UVA).write("set/b/10.out", UVA_ANSWER);

    let report = folder.run("audit set").ok().fits_a_terminal();
    report
        .shows("b/10 is a duplicate of a/1")
        .shows("0 faults")
        .shows("digits: 0, 1, 2; missing 3, 4")
        .shows("never-prints-8 counts in three bits")
        .shows("To catch it, add a safe");

    let audit = folder.run("audit set --strict --json").exits(1).json();
    assert_eq!(wrong_solution(&audit, "no-diagonals")["caught_by"], json!(["a/1", "b/10"]));
    assert_eq!(wrong_solution(&audit, "never-prints-8")["status"], "survived");
}

#[test]
fn what_the_shape_or_comparison_puts_out_of_reach_is_not_applicable() {
    let folder = Folder::new();
    folder.write("set/1.in", "1 1\n?\n").write("set/1.out", "0 \r\n");

    let command = "audit set --json --single-case --max-rows 2 --compare trailing";
    let audit = folder.run(command).ok().json();

    for (name, reason) in [
        ("leftover-mines", "single-case"),
        ("never-prints-8", "limits"),
        ("trailing-space", "forgiven"),
    ] {
        let solution = wrong_solution(&audit, name);
        assert_eq!(solution["status"], "not-applicable", "{name}");
        assert_eq!(solution["not_applicable_because"], reason, "{name}");
    }
    folder.run("audit set").exits(1).shows("the line ends with spaces");
}

#[test]
fn every_kind_of_fault_is_found_in_a_zip() {
    let wrong_answer = UVA_ANSWER.replace("*21", "*22");
    let crlf_with_short_row = UVA.replace('\n', "\r\n").replace("1 1", "1 2");
    let too_wide = format!("1 101\n{}\n0 0\n", ".".repeat(101));
    let entries = [
        file("1.in", UVA),
        file("1.out", &wrong_answer),
        file("2.in", &crlf_with_short_row),
        file("2.out", UVA_ANSWER),
        file("../../3.in", &too_wide),
        file("4\x1b.in", "1 1\n?\n"),
        file("5.out", ""),
        file("__MACOSX/._1.in", "junk"),
    ];
    let folder = Folder::new();
    write_zip(&folder, CompressionMethod::Deflated, &entries);

    let report = folder.run("audit t.zip").exits(1).fits_a_terminal();

    report
        .shows("4 tests for uva")
        .shows("wrong answer: 1.out:2: field 1, row 1, column 3: expected 1, got 2")
        .shows("invalid input: 2.in:1:4: field 1: found a carriage return")
        .shows("invalid input: 2.in:5:2: field 2: found 1 cell in row 1")
        .shows("3.in:1:3: field 1: found 101 columns")
        .shows("missing answer: found neither ../../3.out")
        .shows(r"4\x1b.in:2:1: field 1: found `?`")
        .shows("5.out has no input");
    assert_eq!(folder.list("."), ["t.zip"]);
}

#[test]
fn a_second_field_is_invalid_in_a_single_case_problem() {
    let folder = Folder::new();
    folder.write("1.in", UVA).write("1.out", UVA_ANSWER);

    folder.run("audit . --single-case").exits(1).shows("found 2 fields");
}

#[test]
fn a_path_that_holds_no_tests_is_an_error() {
    let folder = Folder::new();
    folder.write("notes.txt", "text");

    folder.run("audit missing").exits(2).says("missing: cannot read").prints("");
    folder.run("audit .").exits(2).says("found no test among files such as notes.txt").prints("");
    folder.run("audit notes.txt").exits(2).says("notes.txt: found no test").prints("");
}

#[test]
fn a_field_wider_than_max_cols_is_a_fault() {
    let folder = Folder::new();
    folder.write("1.in", UVA).write("1.ans", UVA_ANSWER);

    folder.run("audit . --max-cols 3").ok();
    folder.run("audit . --max-cols 2").exits(1).shows("found 3 columns, expected 1 to 2");
}

#[test]
fn no_test_in_a_folder_is_skipped_in_silence() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", UVA_ANSWER).write("t/input4.txt", UVA);
    folder.run("audit t").ok().shows("1 file is in no test: input4.txt");

    // The compressed answer is a copy of its input, so it is wrong.
    folder.run("gen -o t/2.in.zst").ok();
    folder.run("gen -o t/2.ans.zst").ok();
    folder.run("audit t").exits(1).shows("wrong answer: 2.ans.zst:1:").shows("1 fault;");
}

#[test]
fn two_files_of_one_name_in_a_zip_are_a_fault() {
    let folder = Folder::new();
    let entries = [file("1.in", UVA), file("Z.in", "x"), file("1.out", UVA_ANSWER)];
    write_zip(&folder, CompressionMethod::Bzip2, &entries);
    rename_in_zip(&folder, "Z.in", b"1.in");

    folder.run("audit t.zip").exits(1).shows("1.in: the archive holds several files");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_unicode_are_told_apart_by_their_bytes() {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;

    let other_input = "1 1\n.\n0 0\n";
    let other_answer = "Field #1:\n0\n";
    let folder = Folder::new();

    let entries = [
        file("QA/QA.in", UVA),
        file("QA/QA.out", UVA_ANSWER),
        file("QB/QB.in", other_input),
        file("QB/QB.out", other_answer),
    ];
    write_zip(&folder, CompressionMethod::Bzip2, &entries);
    rename_in_zip(&folder, "QA/QA", b"\xb0\xa1/\xb0\xa1");
    // The second byte of this file's name is the code of a backslash.
    rename_in_zip(&folder, "QB/QB", b"\xb0\xa2/\xb0\x5c");

    let set = folder.path("t");
    fs::create_dir(&set).unwrap();
    let write = |name: &[u8], text| fs::write(set.join(OsStr::from_bytes(name)), text).unwrap();
    write(b"\xb0\xa1.in", UVA);
    write(b"\xb0\xa1.out", UVA_ANSWER);
    write(b"\xb0\xa2.in", other_input);
    write(b"\xb0\xa2.out", other_answer);

    folder.run("audit t").ok().shows("2 tests").shows("0 faults");
    folder.run("audit t.zip").ok().shows("2 tests").shows("0 faults");
}

#[test]
#[cfg(unix)]
fn a_dangling_link_is_a_fault() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", UVA_ANSWER).write("t/2.out", UVA_ANSWER);
    folder.shell("ln -s nowhere t/2.in").ok();

    folder.run("audit t").exits(1).shows("2.in: it is a link that leads to no file");
}

#[test]
fn links_within_a_zip_are_followed() {
    let folder = Folder::new();
    let entries = [
        file("a/1.in", UVA),
        file("a/1.out", UVA_ANSWER),
        link("b", "a"),
        link("2.in", "b/1.in"),
        link("2.out", "./a/1.out"),
        link("a/up", ".."),
    ];
    write_zip(&folder, CompressionMethod::Bzip2, &entries);

    folder.run("audit t.zip").ok().shows("3 tests").shows("0 faults");
}

#[test]
fn a_link_is_never_followed_out_of_a_zip_or_round_in_a_circle() {
    let folder = Folder::new();
    folder.write("secret", UVA);

    for target in ["../secret", "secret", "/etc/hostname", "1.in"] {
        let entries = [link("1.in", target), file("1.out", UVA_ANSWER)];
        write_zip(&folder, CompressionMethod::Bzip2, &entries);
        folder.run("audit t.zip").exits(1).shows("leads to no file in the archive");
    }
}

#[test]
fn a_tar_archive_is_read() {
    let folder = Folder::new();
    folder.write("t/in/1.txt", UVA).write("t/out/1.txt", UVA_ANSWER);
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    tar.append_dir_all(".", folder.path("t")).unwrap();
    let gzip = tar.into_inner().unwrap();
    folder.write("t.tar.gz", gzip.finish().unwrap());

    folder.run("audit t.tar.gz").ok().shows("1 test for uva").shows("0 faults");
}

#[test]
fn an_archive_of_another_kind_is_named() {
    let folder = Folder::new();
    folder.write("r.zip", b"Rar!\x1a\x07\x01\0");

    folder.run("audit r.zip").exits(2).says("a RAR archive");
}

#[test]
fn the_invalid_examples_of_a_kattis_package_are_not_tests() {
    let folder = Folder::new();
    folder.write("p/data/secret/1.in", UVA).write("p/data/secret/1.ans", UVA_ANSWER);
    folder.write("p/data/invalid_input/1.in", "x");
    folder.write("p/data/invalid_output/1.in", UVA).write("p/data/invalid_output/1.out", "x");

    folder.run("audit p").ok().shows("1 test for uva").shows("0 faults");
}

#[test]
fn one_fault_is_counted_once() {
    let folder = Folder::new();
    folder.write("1.in", "0 5\n").write("1.out", "");

    folder.run("audit .").exits(1).shows("1 fault;");
}

#[test]
fn the_report_on_many_tests_fits_a_few_screens() {
    let folder = Folder::new();
    for number in 0..400 {
        folder.write(&format!("{number}.in"), UVA).write(&format!("{number}.out"), "wrong");
    }

    let report = folder.run("audit .").exits(1).fits_a_terminal();

    assert!(report.out.lines().count() < 300, "{}", report.out);
    report.shows("400 faults").shows("380 more");
}

#[test]
fn p2670_has_one_field_in_a_file_in_every_command() {
    let folder = Folder::new();
    folder.run("gen -f noip --fields 2 -o 1.in --answer 1.out").ok();

    folder.run("audit . -f noip --faults-only").ok();
    folder.run("audit . -f p2670 --faults-only").exits(1).shows("found a second field");
    folder.run("validate 1.in -f p2670").exits(1).says("found a second field");
    folder.run("formats p2670").ok().shows("single_case = true");

    // The bytes for a seed are a stored format, so `gen` still writes ten fields.
    let ten_fields = folder.run("gen -f noip").ok().out;
    folder.run("gen -f p2670").ok().prints(&ten_fields);
}
