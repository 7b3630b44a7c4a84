//! Large sets: compression, folders, `split`, merging and `stats`.

use std::io::Read;

use crate::support::{Folder, UVA, UVA_ANSWER};

#[test]
fn compressed_output_is_standard_and_the_same_on_any_thread_count() {
    let folder = Folder::new();
    let levels = [("zst", ""), ("zst", "--level 5"), ("gz", ""), ("gz", "--level 6")];
    // By default, each of these patterns is compressed in another way.
    let others = ["random", "checker"].map(|pattern| (pattern, levels[0]));
    for (pattern, (name, level)) in levels.map(|level| ("mixed", level)).into_iter().chain(others) {
        let command = format!("gen --size 3MB --pattern {pattern}");
        let text = folder.run(&command).ok().bytes;
        let [one, three] = [1, 3].map(|threads| {
            folder.run(&format!("{command} -j{threads} {level} -o in.{name}")).ok();
            folder.read(&format!("in.{name}"))
        });
        let mut decoded = Vec::new();
        match name {
            "zst" => decoded = zstd::decode_all(&one[..]).unwrap(),
            _ => _ = flate2::read::MultiGzDecoder::new(&one[..]).read_to_end(&mut decoded).unwrap(),
        }
        assert!(one == three && decoded == text, "{pattern} {name} {level}");
        assert!(folder.run(&format!("tidy in.{name}")).ok().bytes == text);
        folder.run(&format!("validate in.{name}")).ok();
    }
}

fn len_at_level_1(compressed: &[u8]) -> usize {
    zstd::encode_all(&zstd::decode_all(compressed).unwrap()[..], 1).unwrap().len()
}

fn assert_within_a_tenth(ours: &[u8], case: &str) {
    let plain = len_at_level_1(ours);
    assert!(ours.len() * 10 <= plain * 11, "{case}: {} against {plain}", ours.len());
}

#[test]
fn the_default_zstd_is_at_most_a_tenth_larger_than_level_1() {
    let folder = Folder::new();
    // Fields of these patterns repeat from further back than a piece, for which there is `--level`.
    let repeating = ["empty", "full", "checker", "border"].map(|name| format!("{name} --level 1"));
    let patterns = ["random", "clusters", "mixed"].map(String::from).into_iter().chain(repeating);
    let hard_cases = [
        "--size 2MB --rows 1..8 --cols 1..8 --density 0.1",
        "--size 2MB -f noip --rows 4 --cols 4 --density 0.5",
        "--size 2MB -f beecrowd-2552 --rows 7 --cols 7 --pattern border --level 1",
        // A field with matches is short enough to lie between a few samples.
        "--size 432919 --rows 2854 --cols 1..31 --pattern mixed --density 0.2286 --seed 71",
    ];
    let patterns = patterns.map(|pattern| format!("--size 4MB --pattern {pattern}"));
    for case in patterns.chain(hard_cases.map(String::from)) {
        folder.run(&format!("gen {case} -o in.zst --answer ans.zst")).ok();
        for ours in ["in.zst", "ans.zst"].map(|name| folder.read(name)) {
            assert_within_a_tenth(&ours, &case);
        }
    }
}

#[test]
fn with_a_level_a_repeated_block_is_at_most_a_tenth_larger_than_level_1() {
    let folder = Folder::new();
    for size in [10_000, 100_000, 300_000, 400_000] {
        let block = folder.run(&format!("gen --size {size}")).ok().bytes;
        let fields = block.strip_suffix(b"0 0\n").unwrap().repeat(4_000_000 / size);
        folder.write("in", [&fields[..], b"0 0\n"].concat());
        for command in ["tidy --level 1", "solve --level 1", "tidy --level 9", "solve --level 9"] {
            folder.run(&format!("{command} in -o out.zst")).ok();
            assert_within_a_tenth(&folder.read("out.zst"), &format!("{command} {size}"));
        }
    }
}

