//! Compressed output: that it is standard, how small it is, and that old files are still read.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use crate::support::{Folder, UVA};

pub fn zstd_at_level_1(text: &[u8]) -> Vec<u8> {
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
