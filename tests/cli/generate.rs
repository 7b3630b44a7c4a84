//! `gen`: what it writes, and which flags it refuses.

use fieldsweep::{Format, Generator, Pattern};

use crate::support::{FORMATS, Folder};

fn bytes_from(generator: &Generator) -> Vec<u8> {
    let mut bytes = Vec::new();
    generator.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn generated_input_is_valid_and_its_answer_right() {
    let folder = Folder::new();
    for format in FORMATS {
        let flags = format!("--format {format} --size 2MB --pattern mixed");
        folder.run(&format!("gen {flags} -o x.in --answer x.ans.zst")).ok();

        folder.run("validate x.in").ok().shows(&format!("valid {format}"));
        let answer = zstd::decode_all(&folder.read("x.ans.zst")[..]).unwrap();
        let naive_answer = folder.run("solve x.in --engine naive").ok().bytes;
        assert!(answer == naive_answer, "{format}");
    }
}

#[test]
fn the_defaults_are_those_of_the_library() {
    let ran = Folder::new().run("gen").ok();

    assert_eq!(ran.bytes, bytes_from(&Generator::new(Format::Uva)));
}

#[test]
fn the_flags_mean_what_the_library_does() {
    let args = "gen -f f149 --size 4KiB --rows 3 --cols 2..9 --density 0.1..0.4 --detectors 0.3 \
                --pattern clusters --seed 5";
    let generator = Generator::new(Format::Detector)
        .size(4096)
        .rows(3..=3)
        .cols(2..=9)
        .density_range(0.1..=0.4)
        .detectors(0.3)
        .pattern(Pattern::Clusters)
        .seed(5);

    let ran = Folder::new().run(args).ok();

    assert_eq!(ran.bytes, bytes_from(&generator));
}

#[test]
fn impossible_arguments_name_their_flag_and_write_nothing() {
    struct Case {
        flags: &'static str,
        message: &'static str,
    }
    let cases = [
        Case { flags: "--rows 0", message: "--rows: expected 1 to 1000000000000" },
        Case { flags: "--cols 9..3", message: "--cols: the range 9..3 is empty" },
        Case { flags: "--density 1.5", message: "--density: found 1.5, expected 0 to 1" },
        Case { flags: "--density -1", message: "--density: found -1, expected 0 to 1" },
        Case { flags: "--size 1XB", message: "'--size <BYTES>': expected a size such as" },
        Case { flags: "--size 1 --fields 1", message: "'--size <BYTES>' cannot be used with" },
        Case { flags: "--answer x", message: "--answer: the answer cannot go where the input" },
    ];
    let folder = Folder::new();
    for Case { flags, message } in cases {
        folder.run(&format!("gen -o x {flags}")).exits(2).says(message);
        assert!(folder.list(".").is_empty(), "{flags}");
    }
}
