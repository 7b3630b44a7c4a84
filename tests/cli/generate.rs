//! `gen`

use fieldsweep::{Format, Generator, Pattern};

use crate::support::{FORMATS, Folder};

#[test]
fn generated_input_is_valid_and_its_answer_right() {
    let folder = Folder::new();
    for format in FORMATS {
        folder
            .run(&format!(
                "gen --format {format} --size 2MB --pattern mixed -o x.in --answer x.ans.zst"
            ))
            .ok();
        folder.run("validate x.in").ok().shows(&format!("valid {format}"));
        let naive = folder.run("solve x.in --engine naive").ok().bytes;
        assert!(zstd::decode_all(&folder.read("x.ans.zst")[..]).unwrap() == naive);
    }
}

#[test]
fn the_flags_mean_what_the_library_does() {
    let detector = Generator::new(Format::Detector)
        .size(4096)
        .rows(3..=3)
        .cols(2..=9)
        .density_range(0.1..=0.4);
    let cases = [
        ("gen", Generator::new(Format::Uva)),
        (
            "gen -f f149 --size 4KiB --rows 3 --cols 2..9 --density 0.1..0.4 --detectors 0.3 --pattern clusters --seed 5",
            detector.detectors(0.3).pattern(Pattern::Clusters).seed(5),
        ),
    ];
    for (args, generator) in cases {
        let mut expected = Vec::new();
        generator.write(&mut expected).unwrap();
        assert_eq!(Folder::new().run(args).ok().bytes, expected);
    }
}

#[test]
fn impossible_arguments_name_their_flag_and_write_nothing() {
    let folder = Folder::new();
    let cases = [
        "--rows 0",
        "--cols 9..3",
        "--density 1.5",
        "--density -1",
        "--size 1XB",
        "--size 1 --fields 1",
        "--answer x",
    ];
    for args in cases {
        folder.run(&format!("gen -o x {args}")).exits(2).says(args.split(' ').next().unwrap());
        assert!(folder.list(".").is_empty());
    }
}
