//! Large sets: compression, folders, `split`, merging and `stats`.

use std::fs;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde_json::{Value, json};

use crate::support::{Folder, UVA, UVA_ANSWER};

fn zstd_at_level_1(text: &[u8]) -> Vec<u8> {
    zstd::encode_all(text, 1).unwrap()
}

/// Decompresses a file with the library that its name calls for, instead of with the command.
fn decompress(name: &str, compressed: &[u8]) -> Vec<u8> {
    if name.ends_with(".zst") {
        return zstd::decode_all(compressed).unwrap();
    }
    let mut text = Vec::new();
    MultiGzDecoder::new(compressed).read_to_end(&mut text).unwrap();
    text
}

/// One way for `gen` to compress its output.
struct Compressed {
    file: &'static str,
    pattern: &'static str,
    level_flag: &'static str,
}

const COMPRESSED: [Compressed; 6] = [
    Compressed { file: "in.gz", pattern: "mixed", level_flag: "" },
    Compressed { file: "in.gz", pattern: "mixed", level_flag: "--level 6" },
    Compressed { file: "in.zst", pattern: "mixed", level_flag: "--level 5" },
    // Without a level, zstd compresses each of these patterns in a different way.
    Compressed { file: "in.zst", pattern: "mixed", level_flag: "" },
    Compressed { file: "in.zst", pattern: "random", level_flag: "" },
    Compressed { file: "in.zst", pattern: "checker", level_flag: "" },
];

#[test]
fn compressed_output_is_standard_and_the_same_on_any_thread_count() {
    let folder = Folder::new();
    for Compressed { file, pattern, level_flag } in COMPRESSED {
        let generate = format!("gen --size 3MB --pattern {pattern}");
        let text = folder.run(&generate).ok().bytes;

        let command = format!("{generate} {level_flag} -o {file}");
        folder.run(&format!("{command} -j1")).ok();
        let on_one_thread = folder.read(file);
        folder.run(&format!("{command} -j3")).ok();
        let on_three_threads = folder.read(file);

        assert!(on_one_thread == on_three_threads, "{command}");
        assert!(decompress(file, &on_one_thread) == text, "{command}");
        assert!(folder.run(&format!("tidy {file}")).ok().bytes == text, "{command}");
        folder.run(&format!("validate {file}")).ok();
    }
}

/// The length of a zstd file if the zstd library compresses its text again, at level 1.
fn len_at_level_1(compressed: &[u8]) -> usize {
    let text = zstd::decode_all(compressed).unwrap();
    zstd_at_level_1(&text).len()
}

#[track_caller]
fn assert_within_a_tenth_of_level_1(compressed: &[u8], case: &str) {
    let len = compressed.len();
    let reference = len_at_level_1(compressed);
    assert!(len * 10 <= reference * 11, "{case}: {len} bytes against {reference}");
}

/// Generates an input and its answer with these flags, and checks the size of both.
#[track_caller]
fn assert_gen_is_within_a_tenth_of_level_1(flags: &str) {
    let folder = Folder::new();
    folder.run(&format!("gen {flags} -o in.zst --answer ans.zst")).ok();
    assert_within_a_tenth_of_level_1(&folder.read("in.zst"), flags);
    assert_within_a_tenth_of_level_1(&folder.read("ans.zst"), flags);
}

#[test]
fn the_default_zstd_is_at_most_a_tenth_larger_than_level_1() {
    for flags in [
        "--size 4MB --pattern random",
        "--size 4MB --pattern clusters",
        "--size 4MB --pattern mixed",
        "--size 2MB --rows 1..8 --cols 1..8 --density 0.1",
        "--size 2MB -f noip --rows 4 --cols 4 --density 0.5",
        // Here a field with matches is short enough to lie between the compressor's samples.
        "--size 432919 --rows 2854 --cols 1..31 --pattern mixed --density 0.2286 --seed 71",
        // These fields repeat from further back than one piece, so they need `--level`.
        "--size 4MB --pattern empty --level 1",
        "--size 4MB --pattern full --level 1",
        "--size 4MB --pattern checker --level 1",
        "--size 4MB --pattern border --level 1",
        "--size 2MB -f beecrowd-2552 --rows 7 --cols 7 --pattern border --level 1",
    ] {
        assert_gen_is_within_a_tenth_of_level_1(flags);
    }
}

