//! No input is dropped in silence, and a fault is called what it is.

use std::io::Write;

use crate::support::{Folder, UVA, UVA_ANSWER};

#[test]
fn tidy_joins_the_fields_after_a_terminator_and_solve_says_so() {
    let folder = Folder::new();
    folder.write("ab", UVA.repeat(2));
    folder.run("solve ab").exits(0).says("fieldsweep tidy");
    folder.run("tidy ab").exits(0).says("joined").prints(&(UVA.replace("0 0\n", "") + UVA));
}

#[test]
fn what_must_see_the_whole_input_waits_for_the_end_of_a_pipe() {
    let folder = Folder::new();
    folder.write("ans", UVA_ANSWER);
    let late = |first: &str, second: &str, command: &str| {
        folder.shell(&format!(
            "(printf '{first}'; sleep 0.3; printf '{second}') | fieldsweep {command}"
        ))
    };
    late(UVA, UVA, "solve --strict").exits(1);
    late(UVA, UVA, "validate").exits(1);
    late(UVA, UVA, "check - ans").says("after `0 0`");
    late(UVA, UVA, "tidy").exits(0).says("joined");
    late(r"1 2\n1 5\n0 0\n", r"1 2\n1 5\n", "solve").exits(1);
    let utf16 = |text: &str| {
        text.chars().map(|character| format!(r"\x{:02x}\x00", character as u8)).collect::<String>()
    };
    late(&format!(r"\xff\xfe{}", utf16("1 2\n1 5\n0 0\n")), &utf16("1 2\n1 5\n"), "solve").exits(1);
}

#[test]
fn help_fits_the_fault() {
    let folder = Folder::new();
    folder.pipe("solve", "1 1\n*\n2 2\n**\n").exits(1).says("was read as noip");
    assert!(
        !folder.pipe("solve", "1 3\n*  \n0 0\n").exits(1).says("space").err.contains("swapped")
    );
    folder.pipe("solve", "2 2 *. .. 0 0").exits(1).says("line ends");
    folder.write("in", UVA).write("xz", b"\xfd7zXZ\0\0\x04");
    folder.run("check in xz").exits(2).says("xz");
    folder.pipe("check in", "Field #1:\n*\x001\n").exits(1).shows(r"got \x00");
    folder.shell("tar czf x.tar.gz in && fieldsweep solve x.tar.gz").exits(1).says("tar archive");
    folder.run("solve in -o missing/x").exits(2).says("No such file or directory");
}

#[test]
fn gzip_may_be_padded_with_zeros() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(UVA.as_bytes()).unwrap();
    Folder::new()
        .pipe("solve", [encoder.finish().unwrap(), vec![0; 512]].concat())
        .ok()
        .prints(UVA_ANSWER);
}

#[test]
fn bench_times_the_text_of_a_compressed_file() {
    let folder = Folder::new();
    folder.run("gen --size 200KB -o in.zst").ok();
    folder.run("bench in.zst").exits(0).shows("201.3 kB");
}
