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

/// Writes a zip of files, and of links where the content starts with `->`.
fn write_zip(folder: &Folder, name: &str, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Bzip2);
    for (name, text) in files {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => zip
                .start_file(name, options)
                .map(|()| zip.write_all(text.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap();
}

/// Replaces bytes of a zip, to make names that no tool would write on request.
fn patch(folder: &Folder, name: &str, old: &str, new: &[u8]) {
    let mut bytes = folder.read(name);
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, old).collect();
    places.into_iter().for_each(|at| bytes[at..at + new.len()].copy_from_slice(new));
    folder.write(name, bytes);
}

#[test]
fn no_test_is_skipped_in_silence() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", UVA_ANSWER).write("t/input4.txt", UVA);
    folder.run("audit t").ok().shows("1 file is in no test: input4.txt");
    folder.run("gen -o t/2.in.zst").ok();
    folder.run("gen -o t/2.ans.zst").ok();
    folder.run("audit t").exits(1).shows("wrong answer: 2.ans.zst:1:").shows("1 fault;");

    write_zip(&folder, "t.zip", &[("1.in", UVA), ("Z.in", "x"), ("1.out", UVA_ANSWER)]);
    patch(&folder, "t.zip", "Z.in", b"1.in");
    folder.run("audit t.zip").exits(1).shows("1.in: the archive holds several files");
}

#[test]
#[cfg(target_os = "linux")]
fn names_are_bytes_and_a_dangling_link_is_a_fault() {
    let (folder, other) = (Folder::new(), ["1 1\n.\n0 0\n", "Field #1:\n0\n"]);
    let files = [
        ("QA/QA.in", UVA),
        ("QA/QA.out", UVA_ANSWER),
        ("QB/QB.in", other[0]),
        ("QB/QB.out", other[1]),
    ];
    write_zip(&folder, "t.zip", &files);
    patch(&folder, "t.zip", "QA/QA", b"\xb0\xa1/\xb0\xa1");
    patch(&folder, "t.zip", "QB/QB", b"\xb0\xa2/\xb0\x5c");
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder.shell(r"mkdir t; for e in in out; do mv QA/*.$e t/$'\xb0\xa1'.$e; mv QB/*.$e t/$'\xb0\xa2'.$e; done").ok();
    for set in ["t", "t.zip"] {
        folder.run(&format!("audit {set}")).ok().shows("2 tests").shows("0 faults");
    }
    folder.shell("ln -s nowhere t/2.in; cp t/$'\\xb0\\xa1'.out t/2.out").ok();
    folder.run("audit t").exits(1).shows("2.in: it is a link that leads to no file");
}

#[test]
fn links_in_a_zip_are_followed_but_never_out_of_it() {
    let folder = Folder::new();
    let files = [
        ("a/1.in", UVA),
        ("a/1.out", UVA_ANSWER),
        ("b", "->a"),
        ("2.in", "->b/1.in"),
        ("2.out", "->./a/1.out"),
        ("a/up", "->.."),
    ];
    write_zip(&folder, "t.zip", &files);
    folder.run("audit t.zip").ok().shows("3 tests").shows("0 faults");
    folder.write("secret", UVA);
    for target in ["->../secret", "->secret", "->/etc/hostname", "->1.in"] {
        write_zip(&folder, "t.zip", &[("1.in", target), ("1.out", UVA_ANSWER)]);
        folder.run("audit t.zip").exits(1).shows("leads to no file in the archive");
    }
}

#[test]
fn a_tar_archive_is_read_and_other_archives_are_named() {
    let folder = Folder::new();
    let mut tar =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    folder.write("t/in/1.txt", UVA).write("t/out/1.txt", UVA_ANSWER);
    tar.append_dir_all(".", folder.path("t")).unwrap();
    folder.write("t.tar.gz", tar.into_inner().unwrap().finish().unwrap());
    folder.run("audit t.tar.gz").ok().shows("1 test for uva").shows("0 faults");
    folder.write("r.zip", b"Rar!\x1a\x07\x01\0").run("audit r.zip").exits(2).says("a RAR archive");
}

#[test]
fn the_invalid_examples_of_a_kattis_package_are_not_tests() {
    let folder = Folder::new();
    folder.write("p/data/secret/1.in", UVA).write("p/data/secret/1.ans", UVA_ANSWER);
    folder
        .write("p/data/invalid_input/1.in", "x")
        .write("p/data/invalid_output/1.in", UVA)
        .write("p/data/invalid_output/1.out", "x");
    folder.run("audit p").ok().shows("1 test for uva").shows("0 faults");
}

#[test]
fn one_fault_is_counted_once() {
    let folder = Folder::new();
    folder.write("1.in", "0 5\n").write("1.out", "").run("audit .").exits(1).shows("1 fault;");
}

#[test]
fn the_report_on_many_tests_fits_a_few_screens() {
    let folder = Folder::new();
    for number in 0..400 {
        folder.write(&format!("{number}.in"), UVA).write(&format!("{number}.out"), "wrong");
    }
    let ran =
        folder.run("audit .").exits(1).fits_a_terminal().shows("400 faults").shows("380 more");
    assert!(ran.out.lines().count() < 300, "{}", ran.out);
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
    assert_eq!(folder.run("gen -f p2670").ok().out, folder.run("gen -f noip").ok().out);
}