#[test]
fn with_a_level_a_repeated_block_is_at_most_a_tenth_larger_than_level_1() {
    const INPUT_LEN: usize = 4_000_000;
    const TERMINATOR: &[u8] = b"0 0\n";
    let folder = Folder::new();

    for block_len in [10_000, 100_000, 300_000, 400_000] {
        let block = folder.run(&format!("gen --size {block_len}")).ok().bytes;
        let mut input = block.strip_suffix(TERMINATOR).unwrap().repeat(INPUT_LEN / block_len);
        input.extend(TERMINATOR);
        folder.write("in", input);

        for command in ["tidy --level 1", "solve --level 1", "tidy --level 9", "solve --level 9"] {
            folder.run(&format!("{command} in -o out.zst")).ok();
            let case = format!("{command}, with a block of {block_len}");
            assert_within_a_tenth_of_level_1(&folder.read("out.zst"), &case);
        }
    }
}

/// These are texts on which level 1 settles on poor matches.
#[test]
fn with_a_higher_level_periodic_text_is_not_left_to_poor_matches() {
    let folder = Folder::new();
    for format in ["noip", "beecrowd-2552"] {
        let flags = format!("-f {format} --rows 7 --cols 7 --pattern empty --size 3MB --level 9");
        folder.run(&format!("gen {flags} -o in --answer ans.zst")).ok();

        let answer = folder.read("ans.zst");
        assert!(answer.len() * 4 <= len_at_level_1(&answer), "{flags}: {} bytes", answer.len());
    }

    for flags in [
        "--size 2417860 --rows 1..1447 --cols 1..590 --pattern checker --seed 79",
        "--size 344191 --rows 2110 --cols 28 --pattern mixed --seed 52",
    ] {
        assert_gen_is_within_a_tenth_of_level_1(&format!("-f beecrowd-2552 {flags} --level 9"));
    }
}

#[test]
fn every_form_of_compressed_file_that_a_release_wrote_is_still_read() {
    let folder = Folder::new();
    folder.copy_stored("compressed-1", ".");

    for (file, gen_flags) in [
        ("literals.in.zst", "--size 263KB --rows 90..100 --cols 90..100"),
        ("pieces.in.zst", "--size 263KB --rows 1..3 --cols 1..3 --density 0.02"),
        ("long-frame.in.zst", "--size 1200KB --rows 9 --cols 9 --pattern checker"),
        ("members.in.gz", "--size 263KB --density 0.01"),
        ("three-pieces.in.gz", "--size 600KB --rows 30 --cols 30 --pattern checker"),
        ("three-pieces.in.zst", "--size 600KB --rows 30 --cols 30 --pattern checker"),
        ("stream.in.zst", "--size 600KB --rows 30 --cols 30 --pattern checker"),
    ] {
        let stored = folder.run(&format!("tidy {file}")).ok().bytes;
        let generated = folder.run(&format!("gen {gen_flags}")).ok().bytes;
        assert!(stored == generated, "{file}");
    }
}

#[test]
fn a_short_output_is_compressed_as_by_level_1() {
    const CHECKSUM_LEN: usize = 4;
    let folder = Folder::new();

    for flags in ["--rows 9 --cols 9 --pattern checker", "--pattern mixed"] {
        folder.run(&format!("gen -f noip --size 30KB {flags} -o in.zst")).ok();

        let compressed = folder.read("in.zst");
        let text = decompress("in.zst", &compressed);
        let reference = zstd::bulk::compress(&text, 1).unwrap();
        assert_eq!(compressed.len(), reference.len() + CHECKSUM_LEN, "{flags}");
    }
}

#[test]
fn a_damaged_frame_is_never_a_wrong_answer() {
    let folder = Folder::new();
    folder.run("gen --size 1500KB -o in.zst --answer ans").ok();
    let sound = folder.read("in.zst");
    let answer = folder.read("ans");
    let in_headers = 4..24;
    let in_data = (24..sound.len()).step_by(sound.len() / 20);

    for offset in in_headers.chain(in_data) {
        let mut damaged = sound.clone();
        damaged[offset] ^= 0x10;
        folder.write("bad.zst", damaged);

        let solved = folder.run("solve bad.zst -f uva");

        assert!(answer.starts_with(&solved.bytes), "byte {offset}: {}", solved.err);
        if solved.code == Some(0) {
            // A decoder ignores some bits of a header.
            assert!(solved.bytes == answer, "byte {offset}");
        } else {
            solved.exits(1).says("error: bad.zst");
        }
    }
}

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

#[test]
fn a_level_out_of_range_is_refused() {
    let folder = Folder::new();

    folder.run("gen --level 10 -o in.gz").exits(2).says("expected 1 to 9 for gzip");
    folder.run("gen --level 23 -o in.zst").exits(2).says("expected 1 to 22 for zstd");
}

#[test]
fn compression_that_a_name_hides_is_not_valid() {
    let folder = Folder::new();
    folder.write("in", zstd_at_level_1(UVA.as_bytes()));

    folder.run("validate in").exits(1).says("found zstd, expected plain text");
}
