//! `gen --recipe`, and checking a corpus against its manifest.

use std::fs::{self, File};

use crate::support::Folder;

/// Makes the corpus `c` from the recipe in `r`.
const MAKE: &str = "gen --recipe r/recipe.toml -o c";
const RECIPE: &str = "r/recipe.toml";
const MANIFEST: &str = "c/fieldsweep.manifest.json";
const JOURNAL: &str = "c/fieldsweep.journal";

/// A folder with the stored version 1 recipe in `r`, and its corpus of six tests in `c`.
fn with_corpus() -> Folder {
    let folder = Folder::new();
    folder.copy_stored("recipe-1", "r");
    folder.run(MAKE).exits(0).says("6 tests").says("6 made");
    folder
}

/// Replaces `old`, which must occur, with `new` throughout a file.
#[track_caller]
fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = folder.text(name);
    assert!(text.contains(old), "no {old:?} in {name}");
    folder.write(name, text.replace(old, new));
}

/// Adds a key of the user's own to a manifest, and returns the new text.
fn add_note(folder: &Folder, manifest: &str) -> String {
    let edited = folder.text(manifest).replacen('{', r#"{"note": "for week 3","#, 1);
    folder.write(manifest, &edited);
    edited
}

/// The contents of every file under a folder.
fn contents(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    folder.tree(name).into_values().collect()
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
        let in_corpus = folder.run(&format!("tidy c/{file} --format {MANIFEST}")).ok().out;
        let generated = folder.run(&format!("gen {flags}")).ok().out;
        assert_eq!(in_corpus, generated, "{file}");
    }
    assert_eq!(folder.list("c/bombs"), ["1.in.gz"]);

    folder.run("audit c").ok().shows("0 faults");
    folder.run("audit c --faults-only").ok().shows("11 files compared");
    folder.run("solve c --out-dir answers -q").ok();
    assert_eq!(folder.read("answers/own/1.ans"), folder.read("c/own/1.ans"));
}

#[test]
fn a_stored_manifest_of_a_version_1_recipe_still_describes_its_files() {
    let folder = with_corpus();
    for (path, bytes) in folder.tree("c/tiny") {
        folder.write(&format!("d/tiny/{path}"), bytes);
    }

    let audit = folder.run("audit d --faults-only --manifest r/plain.manifest.json");

    audit.ok().shows("6 files compared");
}

#[test]
fn a_second_run_makes_only_what_is_missing() {
    let folder = with_corpus();
    let made = folder.tree("c");
    folder.run(MAKE).exits(0).says("0 made, 6 already there");

    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();
    let audit = folder.run("audit c --faults-only").exits(1);
    audit.shows("tiny/1.ans: the manifest lists it, but it is missing");

    folder.run(MAKE).exits(0).says("1 made");
    assert!(folder.tree("c") == made);
}

#[test]
fn a_second_run_makes_only_what_has_changed_in_the_recipe() {
    let folder = with_corpus();
    edit(&folder, RECIPE, "\"gz\"", "\"zst\"");
    edit(&folder, RECIPE, "files = 3", "files = 2");
    edit(&folder, "r/marks.toml", "4", "8");

    folder.run(MAKE).exits(0).says("2 made").says("no longer asks for 2 files");

    assert_eq!(folder.list("c/bombs"), ["1.in.zst"]);
    folder.run("audit c --faults-only").ok().shows("tiny/3.in is not listed");
}

#[test]
fn a_file_that_the_recipe_did_not_make_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write(RECIPE, "version = 1\n[[set]]\nname = 'a'\nfiles = 2");
    folder.write("c/a/2.ans", "mine");

    folder.run(MAKE).exits(2).says("did not make it").says("--force");
    assert_eq!(contents(&folder, "c"), [b"mine"]);

    folder.run(&format!("{MAKE} --force")).exits(0);
    folder.run("check c -q").ok().shows("2.in: accepted");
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
    edit(&folder, RECIPE, "20KB", "21KB");
    folder.run(MAKE).exits(2).says("2.in");
    edit(&folder, RECIPE, "21KB", "20KB");

    folder.run(&format!("{MAKE} --force")).exits(0).says("3 made");
    assert!(folder.tree("c") == made);
}

#[test]
fn files_that_have_the_right_bytes_are_kept_without_a_manifest() {
    let folder = with_corpus();
    let made = folder.tree("c");
    fs::remove_file(folder.path(MANIFEST)).unwrap();
    fs::remove_file(folder.path("c/tiny/1.ans")).unwrap();

    folder.run(MAKE).exits(0).says("1 made, 5 already there");

    assert!(folder.tree("c") == made);
}

