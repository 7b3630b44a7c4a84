//! Built-in formats and format files, in every command.

use crate::support::{Folder, project, tree};

pub fn built_in() -> Vec<String> {
    fieldsweep::FormatSpec::built_in().map(|format| format.to_string()).collect()
}

#[test]
fn version_1_format_files_keep_their_meaning() {
    let folder = Folder::new();
    for (name, bytes) in tree(&project("tests/stored/format-1")) {
        folder.write(&name, bytes);
    }
    for name in ["grid", "positions"] {
        folder.run(&format!("validate {name}.in -f {name}.toml")).ok();
        folder
            .run(&format!("solve {name}.in -f {name}.toml"))
            .ok()
            .prints(&folder.text(&format!("{name}.ans")));
    }
}

#[test]
fn a_built_in_format_is_the_file_that_is_printed_for_it() {
    let folder = Folder::new();
    for name in built_in() {
        folder.run("formats").ok().shows(&name);
        folder.write("copy.toml", folder.run(&format!("formats {name}")).ok().out);
        folder.run(&format!("gen -f {name} --seed 4 -o in --answer ans")).ok();
        folder.run("gen -f copy.toml --seed 4").ok().prints(&folder.text("in"));
        if name == "p2670" {
            // `gen` writes ten fields wherever the format can hold them.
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
    for name in built_in().iter().filter(|&name| name != "detector") {
        let shape = if name == "a867" { "--rows 15 --cols 30" } else { "--rows 9 --cols 9" };
        let made = |format: &str| {
            folder.run(&format!("gen -f {format} --fields 1 --seed 8 {shape}")).ok().out
        };
        folder.pipe(&format!("convert --to {name}"), made("uva")).ok().prints(&made(name));
        folder.pipe(&format!("convert -f {name} --to uva"), made(name)).ok().prints(&made("uva"));
    }
    assert_ne!(folder.pipe("convert --to d625", "1 2\n*?\n").says("square").code, Some(0));
    folder.run("gen -f abc075b --fields 2").exits(2);
}

#[test]
fn a_bad_format_file_is_trouble_with_its_line_and_key() {
    let folder = Folder::new();
    folder.write("bad.toml", "[input]\nfields = 'many'\n");
    folder.run("gen -f bad.toml").exits(2).says("bad.toml:2").says("fields").says("zeros");
}

#[test]
fn an_input_in_another_built_in_format_is_named() {
    Folder::new().pipe("solve", "2 2\n#.\n..\n").exits(1).says("abc075b");
}

#[test]
fn a_dataset_needs_no_format_file() {
    let folder = Folder::new();
    for name in ["grid", "positions"] {
        folder.write(
            "own.toml",
            std::fs::read(project(&format!("tests/stored/format-1/{name}.toml"))).unwrap(),
        );
        folder
            .run(&format!("dataset -f own.toml -o {name} --layout domjudge --max-bytes 20000"))
            .ok();
        std::fs::remove_file(folder.path("own.toml")).unwrap();
        folder.run(&format!("audit {name} --strict")).ok();
        #[cfg(unix)]
        folder.run(&format!("judge {name} {name}/submissions/accepted/sol.c")).ok();
    }
}

#[test]
fn a_summary_of_another_format_cannot_be_mistaken_for_a_known_one() {
    use fieldsweep::{ErrorKind, Fields, Format, FormatSpec, Generator, Input, Solver};

    let (input, sink) = (b"1 2\n*.\n", std::io::sink);
    let spec = FormatSpec::from_toml("cross", "neighbours = 4").unwrap();
    let summary = Solver::new().format_spec(spec).solve_slice(input, sink()).unwrap();
    assert_eq!((summary.format, summary.format_spec), (Format::Other, spec));
    let errors = [
        Solver::new().format(summary.format).solve_slice(input, sink()).unwrap_err(),
        Solver::new().format(summary.format).fields(Input::slice(input)).unwrap_err(),
        Generator::new(summary.format).write(sink()).unwrap_err(),
        Fields::new(input, summary.format).next().unwrap().unwrap_err(),
        "a867".parse::<Format>().unwrap_err(),
        "other".parse::<Format>().unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Usage; 6]);
}