/// These are texts on which level 1 settles on poor matches.
#[test]
fn with_a_higher_level_periodic_text_is_not_left_to_poor_matches() {
    let folder = Folder::new();
    for format in ["noip", "beecrowd-2552"] {
        let case = format!("-f {format} --rows 7 --cols 7 --pattern empty --size 3MB --level 9");
        folder.run(&format!("gen {case} -o in --answer ans.zst")).ok();
        let ours = folder.read("ans.zst");
        assert!(ours.len() * 4 <= len_at_level_1(&ours), "{case}: {}", ours.len());
    }
    let hard_cases = [
        "--size 2417860 --rows 1..1447 --cols 1..590 --pattern checker --seed 79",
        "--size 344191 --rows 2110 --cols 28 --pattern mixed --seed 52",
    ];
    for case in hard_cases {
        folder
            .run(&format!("gen -f beecrowd-2552 {case} --level 9 -o in.zst --answer ans.zst"))
            .ok();
        for name in ["in.zst", "ans.zst"] {
            assert_within_a_tenth(&folder.read(name), case);
        }
    }
}

#[test]
fn every_form_of_compressed_file_that_a_release_wrote_is_still_read() {
    let stored = crate::support::tree(&crate::support::project("tests/stored/compressed-1"));
    let cases = [
        ("literals.in.zst", "--size 263KB --rows 90..100 --cols 90..100"),
        ("pieces.in.zst", "--size 263KB --rows 1..3 --cols 1..3 --density 0.02"),
        ("long-frame.in.zst", "--size 1200KB --rows 9 --cols 9 --pattern checker"),
        ("members.in.gz", "--size 263KB --density 0.01"),
        ("three-pieces.in.gz", "--size 600KB --rows 30 --cols 30 --pattern checker"),
        ("three-pieces.in.zst", "--size 600KB --rows 30 --cols 30 --pattern checker"),
        ("stream.in.zst", "--size 600KB --rows 30 --cols 30 --pattern checker"),
    ];
    let folder = Folder::new();
    for (name, arguments) in cases {
        let text = folder.write(name, &stored[name]).run(&format!("tidy {name}")).ok().bytes;
        assert!(text == folder.run(&format!("gen {arguments}")).ok().bytes, "{name}");
    }
}

#[test]
fn a_short_output_is_compressed_as_by_level_1() {
    let folder = Folder::new();
    for case in ["--rows 9 --cols 9 --pattern checker", "--pattern mixed"] {
        folder.run(&format!("gen -f noip --size 30KB {case} -o in.zst")).ok();
        let ours = folder.read("in.zst");
        let plain = zstd::bulk::compress(&zstd::decode_all(&ours[..]).unwrap(), 1).unwrap();
        let checksum_len = 4;
        assert_eq!(ours.len(), plain.len() + checksum_len, "{case}");
    }
}

#[test]
fn a_damaged_frame_is_never_a_wrong_answer() {
    let folder = Folder::new();
    folder.run("gen --size 1500KB -o in.zst --answer ans").ok();
    let (good, answer) = (folder.read("in.zst"), folder.read("ans"));
    for at in (4..24).chain((24..good.len()).step_by(good.len() / 20)) {
        let mut bad = good.clone();
        bad[at] ^= 0x10;
        let ran = folder.write("bad.zst", bad).run("solve bad.zst -f uva");
        assert!(
            answer.starts_with(&ran.bytes) && (ran.code == Some(1) || ran.bytes == answer),
            "byte {at}: {}",
            ran.err
        );
    }
}