#[cfg(unix)]
#[test]
fn a_link_is_never_followed_out_of_the_folder() {
    let folder = with_corpus();
    folder.write("outside/1.in", "mine");

    folder.shell("ln -sf ../../outside/1.in c/tiny/1.in").ok();
    folder.shell("ln -sf ../../outside/new c/tiny/2.in").ok();
    folder.run(MAKE).exits(2).says("c/tiny/1.in, c/tiny/2.in").says("--force");
    folder.run(&format!("{MAKE} --force")).exits(0);
    assert!(!folder.path("c/tiny/1.in").is_symlink());

    folder.shell("rm -r c/tiny; ln -s ../outside c/tiny").ok();
    folder.run(&format!("{MAKE} --force")).exits(2).says("c/tiny: it is a link");
    assert_eq!(contents(&folder, "outside"), [b"mine"]);
}

#[test]
fn a_folder_is_locked_while_a_recipe_is_made_in_it() {
    let folder = with_corpus();
    let other_run = File::create(folder.path(JOURNAL)).unwrap();

    other_run.lock().unwrap();
    folder.run(&format!("{MAKE} --force")).exits(2).says("another recipe is being made");

    // Under Wine `unlock` fails, and closing the file releases the lock.
    #[cfg(unix)]
    other_run.unlock().unwrap();
    drop(other_run);
    folder.run(MAKE).exits(0);
    assert!(!folder.path(JOURNAL).exists());
}

#[cfg(unix)]
#[test]
fn the_run_after_one_that_was_killed_knows_its_files_and_clears_up() {
    const TINY_TESTS: usize = 20;
    // This test is too large ever to be finished, and compresses to almost nothing.
    const ENDLESS_SET: &str = "[[set]]\nname = 'b'\nsize = '1PB'\npattern = 'empty'\n\
                               rows = 1000\ncols = 1000\ncompress = 'zst'\nanswers = false";
    let tiny_recipe = |seed: u32| {
        format!(
            "version = 1\n[[set]]\nname = 'a'\nfiles = {TINY_TESTS}\nfields = 1\nseed = {seed}\n"
        )
    };
    let folder = Folder::new();
    folder.write(RECIPE, tiny_recipe(0));
    folder.run(MAKE).exits(0);

    // The second run is killed once it has replaced all the tiny tests.
    folder.write(RECIPE, tiny_recipe(100) + ENDLESS_SET);
    let mut run = folder.command(MAKE.split(' ')).spawn().unwrap();
    let journal = || fs::read_to_string(folder.path(JOURNAL)).unwrap_or_default();
    crate::support::wait_until(|| journal().lines().count() == TINY_TESTS);
    let concurrent = folder.run(MAKE);
    run.kill().unwrap();
    run.wait().unwrap();
    concurrent.exits(2).says("another recipe is being made");
    folder.run("stats c").exits(1).says("its recipe was stopped");

    // Only the first of these is named as a temporary file is.
    folder.write("c/a/.fieldsweep-aB3dE9", "left over");
    folder.write("c/a/.fieldsweep-notes", "mine");
    folder.write(RECIPE, tiny_recipe(200));
    folder.run(MAKE).exits(0).says("20 made");

    assert_eq!(folder.list("c/a").len(), 2 * TINY_TESTS + 1);
    assert_eq!(folder.text("c/a/.fieldsweep-notes"), "mine");
    folder.run("audit c --faults-only").ok();
}

