//! A damaged file is never taken for data, and every size has a limit.

use std::io::Write;

use crate::support::{Folder, UVA};

/// A gzip member that holds `text` uncompressed, so that a test can find and change its bytes.
fn gzip_member(text: &str) -> Vec<u8> {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    member.write_all(text.as_bytes()).unwrap();
    member.finish().unwrap()
}

/// A gzip member of `text` in which one mine has become a safe cell. The text is still well formed,
/// so only the checksum shows the damage.
fn damaged_gzip_member(text: &str) -> Vec<u8> {
    let mut member = gzip_member(text);
    let mine = memchr::memmem::find(&member, b"\n*").unwrap() + 1;
    member[mine] = b'.';
    member
}

/// The offset of each gzip member or zstd frame in a file that fieldsweep compressed.
fn piece_starts(file: &[u8]) -> Vec<usize> {
    const GZIP_MEMBER: &[u8] = b"\x1f\x8b\x08\x04";
    const ZSTD_FRAME: &[u8] = b"\x28\xb5\x2f\xfd";
    const ZSTD_MARK: &[u8] = b"\x5c\x2a\x4d\x18";

    let has_magic_number = |&offset: &usize| {
        [GZIP_MEMBER, ZSTD_FRAME, ZSTD_MARK].iter().any(|magic| file[offset..].starts_with(magic))
    };
    (0..file.len()).filter(has_magic_number).collect()
}

#[test]
fn stopping_early_verifies_the_gzip_member_that_was_used_and_no_other() {
    let folder = Folder::new();
    for more_fields in [0, 400_000] {
        let text = format!("1 2\n*.\n{}", "1 1\n.\n".repeat(more_fields));
        folder.write("bad.gz", damaged_gzip_member(&text));
        folder.write("later.gz", [gzip_member(&text), damaged_gzip_member(UVA)].concat());

        folder.run("solve bad.gz --fields 1").exits(1).says("gzip stream is broken");
        folder.run("tidy bad.gz --fields 1").exits(1).says("gzip stream is broken");
        folder.run("solve later.gz --fields 1").ok().prints("Field #1:\n*1\n");
    }
}

#[test]
fn stopping_early_verifies_the_zstd_frame_that_was_used() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all("1 1\n.\n".repeat(400_000).as_bytes()).unwrap();
    let mut frame = encoder.finish().unwrap();
    // The frame ends with its checksum.
    *frame.last_mut().unwrap() ^= 1;
    let folder = Folder::new();
    folder.write("bad.zst", frame);

    folder.run("solve bad.zst --fields 1").exits(1).says("zstd stream is broken");
}

#[test]
fn a_damaged_output_gets_no_verdict() {
    let folder = Folder::new();
    folder.run("gen --size 1MB --pattern full -o in --answer ans").ok();
    folder.write("ans.gz", damaged_gzip_member(&folder.text("ans")));

    folder.run("check in ans.gz").exits(2).prints("").says("gzip stream is broken");
}

#[test]
fn a_compressed_file_that_is_empty_or_cut_is_broken_and_gets_no_advice_on_formats() {
    let folder = Folder::new();
    folder.write("empty.zst", "");
    folder.write("empty.gz", "");
    folder.write("cut.gz", &gzip_member("1 2\n*.\n1 1\n.\n0 0\n")[..22]);

    for name in ["empty.zst", "empty.gz", "cut.gz"] {
        let ran = folder.run(&format!("solve {name}"));
        ran.exits(1).says("stream is broken").does_not_say("--format");
    }
}

#[test]
fn only_a_format_that_reads_the_whole_input_is_suggested() {
    let folder = Folder::new();
    let text = folder.run("gen -f beecrowd-2552 --size 600KB").ok().out;
    folder.write("whole", &text);
    folder.write("bad-end", text + "?\n");

    folder.run("solve whole -f a867").exits(1).says("--format beecrowd-2552");
    folder
        .run("solve bad-end -f a867")
        .exits(1)
        .says("error: bad-end:1:")
        .does_not_say("--format beecrowd-2552");
}