#[test]
fn a_folder_is_mirrored_past_a_bad_file_and_resumed() {
    let folder = Folder::new();
    folder
        .write("set/1.in", UVA)
        .write("set/2.in", "1 1\nx\n")
        .write("set/deep/3.in.zst", zstd::encode_all(UVA.as_bytes(), 1).unwrap());
    folder.run("solve set --out-dir out").exits(1).says("2.in:2:1");
    assert_eq!(Vec::from_iter(folder.tree("out").into_keys()), ["1.ans", "deep/3.ans"]);
    assert_eq!(folder.run("validate set --json").exits(1).out.lines().count(), 3);

    folder.write("set/2.in", UVA).write("out/1.ans", "kept\n");
    folder.run("solve set --out-dir out --skip-existing").exits(0);
    assert_eq!([folder.text("out/1.ans"), folder.text("out/2.ans")], ["kept\n", UVA_ANSWER]);
    folder.run("check set out").exits(1).shows("1.");
    folder.run("solve set --out-dir out --force").exits(0);
    folder.run("check set out").exits(0);
    folder.run("solve set --out-dir out/1.ans").exits(2).says("1.ans: cannot make the folder");
}

#[test]
fn the_parts_answers_join_into_the_whole_answer_and_the_parts_into_the_input() {
    let folder = Folder::new();
    for format in ["uva", "noip", "detector", "beecrowd-2552", "codequest-2019-13", "tcss360"] {
        folder.run(&format!("gen -f {format} --size 700KB -o in --answer ans")).ok();
        for how in ["--parts 3", "--size 300KB"] {
            let listing =
                folder.run(&format!("split in -f {format} {how} -o part{{}}.zst --force")).ok().out;
            let parts: Vec<Vec<&str>> =
                listing.lines().map(|line| line.split('\t').collect()).collect();
            let answer = |part: &Vec<&str>| {
                folder
                    .run(&format!("solve -f {format} {} --first-field {}", part[0], part[1]))
                    .ok()
                    .out
            };
            assert!(
                parts.len() == 3
                    && parts.iter().map(answer).collect::<String>() == folder.text("ans"),
                "{format} {how}"
            );
            assert!(
                folder.run(&format!("merge -f {format} part1.zst part2.zst part3.zst")).ok().out
                    == folder.text("in")
            );
        }
    }
}

#[test]
fn a_range_of_fields_keeps_their_numbers_and_reads_no_further() {
    let folder = Folder::new();
    folder.write("a", UVA).write("b", "1 1\n*\n1 1\nx\n");
    folder.run("solve a --fields 2").ok().prints("Field #2:\n0\n");
    folder.run("tidy a b --fields 2..3 -f uva").ok().prints("1 1\n.\n1 1\n*\n0 0\n");
}

#[test]
fn stats_agree_with_the_answer() {
    let folder = Folder::new();
    folder.run("gen -f noip --size 1MB --density 0..1 -o in --answer ans").ok();
    let (stats, answer) = (folder.run("stats in --json").ok().json(), folder.read("ans"));
    let count = |byte| answer.iter().filter(|&&found| found == byte).count();
    assert_eq!(stats["mines"], count(b'*'));
    assert_eq!(stats["hints"], serde_json::json!(Vec::from_iter((b'0'..=b'8').map(count))));
}

#[test]
fn a_folders_files_come_in_natural_order_with_its_own_before_its_subfolders() {
    let (folder, names) =
        (Folder::new(), ["2.in", "10.in", "z.in", "a/1.in", "a/b/1.in", "b2/1.in", "b10/1.in"]);
    names.iter().rev().for_each(|name| _ = folder.write(&format!("set/{name}"), UVA));
    let report = folder.run("validate set").exits(0).out.replace('\\', "/");
    let listed: Vec<&str> = report.lines().map(|line| &line[4..line.find(':').unwrap()]).collect();
    assert_eq!(listed, names);
}

