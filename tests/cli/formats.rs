//! Built-in formats and format files, in every command.

use std::{fs, io};

use fieldsweep::{Format, Solver};

use crate::support::{Folder, project};

/// The format files in `tests/stored/format-1`, each with an input and its answer.
const STORED_FORMATS: [&str; 2] = ["grid", "positions"];

/// The names of the built-in formats.
pub fn built_in() -> Vec<String> {
    let names: Vec<String> = Format::built_in().map(|format| format.to_string()).collect();
    assert!(!names.is_empty());
    names
}

#[test]
fn version_1_format_files_keep_their_meaning() {
    let folder = Folder::new();
    folder.copy_stored("format-1", ".");

    for name in STORED_FORMATS {
        let answer = folder.text(&format!("{name}.ans"));
        folder.run(&format!("validate {name}.in -f {name}.toml")).ok();
        folder.run(&format!("solve {name}.in -f {name}.toml")).ok().prints(&answer);
    }
}

#[test]
fn every_built_in_format_is_listed() {
    let listing = Folder::new().run("formats").ok().out;

    let first_column: Vec<&str> =
        listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(first_column, built_in());
}

#[test]
fn a_built_in_format_is_the_file_that_is_printed_for_it() {
    let folder = Folder::new();
    for name in built_in() {
        let printed = folder.run(&format!("formats {name}")).ok().out;
        folder.write("copy.toml", printed);

        folder.run(&format!("gen -f {name} --seed 4 -o in --answer ans")).ok();
        folder.run("gen -f copy.toml --seed 4").ok().prints(&folder.text("in"));

        if name == "p2670" {
            // `gen` writes ten fields wherever the format can hold them, but this judge gives one.
            folder.run("gen -f p2670 --fields 1 -o in --answer ans").ok();
        }
        folder.run("validate in -f copy.toml").ok();
        folder.run("solve in -f copy.toml --engine naive").ok().prints(&folder.text("ans"));
        folder.run(&format!("check in ans -f {name}")).ok();
    }
}

#[test]
fn a_seed_lays_the_same_mines_in_every_format_and_conversion_agrees() {
    let folder = Folder::new();
    for name in built_in() {
        // This format has no hints, and cannot be converted.
        if name == "detector" {
            continue;
        }
        // The format a867 has a fixed size.
        let size = if name == "a867" { "--rows 15 --cols 30" } else { "--rows 9 --cols 9" };
        let generate = format!("gen --fields 1 --seed 8 {size}");
        let in_uva = folder.run(&format!("{generate} -f uva")).ok().out;
        let in_format = folder.run(&format!("{generate} -f {name}")).ok().out;

        folder.pipe(&format!("convert --to {name}"), &in_uva).ok().prints(&in_format);
        folder.pipe(&format!("convert -f {name} --to uva"), &in_format).ok().prints(&in_uva);
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let folder = Folder::new();
    folder
        .pipe("convert --to d625", "1 2\n*?\n")
        .exits(1)
        .says("d625 cannot hold a field of 1x2, only squares");
    folder.run("gen -f abc075b --fields 2").exits(2).says("abc075b input holds exactly one field");
}

#[test]
fn a_file_in_another_layout_is_told_only_of_formats_that_read_it() {
    let folder = Folder::new();
    let without_spaces = folder.pipe("solve -f exercism", "*.\n").exits(1).says("--format grid");
    assert!(!without_spaces.err.contains("uva"), "{}", without_spaces.err);

    let with_header = folder.pipe("solve -f grid", "1 1\n*\n0 0\n").exits(1);
    let with_header = with_header.says("this format has no header").says("--format uva");
    assert!(!with_header.err.contains("detector"), "{}", with_header.err);
}

#[test]
fn a_long_row_of_wide_glyphs_is_quoted_in_whole_characters() {
    let folder = Folder::new();
    folder.write("wide.toml", "[output]\nzero = '⬜'\n");
    folder.write("in", format!("1 20\n{}\n", ".".repeat(20)));
    let checked = folder.pipe("check in -f wide.toml", format!("1{}\n", "⬜".repeat(19))).exits(1);
    let quote = format!("`{}[...]`", "⬜".repeat(13));
    assert!(checked.out.contains(&quote), "{}", checked.out);
}

#[test]
fn a_bad_format_file_is_exit_2_with_its_line_and_key() {
    let folder = Folder::new();
    folder.write("bad.toml", "[input]\nfields = 'many'\n");

    folder.run("gen -f bad.toml").exits(2).says("bad.toml:2: input.fields").says("zeros");
}

#[test]
fn an_input_in_another_built_in_format_is_named() {
    Folder::new().pipe("solve", "2 2\n#.\n..\n").exits(1).says("abc075b");
}

#[test]
fn a_dataset_needs_no_format_file() {
    let folder = Folder::new();
    for name in STORED_FORMATS {
        let format_file = project(&format!("tests/stored/format-1/{name}.toml"));
        folder.write("own.toml", fs::read(format_file).unwrap());
        let flags = "-f own.toml --layout domjudge --max-bytes 20000";
        folder.run(&format!("dataset -o {name} {flags}")).ok();

        fs::remove_file(folder.path("own.toml")).unwrap();

        folder.run(&format!("audit {name} --strict")).ok();
        #[cfg(unix)]
        folder.run(&format!("judge {name} {name}/submissions/accepted/sol.c")).ok();
    }
}

#[test]
fn the_format_of_a_summary_can_be_given_to_another_job() {
    let input = b"2 2\n*.\n..\n";
    let cross = Format::from_toml("cross", "neighbours = 4").unwrap();
    let summary = Solver::new().format(cross).solve_slice(input, io::sink()).unwrap();
    assert_eq!(summary.format, cross);

    let mut answer = Vec::new();
    Solver::new().format(summary.format).solve_slice(input, &mut answer).unwrap();
    assert_eq!(answer, b"*1\n10\n");
}

#[test]
fn every_built_in_format_parses_from_its_name_and_from_its_text() {
    for format in Format::built_in() {
        let name = format.to_string();
        assert_eq!(name.to_uppercase().parse::<Format>().unwrap(), format);
        assert_eq!(Format::from_toml(&name, format.toml()).unwrap(), format);
    }
    assert_eq!("e605".parse::<Format>().unwrap(), Format::Uva);
    assert_eq!("10189".parse::<Format>().unwrap(), Format::Uva);
    assert_eq!("noip".parse::<Format>().unwrap(), Format::Noip);
    assert_eq!("f149".parse::<Format>().unwrap(), Format::Detector);
}

#[test]
fn a_manifest_after_the_format_flag_gives_the_format_beside_another_manifest_too() {
    let folder = Folder::new();
    folder.write("cross.toml", "neighbours = 4").write("1.in", "2 2\n*.\n..\n");
    folder.run("dataset -o cross -f cross.toml --tests 2 --max-bytes 99 -q").ok();
    folder.run("dataset -o usual --tests 2 --max-bytes 99 -q").ok();

    let ran = folder.run("solve 1.in -f cross.manifest.json --manifest usual.manifest.json");
    ran.exits(0).prints("*1\n10\n");
}
