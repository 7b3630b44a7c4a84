//! Many files or fields at once: folders, `split`, merging and `stats`.

use std::fs;

use serde_json::{Value, json};

use crate::compression::zstd_at_level_1;
use crate::support::{Folder, UVA, UVA_ANSWER};

#[test]
fn a_folder_is_mirrored_past_a_bad_file_and_resumed() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA);
    folder.write("set/2.in", "1 1\nx\n");
    folder.write("set/deep/3.in.zst", zstd_at_level_1(UVA.as_bytes()));

    folder.run("solve set --out-dir out").exits(1).says("2.in:2:1");
    assert_eq!(folder.paths("out"), ["1.ans", "deep/3.ans"]);
    let validated = folder.run("validate set --json").exits(1);
    assert_eq!(values_of("valid", &validated.out), [true, false, true]);

    folder.write("set/2.in", UVA);
    folder.write("out/1.ans", "kept\n");
    folder.run("solve set --out-dir out --skip-existing").exits(0);
    assert_eq!(folder.text("out/1.ans"), "kept\n");
    assert_eq!(folder.text("out/2.ans"), UVA_ANSWER);
    folder.run("check set out").exits(1).shows("1.in: wrong answer").says("2 accepted");

    folder.run("solve set --out-dir out --force").exits(0);
    folder.run("check set out").exits(0).says("3 accepted");

    folder.run("solve set --out-dir out/1.ans").exits(2).says("1.ans: cannot make the folder");
}

/// The value of `key` in each line of a report in JSON Lines.
fn values_of(key: &str, report: &str) -> Vec<Value> {
    let mut values = Vec::new();
    for line in report.lines() {
        let object: Value = serde_json::from_str(line).unwrap();
        values.push(object[key].clone());
    }
    values
}

#[test]
fn the_parts_answers_join_into_the_whole_answer_and_the_parts_into_the_input() {
    let folder = Folder::new();
    for format in ["uva", "noip", "detector", "beecrowd-2552", "codequest-2019-13", "tcss360"] {
        folder.run(&format!("gen -f {format} --size 700KB -o in --answer ans")).ok();

        for how in ["--parts 3", "--size 300KB"] {
            let split = format!("split in -f {format} {how} -o part{{}}.zst --force");
            let listing = folder.run(&split).ok().out;
            assert_eq!(listing.lines().count(), 3, "{split}");

            let joined_answers = solve_parts(&folder, format, &listing);
            assert!(joined_answers == folder.text("ans"), "{split}");

            let merged = folder.run(&format!("merge -f {format} part1.zst part2.zst part3.zst"));
            assert!(merged.ok().out == folder.text("in"), "{split}");
        }
    }
}

/// Solves each part in the `listing` that `split` printed, and joins the answers.
fn solve_parts(folder: &Folder, format: &str, listing: &str) -> String {
    let mut answers = String::new();
    for line in listing.lines() {
        let mut columns = line.split('\t');
        let part = columns.next().unwrap();
        let first_field = columns.next().unwrap();
        let solve = format!("solve -f {format} {part} --first-field {first_field}");
        answers += &folder.run(&solve).ok().out;
    }
    answers
}

#[test]
fn a_range_of_fields_keeps_their_numbers_and_reads_no_further() {
    let folder = Folder::new();
    folder.write("a", UVA);
    // The second field of this file, which is the fourth in all, is invalid.
    folder.write("b", "1 1\n*\n1 1\nx\n");

    folder.run("solve a --fields 2").ok().prints("Field #2:\n0\n");
    folder.run("tidy a b --fields 2..3 -f uva").ok().prints("1 1\n.\n1 1\n*\n0 0\n");
}

#[test]
fn stats_agree_with_the_answer() {
    let folder = Folder::new();
    folder.run("gen -f noip --size 1MB --density 0..1 -o in --answer ans").ok();
    let answer = folder.read("ans");
    let count_in_answer = |glyph: u8| answer.iter().filter(|&&byte| byte == glyph).count();

    let stats = folder.run("stats in --json").ok().json();

    let hints: Vec<usize> = (b'0'..=b'8').map(count_in_answer).collect();
    assert_eq!(stats["hints"], json!(hints));
    assert_eq!(stats["mines"], count_in_answer(b'*'));
}