#[test]
fn a_long_list_keeps_its_order_and_its_guards() {
    let (folder, last) = (Folder::new(), 4500);
    (1..=last).for_each(|number| _ = folder.write(&format!("set/{number}.in"), UVA));
    folder.write("set/7.in.zst", zstd::encode_all(UVA.as_bytes(), 1).unwrap());
    let solved = folder.run("solve set --out-dir out").exits(2).says("4500 solved, 1 failed");
    solved.says("7.ans: two results would share this output");
    std::fs::remove_file(folder.path("set/7.in.zst")).unwrap();
    let report = folder.run("check set out").exits(0).out;
    let numbers = report.lines().map(|line| line[4..line.find('.').unwrap()].parse().unwrap());
    assert_eq!(numbers.collect::<Vec<u32>>(), Vec::from_iter(1..=last));

    std::fs::remove_file(folder.path("out/1.ans")).unwrap();
    std::fs::hard_link(folder.path("set/4500.in"), folder.path("out/1.ans")).unwrap();
    let resumed = folder.run("solve set --out-dir out --skip-existing").exits(2);
    resumed.says("1.ans: the output is the same file as an input").says("4499 skipped");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_in_a_folder_is_solved_even_if_its_name_is_not_unicode() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    folder.write("set/a/1.in", UVA);
    let name = |name: &[u8]| std::ffi::OsStr::from_bytes(name).to_owned();
    std::fs::write(folder.path("set/a").join(name(b"\xff.in")), UVA).unwrap();
    folder.run("solve set --out-dir out").exits(0).says("2 solved");
    let answer = std::fs::read_to_string(folder.path("out/a").join(name(b"\xff.ans")));
    assert_eq!(answer.unwrap(), crate::support::UVA_ANSWER);
}

#[test]
fn check_pairs_each_input_with_its_out_file_and_prints_a_line_for_each() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA).write("set/a/2.in", UVA).write("set/a/3.in", UVA);
    folder.run("solve set --out-dir out --out-ext out").exits(0);
    assert_eq!(Vec::from_iter(folder.tree("out").into_keys()), ["1.out", "a/2.out", "a/3.out"]);
    std::fs::remove_file(folder.path("out/a/3.out")).unwrap();
    let report = folder.write("out/a/2.out", "wrong\n").run("check set out --json").exits(1).out;
    let verdict = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["verdict"].take();
    let verdicts: Vec<_> = report.lines().map(verdict).collect();
    assert_eq!(verdicts, ["accepted", "wrong answer", "missing output"]);
}

#[test]
fn stats_of_a_folder_give_each_files_counts_and_sides() {
    let folder = Folder::new();
    folder.write("set/1.in", "1 3\n*..\n2 1\n.\n.\n0 0\n");
    let stats = folder.run("stats set --json").exits(0).json();
    let expected = serde_json::json!({
        "path": stats["path"], "format": "uva", "fields": 2, "cells": 5, "bytes": 20, "mines": 1,
        "density": 0.2, "rows": { "min": 1, "max": 2 }, "cols": { "min": 1, "max": 3 },
        "hints": [3, 1, 0, 0, 0, 0, 0, 0, 0],
    });
    assert_eq!(stats, expected);
}

#[test]
fn a_stream_is_split_into_a_given_number_of_parts() {
    let folder = Folder::new();
    let listing = folder.pipe("split --parts 2 -o part{}", "1 1\n*\n1 1\n.\n0 0\n");
    listing.ok().prints("part1\t1\t1\npart2\t2\t1\n");
    assert_eq!([folder.text("part1"), folder.text("part2")], ["1 1\n*\n0 0\n", "1 1\n.\n0 0\n"]);
}

#[test]
fn a_level_out_of_range_and_compression_that_a_name_hides_are_refused() {
    let folder = Folder::new();
    folder.run("gen --level 10 -o in.gz").exits(2).says("expected 1 to 9 for gzip");
    folder.run("gen --level 23 -o in.zst").exits(2).says("expected 1 to 22 for zstd");
    folder.write("in", zstd::encode_all(UVA.as_bytes(), 1).unwrap());
    folder.run("validate in").exits(1).says("found zstd, expected plain text");
}