#[test]
fn a_tar_archive_that_is_cut_between_entries_is_a_fault() {
    let mut builder = tar::Builder::new(Vec::new());
    for name in ["1.in", "2.in"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(UVA.len() as u64);
        builder.append_data(&mut header, name, UVA.as_bytes()).unwrap();
    }
    let archive = builder.into_inner().unwrap();
    let folder = Folder::new();
    folder.write("whole.tar", &archive);
    folder.run("validate whole.tar").exits(0).says("2 valid");

    // An entry takes 1024 bytes. The cuts are after the first, within the second's data, and before
    // the end mark.
    for len in [1024, 1540, 2048] {
        folder.write("cut.tar", &archive[..len]);
        folder.run("audit cut.tar").exits(1).says("cut short");
        folder.run("validate cut.tar").exits(1).says("cut short");
    }
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let folder = Folder::new();
    folder.write("in", UVA);
    folder.write("lfs", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n");

    folder.run("solve lfs").exits(1).says("Git LFS pointer");
    folder.run("check in lfs").exits(2).says("Git LFS pointer");
}

#[test]
fn a_compressed_file_is_searched_for_its_format_as_far_as_a_plain_one() {
    let folder = Folder::new();
    // With no safe cell, only the `0 0` at the very end shows that the format is uva.
    folder.run("gen --pattern full --size 20MB -o x.zst --answer ans").ok();

    folder.run("check x.zst ans").ok().prints("accepted\n");
}

#[test]
fn a_fixed_size_that_is_too_large_is_refused() {
    let folder = Folder::new();
    folder.write("d/1.in", "*\n");
    for size in ["100000, 100000", "1000000000000, 10000000"] {
        folder.write("f.toml", format!("[input]\nheader = ''\nsize = [{size}]\n"));

        for command in ["statement", "dataset -o out", "audit d", "stress cat"] {
            folder.run(&format!("{command} -f f.toml")).exits(2).says("up to 16777216 cells");
        }
    }
}

#[test]
fn a_text_that_is_too_long_in_a_format_file_is_refused() {
    let folder = Folder::new();
    let spaces = " ".repeat(60_000);
    folder.write(
        "position.toml",
        format!("[input]\nheader = '{{size}} {{mines}}'\nposition = '{{row}}{spaces}{{col}}'"),
    );
    folder.write("title.toml", format!("title = '{spaces}'"));

    folder
        .run("gen -f position.toml")
        .exits(2)
        .says("position.toml:3: input.position")
        .says("at most 100 bytes");
    folder.run("gen -f title.toml").exits(2).says("at most 4096");
}

#[test]
fn a_huge_field_that_is_given_by_positions_is_not_painted() {
    let folder = Folder::new();
    folder.write("d/1.in", "1000000000000 10000000 2\n1 1\n2 3\n");
    folder.write("d/1.out", "x\n");

    folder.run("check d/1.in d/1.out -f yandex-27472i").exits(1).shows("wrong answer");
    folder.run("audit d -f yandex-27472i").exits(1).shows("wrong answer");
    folder.run("dataset -o out --from d -f yandex-27472i").exits(2).says("at most");

    let stats = folder.run("stats d/1.in -f yandex-27472i --json").ok().json();
    // Two cells are mines, and nine touch a mine.
    let zeros = 10u64.pow(19) - 2 - 9;
    assert_eq!(stats["hints"], serde_json::json!([zeros, 7, 2, 0, 0, 0, 0, 0, 0]));
}

#[test]
fn sparse_positions_have_the_hints_that_their_rows_have() {
    let folder = Folder::new();
    let generate = "gen --fields 1 --rows 3000 --cols 3000 --pattern clusters --density 0.00004";
    folder.run(&format!("{generate} -f yandex-27472i -o positions")).ok();
    folder.run(&format!("{generate} -f uva -o rows")).ok();

    let of_positions = folder.run("stats positions -f yandex-27472i --json").ok().json();
    let of_rows = folder.run("stats rows -f uva --json").ok().json();

    assert_eq!(of_positions["hints"], of_rows["hints"]);
    let threes = of_rows["hints"][3].as_u64().unwrap();
    assert!(threes > 0, "the mines do not crowd each other: {of_rows}");
}

#[test]
fn a_level_that_has_no_effect_is_pointed_out() {
    let folder = Folder::new();
    folder.run("gen --level 99 -o plain").exits(2).says("found level 99");
    folder.run("gen --level 3 -o plain").exits(0).says("--level has no effect");
}

#[test]
fn an_unknown_placeholder_in_a_label_is_pointed_out() {
    let folder = Folder::new();
    folder.write("f.toml", "[output]\nlabel = '{mines}'");

    let ran = folder.pipe("solve -f f.toml", "1 1\n*\n");

    ran.exits(0).prints("{mines}\n*\n").says("`{mines}` is printed as it is");
}

/// Generates a compressed input of `fields` fields with its answer in `ans`, and returns its bytes.
/// Each field has 32 bytes, so every piece ends where a field does, and only the pieces' marks can
/// show that one is missing.
fn generate_in_pieces(folder: &Folder, name: &str, fields: u64) -> Vec<u8> {
    let shape = format!("-f noip --rows 4 --cols 6 --fields {fields}");
    folder.run(&format!("gen {shape} -o {name} --answer ans")).ok();
    folder.read(name)
}

const FIELDS_IN_THREE_FULL_PIECES: u64 = 24_576;
const FIELDS_IN_JUST_OVER_TWO_PIECES: u64 = 16_400;

#[test]
fn our_own_compressed_file_is_not_whole_without_its_last_pieces() {
    let folder = Folder::new();
    for fields in [FIELDS_IN_THREE_FULL_PIECES, FIELDS_IN_JUST_OVER_TWO_PIECES] {
        for name in ["x.gz", "x.zst"] {
            let whole = generate_in_pieces(&folder, name, fields);
            let starts = piece_starts(&whole);
            assert!(starts.len() >= 3, "{name}: {starts:?}");

            for &len in &starts[1..] {
                let cut = &whole[..len];
                folder.write("cut", cut);
                folder.run("solve cut").exits(1).says("cut short");
                folder.pipe("solve", cut).exits(1).says("cut short");
                folder.pipe("solve", [cut, &whole].concat()).exits(1).says("is broken");
            }

            let two_files_joined = folder.pipe("solve", whole.repeat(2)).ok();
            assert!(two_files_joined.out == folder.text("ans").repeat(2), "{name}");
        }
    }
}

#[test]
fn our_own_compressed_file_is_not_whole_without_a_middle_piece() {
    let folder = Folder::new();
    let whole = generate_in_pieces(&folder, "x.gz", FIELDS_IN_THREE_FULL_PIECES);
    let starts = piece_starts(&whole);
    let without_second = [&whole[..starts[1]], &whole[starts[2]..]].concat();

    folder.pipe("solve", without_second).exits(1).says("a piece of it is missing");
}

#[test]
fn stray_bytes_after_a_compressed_stream_are_called_that() {
    let folder = Folder::new();
    let gzip = gzip_member(UVA);
    let zstd = zstd::encode_all(UVA.as_bytes(), 1).unwrap();

    for stray in [b"\r\n", UVA.as_bytes()] {
        let after_gzip = folder.pipe("solve", [&gzip, stray].concat());
        after_gzip.exits(1).says("stray bytes follow a whole gzip stream");

        let after_zstd = folder.pipe("solve", [&zstd, stray].concat());
        after_zstd.exits(1).says("stray bytes follow a whole zstd stream");
    }
}