/// The bytes that the command writes, in all, while it makes a corpus of this many tiny tests.
#[cfg(target_os = "linux")]
fn bytes_written_for(tests: u64) -> u64 {
    let folder = Folder::new();
    let set = format!("name = 'a'\nfiles = {tests}\nfields = 1\nrows = 2\ncols = 2");
    folder.write(RECIPE, format!("version = 1\n[[set]]\n{set}"));

    // A shell's count includes what its finished children wrote. The final `true` keeps the shell
    // from replacing itself with `grep`.
    let script = format!("fieldsweep {MAKE} -q && grep wchar /proc/$$/io; true");
    let line = folder.shell(&script).ok().out;
    line.trim_start_matches("wchar:").trim().parse().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn the_bytes_written_grow_in_step_with_the_tests() {
    let for_few = bytes_written_for(300);
    let for_ten_times_as_many = bytes_written_for(3000);

    assert!(for_few > 300 * 30, "only {for_few} bytes were counted");
    assert!(for_ten_times_as_many < for_few * 11, "{for_ten_times_as_many} against {for_few}");
}

#[test]
fn a_manifest_that_was_edited_is_replaced_only_by_force() {
    let folder = with_corpus();
    let made = folder.text(MANIFEST);
    let edited = add_note(&folder, MANIFEST);

    folder.run(MAKE).exits(2).says("fieldsweep.manifest.json").says("--force");
    assert_eq!(folder.text(MANIFEST), edited);

    folder.run(&format!("{MAKE} --force")).exits(0);
    assert_eq!(folder.text(MANIFEST), made);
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
    folder.copy_stored("corpus-1", ".");
    let assert_is_sound = || {
        folder.run("audit corpus --faults-only").ok().shows("0 faults; 8 files compared");
        folder.run("validate corpus -q").ok();
        folder.run("check corpus -q").ok();
    };
    assert_is_sound();
    assert!(folder.path("corpus.manifest.json").exists());
    let before = folder.tree("corpus");

    folder.run("gen --recipe recipe.toml -o corpus").exits(0);

    assert_is_sound();
    assert!(!folder.path("corpus.manifest.json").exists());
    let mut after = folder.tree("corpus");
    assert!(after.remove("fieldsweep.manifest.json").is_some());
    assert!(after == before);
}

#[test]
fn a_manifest_of_the_first_release_stays_if_a_user_has_added_to_it() {
    let folder = Folder::new();
    folder.copy_stored("corpus-1", ".");
    let edited = add_note(&folder, "corpus.manifest.json");

    folder.run("gen --recipe recipe.toml -o corpus").exits(0);

    assert_eq!(folder.text("corpus.manifest.json"), edited);
    folder.run("audit corpus --faults-only").ok().shows("0 faults");
}

/// A mistake in the second set of a recipe, whose keys start on line 5.
struct Mistake {
    keys: &'static str,
    line: u32,
    /// How the message starts.
    message: &'static str,
}

const MISTAKES: [Mistake; 13] = [
    Mistake { keys: "name = '../up'", line: 5, message: "name" },
    Mistake { keys: "name = 'A'", line: 5, message: "name: another set" },
    Mistake { keys: "name = 'b'\nsise = 1", line: 6, message: "unknown field `sise`" },
    Mistake { keys: "name = 'b'\nsize = '1XB'", line: 6, message: "size" },
    Mistake { keys: "name = 'b'\nrows = '9..1'", line: 6, message: "rows" },
    Mistake { keys: "name = 'b'\ndensity = 2", line: 6, message: "density" },
    Mistake { keys: "name = 'b'\nfiles = 0", line: 6, message: "files" },
    Mistake { keys: "name = 'b'\nfiles = 1000000000", line: 6, message: "files" },
    Mistake { keys: "name = 'b'\ncompress = 'xz'", line: 6, message: "compress" },
    Mistake { keys: "name = 'b'\ncompress = 'gz'\nlevel = 15", line: 7, message: "level" },
    Mistake { keys: "name = 'b'\nformat = 'none.toml'", line: 6, message: "format" },
    Mistake { keys: "name = 'b'\nsize = 5\nfields = 5", line: 7, message: "fields" },
    Mistake {
        keys: "name = 'b'\nfiles = 2\nseed = '18446744073709551615'",
        line: 7,
        message: "seed: too large for 2 files",
    },
];

#[test]
fn a_mistake_in_a_recipe_is_named_with_its_line_before_anything_is_written() {
    let folder = Folder::new();

    for Mistake { keys, line, message } in MISTAKES {
        folder.write(RECIPE, format!("version = 1\n[[set]]\nname = 'a'\n[[set]]\n{keys}"));
        folder.run(MAKE).exits(2).says(&format!("recipe.toml:{line}: {message}"));
    }
    folder.write(RECIPE, "version = 2");
    folder.run(MAKE).exits(2).says(":1: found recipe version 2");

    assert_eq!(folder.list("."), ["r"]);
}

#[test]
fn a_set_after_the_maximum_number_of_tests_is_refused() {
    let folder = Folder::new();
    let full = "version = 1\n[[set]]\nname = 'a'\nfiles = 100000\n";

    for keys in ["name = 'b'", "name = 'b'\nfiles = 1"] {
        folder.write(RECIPE, format!("{full}[[set]]\n{keys}"));
        folder.run(MAKE).exits(2).says("recipe.toml:6: the sets before this one");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_fails_keeps_its_finished_tests_and_is_not_taken_for_whole() {
    let folder = Folder::new();
    folder.write(RECIPE, "version = 1\n[[set]]\nname = 'a'\n[[set]]\nname = 'b'\nsize = '3MB'");

    // The limit on the size of a file is about 1 MB, so only the second test breaks it.
    let failed = folder.shell(&format!("trap '' XFSZ; ulimit -f 1000; fieldsweep {MAKE}"));

    failed.exits(2).says("b/1.in: cannot write");
    let kept: Vec<String> = folder.tree("c").into_keys().collect();
    assert_eq!(kept, ["a/1.ans", "a/1.in", "fieldsweep.manifest.json"]);
    folder.run("audit c --faults-only").exits(1).shows("b/1.in: it is missing");
    folder.run(MAKE).exits(0).says("1 made, 1 already there");
}

#[cfg(unix)]
#[test]
fn a_manifest_is_found_at_the_top_of_an_archive() {
    let folder = with_corpus();
    folder.shell("tar cf c.tar c").ok();

    for set in ["c", "c.tar"] {
        folder.run(&format!("audit {set} --faults-only")).ok().shows("11 files compared");
        // Only the manifest knows the name of this format.
        folder.run(&format!("stats {set} -q")).ok().shows("marks");
    }
}

#[test]
fn a_broken_manifest_fails_an_audit() {
    let folder = with_corpus();
    folder.write(MANIFEST, "{\n\"format_version\": 1,\n");

    folder.run("audit c").exits(2).says("fieldsweep.manifest.json:3");
}