/// The file that each line of a report on the folder `set` is about, by its path within `set`.
fn files_in_report(report: &str) -> Vec<String> {
    let mut files = Vec::new();
    for line in report.replace('\\', "/").lines() {
        let (path, _) = line.split_once(':').unwrap();
        files.push(path.strip_prefix("set/").unwrap().to_owned());
    }
    files
}

#[test]
fn a_folders_files_come_in_natural_order_with_its_own_before_its_subfolders() {
    let in_order = ["2.in", "10.in", "z.in", "a/1.in", "a/b/1.in", "b2/1.in", "b10/1.in"];
    let folder = Folder::new();
    for name in in_order.iter().rev() {
        folder.write(&format!("set/{name}"), UVA);
    }

    let report = folder.run("validate set").exits(0).out;

    assert_eq!(files_in_report(&report), in_order);
}

#[test]
fn a_long_list_keeps_its_order_and_its_guards() {
    let inputs: Vec<String> = (1..=4500).map(|number| format!("{number}.in")).collect();
    let folder = Folder::new();
    for name in &inputs {
        folder.write(&format!("set/{name}"), UVA);
    }

    // Two inputs have the same name for their answer.
    folder.write("set/7.in.zst", zstd_at_level_1(UVA.as_bytes()));
    let solved = folder.run("solve set --out-dir out").exits(2);
    solved.says("4500 solved, 1 failed").says("7.ans: two results would share this output");

    fs::remove_file(folder.path("set/7.in.zst")).unwrap();
    let report = folder.run("check set out").exits(0).out;
    assert_eq!(files_in_report(&report), inputs);

    // The first answer is another name for the last input.
    fs::remove_file(folder.path("out/1.ans")).unwrap();
    fs::hard_link(folder.path("set/4500.in"), folder.path("out/1.ans")).unwrap();
    let resumed = folder.run("solve set --out-dir out --skip-existing").exits(2);
    resumed.says("1.ans: the output is the same file as an input").says("4499 skipped");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_in_a_folder_is_solved_even_if_its_name_is_not_unicode() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    let input = folder.path("set/a").join(OsStr::from_bytes(b"\xff.in"));
    let answer = folder.path("out/a").join(OsStr::from_bytes(b"\xff.ans"));
    folder.write("set/a/1.in", UVA);
    fs::write(input, UVA).unwrap();

    folder.run("solve set --out-dir out").exits(0).says("2 solved");

    assert_eq!(fs::read_to_string(answer).unwrap(), UVA_ANSWER);
}

#[test]
fn check_pairs_each_input_with_its_out_file_and_prints_a_line_for_each() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA).write("set/a/2.in", UVA).write("set/a/3.in", UVA);
    folder.run("solve set --out-dir out --out-ext out").exits(0);
    assert_eq!(folder.paths("out"), ["1.out", "a/2.out", "a/3.out"]);
    folder.write("out/a/2.out", "wrong\n");
    fs::remove_file(folder.path("out/a/3.out")).unwrap();

    let report = folder.run("check set out --json").exits(1).out;

    assert_eq!(values_of("verdict", &report), ["accepted", "wrong answer", "missing output"]);
}

#[test]
fn stats_of_a_folder_give_each_files_counts_and_sides() {
    let folder = Folder::new();
    folder.write("set/1.in", "1 3\n*..\n2 1\n.\n.\n0 0\n");

    let mut stats = folder.run("stats set --json").exits(0).json();

    stats["path"] = stats["path"].as_str().unwrap().replace('\\', "/").into();
    let expected = json!({
        "path": "set/1.in",
        "format": "uva",
        "fields": 2,
        "cells": 5,
        "bytes": 20,
        "mines": 1,
        "density": 0.2,
        "rows": { "min": 1, "max": 2 },
        "cols": { "min": 1, "max": 3 },
        "hints": [3, 1, 0, 0, 0, 0, 0, 0, 0],
    });
    assert_eq!(stats, expected);
}

#[test]
fn a_stream_is_split_into_a_given_number_of_parts() {
    let folder = Folder::new();

    let listing = folder.pipe("split --parts 2 -o part{}", "1 1\n*\n1 1\n.\n0 0\n");

    listing.ok().prints("part1\t1\t1\npart2\t2\t1\n");
    assert_eq!(folder.text("part1"), "1 1\n*\n0 0\n");
    assert_eq!(folder.text("part2"), "1 1\n.\n0 0\n");
}
