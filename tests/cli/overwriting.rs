//! No output replaces a file that the command reads, however its path is spelt.

use crate::support::{Folder, UVA, program_in_shell};

/// A folder with a dataset `d`, a class, and one of every other kind of file that a command reads.
fn with_files() -> Folder {
    let folder = Folder::new();
    folder.run("dataset -o d --tests 2 --max-rows 3 --max-cols 3 --layout dmoj").exits(0);
    folder.write("m.toml", "[input]\nfields = 'zeros'\n");
    folder.write("v.in", UVA);

    let source = "#include \"util.h\"\nint main(void) { return 0; }\n";
    folder.write("a.c", source).write("util.h", "\n");
    folder.write("w.sh", "cat\n");
    folder.write("class/b.c", source);
    folder.write("class/c/main.c", source).write("class/c/notes.txt", "notes\n");

    // These are other names for some of those files.
    folder.shell("ln a.c hard").ok();
    folder.shell("ln -s d/1.in soft").ok();
    folder.shell("mkdir pages && ln -s ../a.c pages/a.c.md").ok();
    folder
}

/// Each of these commands would write to a file that it reads.
const SELF_OVERWRITING: [&str; 28] = [
    "bench --against a.c --csv a.c",
    "bench --against a.c --plot hard",
    "bench --against a.c --csv util.h",
    "bench v.in --csv v.in",
    "bench --csv v.in <v.in -",
    "bench -f m.toml --csv m.toml",
    "stress a.c --save ./a.c",
    "stress --save w.sh -- sh w.sh",
    "stress a.c --from v.in --save v.in",
    "judge d a.c --csv d/1.in",
    "judge d a.c --csv d/../d/2.out",
    "judge d a.c --csv soft",
    "judge d a.c --csv d.manifest.json",
    "judge d a.c --csv d/init.yml",
    "judge d 'sh w.sh' --csv w.sh",
    "judge d class --csv class/b.c",
    "judge d class --csv class/c/notes.txt",
    "judge d a.c --feedback pages",
    "judge d a.c >>d/1.in",
    "audit d >>d.manifest.json",
    "gen -f m.toml -o m.toml",
    "gen -f m.toml --answer m.toml",
    "solve v.in -f m.toml -o m.toml",
    "solve v.in -f m.toml --out-ext toml --out-dir . --force >>m.toml",
    "tidy v.in --to m.toml -o m.toml",
    "statement -f m.toml >>m.toml",
    "formats m.toml >>m.toml",
    "split v.in --parts 2 -o 'p{}.in' >>v.in",
];

#[test]
fn every_kind_of_file_that_is_read_is_refused_as_an_output() {
    let folder = with_files();
    let before = folder.tree(".");

    for command in SELF_OVERWRITING {
        folder.shell(&format!("fieldsweep {command}")).exits(2).says("same file");
        assert!(folder.tree(".") == before, "{command}");
    }
}

#[test]
fn two_parts_never_share_a_file() {
    let folder = with_files();
    folder.shell("ln -s p1.in p2.in && mkdir 1 2").ok();

    for pattern in ["p{}.in", "{}/../x.in"] {
        let split = folder.run(&format!("split v.in --parts 2 -o {pattern}"));
        split.exits(2).says("would share this output");
    }

    assert!(!folder.path("p1.in").exists());
    assert!(!folder.path("x.in").exists());
}

#[test]
fn a_sheet_never_shares_a_file_with_standard_output() {
    let folder = with_files();

    let judged = folder.shell("fieldsweep judge d a.c --csv sheet >sheet");

    judged.exits(2).says("standard output goes to this file");
}

#[test]
fn a_dataset_does_not_replace_tests_that_its_source_links_to() {
    let folder = with_files();
    folder.shell("mkdir mine && ln -s ../d/1.in mine/1.in").ok();
    let before = folder.tree("d");

    folder.run("dataset --from mine -o d --force").exits(2).says("same file");

    assert!(folder.tree("d") == before);
}

#[test]
fn a_sheet_and_pages_inside_a_class_can_be_written_again() {
    let folder = with_files();
    // The exit code is 1 because the submissions lack their header.
    let judge = "judge d class --csv class/grades.csv --feedback class/pages";
    folder.run(judge).exits(1).shows("not run");
    folder.write("class/late.c", folder.text("class/b.c"));

    folder.run(judge).exits(1).shows("not run");

    let sheet = folder.text("class/grades.csv");
    for program in ["b.c", "late.c"] {
        assert!(sheet.contains(&format!("{program},")), "{sheet}");
        assert!(folder.path(&format!("class/pages/{program}.md")).exists(), "{program}");
    }
}

#[test]
fn a_program_that_uses_files_writes_in_its_own_folder() {
    let folder = with_files();
    // The script's arguments are its input, its output and a log.
    let script = format!("echo log >\"$3\"; {} solve \"$1\" >\"$2\"\n", program_in_shell());
    folder.write("w.sh", script);
    let users_files = ["mine.in", "mine.out", "log"];
    for name in users_files {
        folder.write(name, "keep");
    }

    let judged = folder.shell("fieldsweep judge d --files mine 'sh w.sh mine.in ./mine.out log'");

    judged.exits(0).shows("2 of 2 tests accepted");
    for name in users_files {
        assert_eq!(folder.text(name), "keep", "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lost_report_says_that_the_files_are_in_place() {
    let folder = with_files();

    for command in ["split v.in --parts 2 -o 'q{}.in'", "dataset -o d --force --tests 1"] {
        let unreported = folder.shell(&format!("fieldsweep {command} >/dev/full"));
        unreported.exits(2).says("complete and in place");
    }

    assert_eq!(folder.list("d"), ["1.in", "1.out"]);
    // A split into fewer parts finds the second part of the first split.
    folder.run("split v.in --parts 1 -o q{}.in --force").exits(0).says("left as they were: q2.in");
}
