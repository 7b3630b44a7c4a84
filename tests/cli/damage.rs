//! Damage is never taken for data, and no size is without a bound.

use std::io::Write;

use crate::support::{Folder, UVA};

/// A gzip member that stores `text` as it is.
fn stored(text: &str) -> Vec<u8> {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    member.write_all(text.as_bytes()).unwrap();
    member.finish().unwrap()
}

fn without_first_mine(mut bytes: Vec<u8>) -> Vec<u8> {
    let mine = memchr::memmem::find(&bytes, b"\n*").unwrap() + 1;
    bytes[mine] = b'.';
    bytes
}

#[test]
fn stopping_early_verifies_the_member_that_was_used_and_no_other() {
    let folder = Folder::new();
    for more_fields in [0, 400_000] {
        let text = format!("1 2\n*.\n{}", "1 1\n.\n".repeat(more_fields));
        folder.write("bad.gz", without_first_mine(stored(&text)));
        for command in ["solve", "tidy"] {
            folder
                .run(&format!("{command} bad.gz --fields 1"))
                .exits(1)
                .says("gzip stream is broken");
        }
        folder.write("later.gz", [stored(&text), without_first_mine(stored(UVA))].concat());
        folder.run("solve later.gz --fields 1").ok().prints("Field #1:\n*1\n");
    }
    let mut frame = zstd::Encoder::new(Vec::new(), 1).unwrap();
    frame.include_checksum(true).unwrap();
    frame.write_all("1 1\n.\n".repeat(400_000).as_bytes()).unwrap();
    let mut frame = frame.finish().unwrap();
    *frame.last_mut().unwrap() ^= 1;
    folder
        .write("bad.zst", frame)
        .run("solve bad.zst --fields 1")
        .exits(1)
        .says("zstd stream is broken");
}

#[test]
fn a_damaged_output_gets_no_verdict() {
    let folder = Folder::new();
    folder.run("gen --size 1MB --pattern full -o in --answer ans").ok();
    folder.write("ans.gz", without_first_mine(stored(&folder.text("ans"))));
    folder.run("check in ans.gz").exits(2).says("gzip stream is broken");
}

#[test]
fn a_compressed_file_that_is_empty_or_cut_is_broken_and_gets_no_advice_on_formats() {
    let folder = Folder::new();
    folder
        .write("e.zst", "")
        .write("e.gz", "")
        .write("cut.gz", &stored("1 2\n*.\n1 1\n.\n0 0\n")[..22]);
    for name in ["e.zst", "e.gz", "cut.gz"] {
        let ran = folder.run(&format!("solve {name}")).exits(1).says("stream is broken");
        assert!(!ran.err.contains("--format"), "{}", ran.err);
    }
}

#[test]
fn only_a_format_that_reads_the_whole_input_is_suggested() {
    let folder = Folder::new();
    let text = folder.run("gen -f beecrowd-2552 --size 600KB").ok().out;
    let advice = |text: &str| folder.write("in", text).run("solve in -f a867").exits(1).err;
    assert!(advice(&text).contains("--format beecrowd-2552"), "{}", advice(&text));
    assert!(!advice(&(text + "?\n")).contains("--format beecrowd-2552"));
}

#[test]
fn a_tar_archive_that_is_cut_between_entries_is_a_fault() {
    let mut archive = tar::Builder::new(Vec::new());
    for name in ["1.in", "2.in"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(UVA.len() as u64);
        archive.append_data(&mut header, name, UVA.as_bytes()).unwrap();
    }
    let (folder, archive) = (Folder::new(), archive.into_inner().unwrap());
    folder.write("whole.tar", &archive).run("validate whole.tar").exits(0).says("2 valid");
    for len in [1024, 1540, 2048] {
        folder.write("cut.tar", &archive[..len]);
        folder.run("audit cut.tar").exits(1).says("cut short");
        folder.run("validate cut.tar").exits(1).says("cut short");
    }
}

