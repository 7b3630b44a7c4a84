//! No input is dropped in silence, and a fault is called what it is.

use std::io::Write;

use crate::support::{Folder, UVA, UVA_ANSWER};

#[test]
fn a_field_after_the_terminator_is_a_fault_that_tidy_mends() {
    let folder = Folder::new();
    folder.write("ab", UVA.repeat(2)).write("ans", UVA_ANSWER);
    let solved = folder.run("solve ab").exits(1).prints(UVA_ANSWER);
    solved.says("ab:7:1: found another field after `0 0`").says("fieldsweep tidy");
    folder.run("stats ab").exits(1).says("ab:7:1");
    folder.run("check ab ans").exits(2).says("ab:7:1").says("fieldsweep tidy");
    folder.run("solve ab -o out").exits(1);
    assert!(!folder.path("out").exists());
    folder.run("tidy ab").exits(0).says("joined").prints(&(UVA.replace("0 0\n", "") + UVA));
}

#[test]
fn nothing_hides_a_field_after_the_terminator() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}1 1\n.\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let compressed = zstd::encode_all(UVA.as_bytes(), 1).unwrap();
    let far_down = "A note.\n".repeat(100_000) + UVA;
    for (second, line) in [
        ("Second file\n1 1\n.\n".as_bytes(), 8),
        ("\n\u{feff}1,1\r\n.\r\n".as_bytes(), 8),
        (b"0 0\n1 1\n*\n", 8),
        (b"\x1a1 2\n*.\n", 8),
        (far_down.as_bytes(), 100_007),
        (&utf16, 7),
        (&utf16[2..], 7),
        (&compressed, 7),
    ] {
        let ran = folder.pipe("solve", [UVA.as_bytes(), second].concat());
        ran.exits(1).prints(UVA_ANSWER).says(&format!("error: <stdin>:{line}:"));
    }
    let in_utf16 = |note: &str| -> Vec<u8> {
        format!("\u{feff}{UVA}{note}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    folder
        .pipe("solve", [&in_utf16(""), UVA.as_bytes()].concat())
        .exits(1)
        .says("another encoding");
    folder.pipe("solve", in_utf16("以上是样例\n")).exits(0).prints(UVA_ANSWER);
    folder.pipe("solve", "1 1\n?\n0 0\n1 1\n?\n").exits(1).prints("0\n");
    folder.pipe("solve -f codeeval-79", "1,1;*\n0,0;\n1,2;*.\n").exits(1).says(":3:1");
}

#[test]
fn text_after_the_terminator_that_starts_no_field_draws_one_warning() {
    let folder = Folder::new();
    for note in ["That was the sample.\nIt has 2 fields.\n", "0 0\n", UVA_ANSWER] {
        let ran = folder.pipe("solve", UVA.to_owned() + note).exits(0).prints(UVA_ANSWER);
        assert_eq!(ran.says("warning: <stdin>:7:1").err.lines().count(), 1);
    }
}

#[test]
fn a_pipe_is_read_to_its_end() {
    let folder = Folder::new();
    folder.write("ans", UVA_ANSWER);
    let late = |first: &str, second: &str, command: &str| {
        folder.shell(&format!(
            "(printf '{first}'; sleep 0.3; printf '{second}') | fieldsweep {command}"
        ))
    };
    late(UVA, UVA, "solve").exits(1).prints(UVA_ANSWER).says("fieldsweep tidy");
    late(UVA, UVA, "stats").exits(1);
    late(UVA, UVA, "validate").exits(1);
    late(UVA, UVA, "check - ans").exits(2).says("after `0 0`");
    late(UVA, UVA, "tidy").exits(0).says("joined");
    late(r"1 2\n1 5\n0 0\n", r"1 2\n1 5\n", "solve").exits(1);
    let utf16 = |text: &str| {
        text.chars().map(|character| format!(r"\x{:02x}\x00", character as u8)).collect::<String>()
    };
    late(&format!(r"\xff\xfe{}", utf16("1 2\n1 5\n0 0\n")), &utf16("1 2\n1 5\n"), "solve").exits(1);
}

#[test]
fn zeros_and_ones_are_not_taken_for_detectors() {
    let folder = Folder::new();
    let grid = "2 3\n0 1 0\n0 0 1\n";
    for command in ["solve", "solve --fields 1", "stats", "validate", "tidy"] {
        let ran = folder.pipe(command, grid).exits(2).prints("");
        ran.says("--format detector").says("--format beecrowd-2552").says("--format lanqiao-549");
    }
    folder.pipe("solve -f detector", grid).ok().prints("0 2\n");

    // A `5` in a header is no detector, and one in a row counts however late it comes.
    let many = "1 5\n0 1 0 0 0\n".repeat(30_000);
    folder.pipe("solve", &many).exits(2).prints("").says("--format beecrowd-2552");
    let answer = "0 1\n".repeat(30_000) + "1 0\n";
    folder.pipe("solve", many.clone() + "1 2\n5 1\n").ok().prints(&answer);
    folder.pipe("solve", many + "1 2\n0 x\n").exits(1).prints("").says(":60002:3");
}

#[test]
fn a_format_without_a_header_line_has_no_titles() {
    let folder = Folder::new();
    folder.write("fixed.toml", "[input]\nheader = ''\nsize = [2, 3]\n");
    for (format, input, place) in [
        ("grid", "*.o\n...\n...\n", ":1:3"),
        ("exercism", "* o\n   \n", ":1:3"),
        ("fixed.toml", "*.o\n...\n...\n", ":1:3"),
        ("codeeval-79", "l,3;*..\n1,1;*\n", ":1:1"),
    ] {
        folder.pipe(&format!("solve -f {format}"), input).exits(1).prints("").says(place);
    }
}

#[test]
fn an_empty_input_is_a_fault_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("good", UVA_ANSWER);
    for command in ["solve", "solve -f noip", "solve -f a867", "solve -f codeeval-79", "tidy"] {
        for input in ["", "\u{feff}\r\n \n"] {
            folder.pipe(&format!("{command} -o good"), input).exits(1).says("the input is empty");
            assert_eq!(folder.text("good"), UVA_ANSWER);
        }
    }
    folder.pipe("solve -f grid", "").exits(0).prints("");
    folder.pipe("solve -f exercism", "").exits(0).prints("");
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
    folder.shell("tar czf x.tar.gz in && fieldsweep solve <x.tar.gz").exits(1).says("tar archive");
    folder.run("solve x.tar.gz").exits(2).says("--out-dir");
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
