//! `gen --recipe`, and holding a set to its manifest.

use std::fs;

use crate::support::{Folder, project, tree};

const MAKE: &str = "gen --recipe r/recipe.toml -o c";

/// The recipe stands for those that users hold. It must never be edited.
fn with_corpus() -> Folder {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("tests/stored/recipe-1")) {
        folder.write(&format!("r/{path}"), bytes);
    }
    folder.run(MAKE).exits(0).says("6 tests").says("6 made");
    folder
}

#[test]
fn a_version_1_recipe_gives_the_bytes_of_gen_and_a_sound_set() {
    let folder = with_corpus();
    for (file, flags) in [
        ("tiny/3.in", "--size 20KB --rows 1..8 --cols 8 --density 0.1..0.5 --seed 9"),
        ("packed/wide/1.in.zst", "--fields 2 --cols 300 --pattern clusters"),
        ("bombs/1.in.gz", "-f detector --detectors 0.1 --density 0.3"),
        ("own/1.in", "-f r/marks.toml"),
    ] {
        let stored = folder.run(&format!("tidy c/{file} --format c.manifest.json")).ok().out;
        assert_eq!(stored, folder.run(&format!("gen {flags}")).ok().out, "{file}");
    }
    assert_eq!(folder.list("c/bombs"), ["1.in.gz"]);
    folder.run("audit c").ok().shows("0 faults");
    folder.run("audit c --faults-only").ok().shows("11 files compared");
    folder.run("solve c --out-dir answers -q").ok();
    assert_eq!(folder.read("answers/own/1.ans"), folder.read("c/own/1.ans"));

    // A manifest that the first release with recipes wrote still describes the files.
    for (path, bytes) in folder.tree("c/tiny") {
        folder.write(&format!("d/tiny/{path}"), bytes);
    }
    folder
        .run("audit d --faults-only --manifest r/plain.manifest.json")
        .ok()
        .shows("6 files compared");
}

#[test]
fn a_second_run_makes_only_what_is_missing_damaged_or_changed() {
    let folder = with_corpus();
    let (files, manifest) = (folder.tree("c"), folder.text("c.manifest.json"));
    folder.run(MAKE).exits(0).says("0 made, 6 already there");
    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();
    folder.write("c/tiny/2.in", folder.text("c/tiny/2.in").replacen('*', ".", 1));
    let audit = folder.run("audit c --faults-only").exits(1);
    audit
        .shows("tiny/1.ans: the manifest lists it, but it is missing")
        .shows("tiny/2.in: its checksum");
    folder.run(MAKE).exits(0).says("2 made");
    assert!(folder.tree("c") == files && folder.text("c.manifest.json") == manifest);

    let recipe = folder.text("r/recipe.toml");
    folder.write(
        "r/recipe.toml",
        recipe.replace("\"gz\"", "\"zst\"").replace("files = 3", "files = 2"),
    );
    folder.write("r/marks.toml", folder.text("r/marks.toml").replace('4', "8"));
    folder.run(MAKE).exits(0).says("2 made").says("no longer asks for 2 files");
    assert_eq!(folder.list("c/bombs"), ["1.in.zst"]);
    folder.run("audit c --faults-only").ok().shows("tiny/3.in is not listed");
}

#[test]
fn a_file_that_the_recipe_did_not_make_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder
        .write("r/recipe.toml", "version = 1\n[[set]]\nname = 'a'\nfiles = 2")
        .write("c/a/2.ans", "mine");
    folder.run(MAKE).exits(2).says("did not make it").says("--force");
    assert_eq!(folder.tree("c").into_values().collect::<Vec<_>>(), [b"mine"]);
    folder.run(&format!("{MAKE} --force")).exits(0);
    folder.run("check c -q").ok();
}

#[test]
fn a_mistake_in_a_recipe_is_named_with_its_line_before_anything_is_written() {
    let folder = Folder::new();
    for (lines, said) in [
        ("name = '../up'", "5: name"),
        ("name = 'A'", "5: name: another set"),
        ("name = 'b'\nsise = 1", "6: unknown field `sise`"),
        ("name = 'b'\nsize = '1XB'", "6: size"),
        ("name = 'b'\nrows = '9..1'", "6: rows"),
        ("name = 'b'\ndensity = 2", "6: density"),
        ("name = 'b'\nfiles = 0", "6: files"),
        ("name = 'b'\nfiles = 1000000000", "6: files"),
        ("name = 'b'\ncompress = 'xz'", "6: compress"),
        ("name = 'b'\ncompress = 'gz'\nlevel = 15", "7: level"),
        ("name = 'b'\nformat = 'none.toml'", "6: format"),
        ("name = 'b'\nsize = 5\nfields = 5", "7: fields"),
    ] {
        folder
            .write("r/recipe.toml", format!("version = 1\n[[set]]\nname = 'a'\n[[set]]\n{lines}"));
        folder.run(MAKE).exits(2).says(&format!("recipe.toml:{said}"));
    }
    folder
        .write("r/recipe.toml", "version = 2")
        .run(MAKE)
        .exits(2)
        .says(":1: found recipe version 2");
    assert_eq!(folder.list("."), ["r"]);
}

#[cfg(unix)]
#[test]
fn a_run_that_fails_keeps_its_finished_tests_and_is_not_taken_for_whole() {
    let folder = Folder::new();
    folder.write(
        "r/recipe.toml",
        "version = 1\n[[set]]\nname = 'a'\n[[set]]\nname = 'b'\nsize = '3MB'",
    );
    folder.shell(&format!("trap '' XFSZ; ulimit -f 1000; fieldsweep {MAKE}")).exits(2);
    assert_eq!(folder.tree("c").into_keys().collect::<Vec<_>>(), ["a/1.ans", "a/1.in"]);
    folder.run("audit c --faults-only").exits(1).shows("b/1.in: it is missing");
    folder.run(MAKE).exits(0).says("1 made, 1 already there");
}

#[cfg(unix)]
#[test]
fn a_manifest_is_found_at_the_top_of_an_archive_and_a_broken_one_fails_an_audit() {
    let folder = with_corpus();
    folder.shell("mv c.manifest.json c/fieldsweep.manifest.json; tar cf c.tar c").ok();
    for set in ["c", "c.tar"] {
        folder.run(&format!("audit {set} --faults-only")).ok().shows("11 files compared");
        folder.run(&format!("stats {set} -q")).ok().shows("marks");
    }
    folder.write("c/fieldsweep.manifest.json", "{\n\"format_version\": 1,\n");
    folder.run("audit c").exits(2).says("fieldsweep.manifest.json:3");
}
