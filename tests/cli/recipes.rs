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
        let stored =
            folder.run(&format!("tidy c/{file} --format c/fieldsweep.manifest.json")).ok().out;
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
fn a_second_run_makes_only_what_is_missing_or_changed_in_the_recipe() {
    let folder = with_corpus();
    let files = folder.tree("c");
    folder.run(MAKE).exits(0).says("0 made, 6 already there");
    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();
    let audit = folder.run("audit c --faults-only").exits(1);
    audit.shows("tiny/1.ans: the manifest lists it, but it is missing");
    folder.run(MAKE).exits(0).says("1 made");
    assert!(folder.tree("c") == files);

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
fn a_test_that_was_edited_is_replaced_only_by_force() {
    let folder = with_corpus();
    let made = folder.tree("c");
    folder.write("c/tiny/2.in", folder.text("c/tiny/2.in").replacen('*', ".", 1));
    folder.write("c/bombs/1.in.gz", "mine");
    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();
    let edited = folder.tree("c");
    let refused = folder.run(MAKE).exits(2);
    refused.says("2 files").says("2.in").says("1.in.gz").says("--force");
    assert!(folder.tree("c") == edited);

    // A change to the recipe does not make the edited test the recipe's own.
    let recipe = folder.text("r/recipe.toml");
    folder.write("r/recipe.toml", recipe.replace("20KB", "21KB")).run(MAKE).exits(2).says("2.in");
    folder.write("r/recipe.toml", recipe).run(&format!("{MAKE} --force")).exits(0).says("3 made");
    assert!(folder.tree("c") == made);
}

#[test]
fn files_that_have_the_right_bytes_are_kept_without_a_manifest() {
    let folder = with_corpus();
    let made = folder.tree("c");
    fs::remove_file(folder.path("c/fieldsweep.manifest.json")).unwrap();
    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();
    folder.run(MAKE).exits(0).says("1 made, 5 already there");
    assert!(folder.tree("c") == made);
}

#[cfg(unix)]
#[test]
fn a_link_is_never_followed_out_of_the_folder() {
    let folder = with_corpus();
    folder.write("outside/1.in", "mine");
    folder
        .shell("ln -sf ../../outside/1.in c/tiny/1.in; ln -sf ../../outside/new c/tiny/2.in")
        .ok();
    folder.run(MAKE).exits(2).says("c/tiny/1.in, c/tiny/2.in").says("--force");
    folder.run(&format!("{MAKE} --force")).exits(0);
    assert!(!folder.path("c/tiny/1.in").is_symlink());

    folder.shell("rm -r c/tiny; ln -s ../outside c/tiny").ok();
    folder.run(&format!("{MAKE} --force")).exits(2).says("c/tiny: it is a link");
    assert_eq!(folder.tree("outside").into_values().collect::<Vec<_>>(), [b"mine"]);
}

#[test]
fn a_folder_is_locked_while_a_recipe_is_made_in_it() {
    let folder = with_corpus();
    let other_run = fs::File::create(folder.path("c/fieldsweep.journal")).unwrap();
    other_run.lock().unwrap();
    folder.run(&format!("{MAKE} --force")).exits(2).says("another recipe is being made");
    other_run.unlock().unwrap();
    folder.run(MAKE).exits(0);
    assert!(!folder.path("c/fieldsweep.journal").exists());
}

#[cfg(unix)]
#[test]
fn the_run_after_one_that_was_killed_knows_its_files_and_clears_up() {
    let folder = Folder::new();
    let recipe = |seed: u32| {
        let tiny = format!("[[set]]\nname = 'a'\nfiles = 20\nfields = 1\nseed = {seed}");
        format!("version = 1\n{tiny}\n")
    };
    folder.write("r/recipe.toml", recipe(0)).run(MAKE).exits(0);
    // The last test is too large ever to be finished, and compresses to almost nothing.
    let endless = "[[set]]\nname = 'b'\nsize = '1PB'\npattern = 'empty'\nrows = 1000\ncols = 1000\n\
                   compress = 'zst'\nanswers = false";
    folder.write("r/recipe.toml", recipe(100) + endless);
    let mut run = folder.command(MAKE.split(' ')).spawn().unwrap();
    let journal = || fs::read_to_string(folder.path("c/fieldsweep.journal")).unwrap_or_default();
    crate::support::wait_until(|| journal().lines().count() == 20);
    folder.run(MAKE).exits(2).says("another recipe is being made");
    run.kill().unwrap();
    run.wait().unwrap();
    folder.run("stats c").exits(1).says("its recipe was stopped");

    folder.write("c/a/.fieldsweep-aB3dE9", "left over").write("c/a/.fieldsweep-notes", "mine");
    folder.write("r/recipe.toml", recipe(200)).run(MAKE).exits(0).says("20 made");
    assert_eq!(folder.list("c/a").len(), 41);
    assert_eq!(folder.text("c/a/.fieldsweep-notes"), "mine");
    folder.run("audit c --faults-only").ok();
}

#[cfg(target_os = "linux")]
#[test]
fn the_bytes_written_grow_in_step_with_the_tests() {
    let bytes_written = |tests: u64| -> u64 {
        let folder = Folder::new();
        let set = format!("name = 'a'\nfiles = {tests}\nfields = 1\nrows = 2\ncols = 2");
        folder.write("r/recipe.toml", format!("version = 1\n[[set]]\n{set}"));
        // A shell's count includes what the children that it has waited for have written.
        let script = format!("fieldsweep {MAKE} -q && grep wchar /proc/$$/io; true");
        folder.shell(&script).ok().out.trim_start_matches("wchar:").trim().parse().unwrap()
    };
    let few = bytes_written(300);
    assert!(few > 300 * 30, "{few}");
    assert!(bytes_written(3000) < few * 11);
}

#[test]
fn a_manifest_that_was_edited_is_replaced_only_by_force() {
    let folder = with_corpus();
    let path = "c/fieldsweep.manifest.json";
    let made = folder.text(path);
    let edited = made.replacen('{', r#"{"note": "for week 3","#, 1);
    folder.write(path, &edited);
    folder.run(MAKE).exits(2).says("fieldsweep.manifest.json").says("--force");
    assert_eq!(folder.text(path), edited);
    folder.run(&format!("{MAKE} --force")).exits(0);
    assert_eq!(folder.text(path), made);
}

#[test]
fn a_corpus_keeps_its_manifest_when_it_is_moved() {
    let folder = with_corpus();
    fs::rename(folder.path("c"), folder.path("moved")).unwrap();
    folder.run("audit moved --faults-only").ok().shows("0 faults; 11 files compared");
}

#[test]
fn a_corpus_of_the_first_release_opens_and_its_manifest_moves_inside() {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("tests/stored/corpus-1")) {
        folder.write(&path, bytes);
    }
    let is_sound = || {
        folder.run("audit corpus --faults-only").ok().shows("0 faults; 8 files compared");
        folder.run("validate corpus -q").ok();
        folder.run("check corpus -q").ok();
    };
    is_sound();
    let tests = folder.tree("corpus");
    folder.run("gen --recipe recipe.toml -o corpus").exits(0);
    assert!(!folder.path("corpus.manifest.json").exists());
    is_sound();
    let mut after = folder.tree("corpus");
    after.remove("fieldsweep.manifest.json").unwrap();
    assert!(after == tests);
}

#[test]
fn a_manifest_of_the_first_release_stays_if_a_user_has_added_to_it() {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("tests/stored/corpus-1")) {
        folder.write(&path, bytes);
    }
    let edited = folder.text("corpus.manifest.json").replacen('{', r#"{"note": "week 3","#, 1);
    folder.write("corpus.manifest.json", &edited);
    folder.run("gen --recipe recipe.toml -o corpus").exits(0);
    assert_eq!(folder.text("corpus.manifest.json"), edited);
    folder.run("audit corpus --faults-only").ok().shows("0 faults");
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
    assert_eq!(
        folder.tree("c").into_keys().collect::<Vec<_>>(),
        ["a/1.ans", "a/1.in", "fieldsweep.manifest.json"]
    );
    folder.run("audit c --faults-only").exits(1).shows("b/1.in: it is missing");
    folder.run(MAKE).exits(0).says("1 made, 1 already there");
}

#[cfg(unix)]
#[test]
fn a_manifest_is_found_at_the_top_of_an_archive_and_a_broken_one_fails_an_audit() {
    let folder = with_corpus();
    folder.shell("tar cf c.tar c").ok();
    for set in ["c", "c.tar"] {
        folder.run(&format!("audit {set} --faults-only")).ok().shows("11 files compared");
        folder.run(&format!("stats {set} -q")).ok().shows("marks");
    }
    folder.write("c/fieldsweep.manifest.json", "{\n\"format_version\": 1,\n");
    folder.run("audit c").exits(2).says("fieldsweep.manifest.json:3");
}