#[test]
fn a_git_lfs_pointer_is_named() {
    let folder = Folder::new();
    folder
        .write("in", UVA)
        .write("lfs", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n");
    folder.run("solve lfs").exits(1).says("Git LFS pointer");
    folder.run("check in lfs").exits(2).says("Git LFS pointer");
}

#[test]
fn a_compressed_file_is_searched_for_its_format_as_far_as_a_plain_one() {
    let folder = Folder::new();
    folder.run("gen --pattern full --size 20MB -o x.zst --answer ans").ok();
    folder.run("check x.zst ans").ok();
}

#[test]
fn a_fixed_size_or_a_text_that_is_too_large_is_refused() {
    let folder = Folder::new();
    folder.write("d/1.in", "*\n");
    for size in ["100000, 100000", "1000000000000, 10000000"] {
        folder.write("f.toml", format!("[input]\nheader = ''\nsize = [{size}]\n"));
        for command in ["statement", "dataset -o out", "audit d", "stress cat"] {
            folder.run(&format!("{command} -f f.toml")).exits(2).says("up to 16777216 cells");
        }
    }
    let spaces = " ".repeat(60_000);
    folder.write(
        "f.toml",
        format!("[input]\nheader = '{{size}} {{mines}}'\nposition = '{{row}}{spaces}{{col}}'"),
    );
    folder.run("gen -f f.toml").exits(2).says("f.toml:3: input.position").says("at most 100 bytes");
    folder
        .write("f.toml", format!("title = '{spaces}'"))
        .run("gen -f f.toml")
        .exits(2)
        .says("at most 4096");
}

#[test]
fn a_huge_field_that_is_given_by_positions_is_not_painted() {
    let folder = Folder::new();
    folder.write("d/1.in", "1000000000000 10000000 2\n1 1\n2 3\n").write("d/1.out", "x\n");
    folder.run("check d/1.in d/1.out -f yandex-27472i").exits(1).shows("wrong answer");
    folder.run("audit d -f yandex-27472i").exits(1).shows("wrong answer");
    let stats = folder.run("stats d/1.in -f yandex-27472i --json").ok().json();
    assert_eq!(stats["hints"], serde_json::json!([10u64.pow(19) - 11, 7, 2, 0, 0, 0, 0, 0, 0]));
    folder.run("dataset -o out --from d -f yandex-27472i").exits(2).says("at most");
}

#[test]
fn sparse_positions_have_the_hints_that_their_rows_have() {
    let folder = Folder::new();
    let generate = "gen --fields 1 --rows 3000 --cols 3000 --pattern clusters --density 0.00004";
    let [listed, rows] = ["yandex-27472i", "uva"].map(|format| {
        folder.run(&format!("{generate} -f {format} -o in")).ok();
        folder.run(&format!("stats in -f {format} --json")).ok().json()
    });
    assert!(listed["hints"] == rows["hints"] && rows["hints"][3] != 0, "{listed}");
}

#[test]
fn a_level_and_a_label_that_have_no_effect_are_pointed_out() {
    let folder = Folder::new();
    folder.run("gen --level 99 -o plain").exits(2).says("found level 99");
    folder.run("gen --level 3 -o plain").exits(0).says("--level has no effect");
    folder.write("f.toml", "[output]\nlabel = '{mines}'");
    folder
        .pipe("solve -f f.toml", "1 1\n*\n")
        .exits(0)
        .prints("{mines}\n*\n")
        .says("`{mines}` is printed as it is");
}

/// Where each member or frame of one of our own files starts, by their magic numbers.
fn member_starts(file: &[u8]) -> Vec<usize> {
    let magics: [&[u8]; 3] = [b"\x1f\x8b\x08\x04", b"\x28\xb5\x2f\xfd", b"\x5c\x2a\x4d\x18"];
    let starts_member = |&at: &usize| magics.iter().any(|magic| file[at..].starts_with(magic));
    (0..file.len()).filter(starts_member).collect()
}

#[test]
fn our_own_compressed_file_is_not_whole_without_all_its_pieces() {
    let folder = Folder::new();
    // Each field has 32 bytes, so every piece ends where a field does.
    let generate = "gen -f noip --rows 4 --cols 6 --answer ans";
    for (name, fields) in [("x.gz", 24_576), ("x.zst", 24_576), ("y.gz", 16_400), ("y.zst", 16_400)]
    {
        folder.run(&format!("{generate} --fields {fields} -o {name}")).ok();
        let whole = folder.read(name);
        let starts = member_starts(&whole);
        assert!(starts.len() >= 3);
        for &cut in &starts[1..] {
            folder.write("cut", &whole[..cut]).run("solve cut").exits(1).says("cut short");
            folder.pipe("solve", &whole[..cut]).exits(1).says("cut short");
            folder.pipe("solve", [&whole[..cut], &whole].concat()).exits(1).says("is broken");
        }
        let twice = folder.text("ans").repeat(2);
        assert!(folder.pipe("solve", whole.repeat(2)).ok().out == twice);
    }
    let whole = folder.read("x.gz");
    let starts = member_starts(&whole);
    let without_second = [&whole[..starts[1]], &whole[starts[2]..]].concat();
    folder.pipe("solve", without_second).exits(1).says("a piece of it is missing");
}

#[test]
fn stray_bytes_after_a_compressed_stream_are_called_that() {
    let folder = Folder::new();
    let frame = zstd::encode_all(UVA.as_bytes(), 1).unwrap();
    for (stream, kind) in [(stored(UVA), "gzip"), (frame, "zstd")] {
        for stray in ["\r\n", UVA] {
            let ran = folder.pipe("solve", [&stream, stray.as_bytes()].concat()).exits(1);
            ran.says(&format!("stray bytes follow a whole {kind} stream"));
        }
    }
}
