//! No output replaces a file that the command reads, however its path is spelt.

use crate::support::{Folder, UVA};

fn with_files() -> Folder {
    let folder = Folder::new();
    folder.run("dataset -o d --tests 2 --max-rows 3 --max-cols 3 --layout dmoj").exits(0);
    let source = "#include \"util.h\"\nint main(void) { return 0; }\n";
    for name in ["a.c", "class/b.c", "class/c/main.c"] {
        folder.write(name, source);
    }
    folder.write("util.h", "\n").write("class/c/notes.txt", "notes\n").write("w.sh", "cat\n");
    folder.write("m.toml", "[input]\nfields = 'zeros'\n").write("v.in", UVA);
    folder.shell("ln a.c hard; ln -s d/1.in soft; mkdir pages; ln -s ../a.c pages/a.c.md").ok();
    folder
}

#[test]
fn every_kind_of_file_that_is_read_is_refused_as_an_output() {
    let folder = with_files();
    let before = folder.tree(".");
    let commands = [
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
    for command in commands {
        folder.shell(&format!("fieldsweep {command}")).exits(2).says("same file");
        assert!(folder.tree(".") == before, "{command}");
    }
}

#[test]
fn two_outputs_never_share_a_file() {
    let folder = with_files();
    folder.shell("ln -s p1.in p2.in; mkdir 1 2").ok();
    for pattern in ["p{}.in", "{}/../x.in"] {
        folder
            .run(&format!("split v.in --parts 2 -o {pattern}"))
            .exits(2)
            .says("would share this output");
    }
    assert!(!folder.path("p1.in").exists() && !folder.path("x.in").exists());
    folder
        .shell("fieldsweep judge d a.c --csv sheet >sheet")
        .exits(2)
        .says("standard output goes to this file");
}

#[test]
fn a_dataset_does_not_replace_tests_that_its_source_links_to() {
    let folder = with_files();
    folder.shell("mkdir mine; ln -s ../d/1.in mine/1.in").ok();
    folder.run("dataset --from mine -o d --force").exits(2).says("same file");
}

#[test]
fn a_sheet_and_pages_inside_a_class_can_be_written_again() {
    let folder = with_files();
    for _ in 0..2 {
        folder.run("judge d class --csv class/grades.csv --feedback class/pages").exits(1);
    }
}

#[test]
fn a_program_that_uses_files_writes_in_its_own_folder() {
    let folder = with_files();
    let script =
        format!("echo log >\"$3\"; {} solve \"$1\" >\"$2\"\n", crate::support::program_in_shell());
    folder
        .write("w.sh", script)
        .write("mine.in", "keep")
        .write("mine.out", "keep")
        .write("log", "keep");
    folder.shell("fieldsweep judge d --files mine 'sh w.sh mine.in ./mine.out log'").exits(0);
    assert_eq!(["mine.in", "mine.out", "log"].map(|name| folder.text(name)), ["keep"; 3]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_lost_report_says_that_the_files_are_in_place() {
    let folder = with_files();
    for command in ["split v.in --parts 2 -o 'q{}.in'", "dataset -o d --force --tests 1"] {
        folder
            .shell(&format!("fieldsweep {command} >/dev/full"))
            .exits(2)
            .says("complete and in place");
    }
    folder.run("split v.in --parts 1 -o q{}.in --force").exits(0).says("left as they were: q2.in");
}
