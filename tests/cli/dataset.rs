//! `dataset`: the tests, the layouts and the manifest that it writes, and what it may replace.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// These flags keep a dataset small.
const SMALL: &str = "--tests 4 --max-bytes 2000 --quiet";

/// The items of a JSON array. It must have some, or a loop over them would check nothing.
#[track_caller]
fn items(array: &Value) -> &[Value] {
    let items = array.as_array().unwrap();
    assert!(!items.is_empty());
    items
}

#[test]
fn every_default_dataset_passes_a_strict_audit_with_full_coverage() {
    assert_passes_a_strict_audit("uva", "");
    assert_passes_a_strict_audit("noip", "");
    assert_passes_a_strict_audit("noip", "--single-case");
    assert_passes_a_strict_audit("detector", "");
}

fn assert_passes_a_strict_audit(format: &str, flags: &str) {
    let folder = Folder::new();
    folder.run(&format!("dataset -o set.zip --format {format} {flags}")).ok();

    let audit = folder.run(&format!("audit set.zip --strict --json {flags}")).ok().json();

    assert_eq!(audit["format"], format);
    let coverage = &audit["coverage"];
    assert_eq!(coverage["missing_digits"], json!([]), "{format} {flags}");
    for bound in items(&coverage["bounds"]) {
        assert_eq!(bound["occurs"], true, "{format} {flags}: {bound}");
    }
    for patterns in items(&coverage["patterns"]) {
        let possible = patterns["of"].as_u64().unwrap();
        assert_eq!(patterns["seen"], possible, "{format} {flags}: {patterns}");
    }
    for test in items(&audit["tests"]) {
        // Indexing would give null for a missing key too.
        assert_eq!(test.get("duplicate_of"), Some(&Value::Null), "{format} {flags}: {test}");
    }
}

#[test]
fn each_layout_has_its_judges_names() {
    let folder = Folder::new();
    for layout in ["flat", "luogu", "hydro", "dmoj", "zerojudge", "kattis", "domjudge"] {
        let flags = "--tests 2 --name E605 --max-bytes 2000 -q";
        folder.run(&format!("dataset -o {layout} --layout {layout} {flags}")).ok();
    }

    assert_eq!(folder.paths("flat"), ["1.in", "1.out", "2.in", "2.out"]);
    assert_eq!(folder.paths("luogu"), ["1.in", "1.out", "2.in", "2.out", "config.yml"]);
    assert_eq!(folder.paths("hydro/testdata"), ["1.in", "1.out", "2.in", "2.out", "config.yaml"]);
    assert_eq!(
        folder.paths("zerojudge"),
        ["e605_00.in", "e605_00.out", "e605_01.in", "e605_01.out"]
    );
    assert_eq!(
        folder.text("dmoj/init.yml"),
        "test_cases:\n\
         - in: 1.in\n  out: 1.out\n  points: 1\n\
         - in: 2.in\n  out: 2.out\n  points: 1\n"
    );
    assert_eq!(folder.list("kattis"), ["e605"]);
    assert_eq!(
        folder.list("domjudge"),
        [
            ".timelimit",
            "data",
            "input_validators",
            "problem.yaml",
            "problem_statement",
            "submissions"
        ]
    );

    // A DOMjudge package is a Kattis package with two more files.
    let mut domjudge = folder.tree("domjudge");
    assert_eq!(domjudge.remove(".timelimit").unwrap(), b"2\n");
    assert!(domjudge.remove("problem_statement/problem.html").is_some());
    let shared_paths: Vec<String> = domjudge.into_keys().collect();
    assert_eq!(shared_paths, folder.paths("kattis/e605"));
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_packages_submissions_get_the_verdicts_that_their_folders_promise() {
    for format in crate::support::FORMATS {
        let folder = Folder::new();
        let flags = "--layout domjudge --tests 8 --max-bytes 30000 -q";
        folder.run(&format!("dataset -o set -f {format} {flags}")).ok();
        assert!(folder.path("set/data/sample/1.ans").exists());

        let accepted = folder.tree("set/submissions/accepted");
        let wrong = folder.tree("set/submissions/wrong_answer");
        assert_eq!(folder.list("set/submissions"), ["accepted", "wrong_answer"]);
        assert!(!accepted.is_empty(), "{format}");
        assert!(wrong.len() >= 5, "{format}");

        let judge = |source: &[u8]| {
            folder.compile("program", str::from_utf8(source).unwrap());
            folder.run("judge set -- ./program")
        };
        for source in accepted.values() {
            judge(source).ok().shows("tests accepted");
        }
        for source in wrong.values() {
            judge(source).exits(1).shows("wrong answer: ");
        }
    }
}

/// Makes a dataset with many flags, among them a name that a shell needs quoted.
#[cfg(unix)]
fn with_unusual_dataset(name: &str) -> Folder {
    let folder = Folder::new();
    let flags = r#"-j1 -f noip --seed 3 --max-cols 9 --layout kattis --name="-it's""#;
    folder.shell(&format!("fieldsweep dataset -o ./{name} {SMALL} {flags}")).ok();
    folder
}

#[test]
#[cfg(unix)]
fn the_manifests_command_makes_the_same_bytes() {
    for name in ["set", "set.zip"] {
        let original = with_unusual_dataset(name);
        let manifest = original.json(&format!("{name}.manifest.json"));

        let remade = Folder::new();
        remade.shell(manifest["command"].as_str().unwrap()).exits(0);

        assert_eq!(manifest["format_version"], 1);
        assert!(original.tree(".") == remade.tree("."), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn the_manifest_gives_each_tests_checksum_and_purpose() {
    use sha2::{Digest, Sha256};

    let folder = with_unusual_dataset("set");
    let manifest = folder.json("set.manifest.json");

    for test in items(&manifest["tests"]) {
        let path = test["output"]["path"].as_str().unwrap();
        let digest = Sha256::digest(folder.read(&format!("set/{path}")));
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(test["output"]["sha256"], hex, "{path}");
        assert!(test["purpose"].as_str().unwrap().len() > 10, "{test}");
    }
}

#[test]
fn an_earlier_dataset_is_replaced_only_by_force() {
    let folder = Folder::new();

    for name in ["set", "set.zip"] {
        folder.run(&format!("dataset -o {name} {SMALL}")).ok();
        folder.run(&format!("dataset -o {name} {SMALL}")).exits(2).says("--force");
        folder.run(&format!("dataset -o {name} --tests 3 --force -q")).ok();
    }

    assert_eq!(folder.list("set"), ["1.in", "1.out", "2.in", "2.out", "3.in", "3.out"]);
    assert_eq!(folder.list("."), ["set", "set.manifest.json", "set.zip", "set.zip.manifest.json"]);
}

#[test]
fn force_replaces_only_what_the_manifest_lists() {
    let folder = Folder::new();
    folder.run(&format!("dataset -o set {SMALL}")).ok();

    folder.write("set/deep/notes.txt", "mine");
    folder.run("dataset -o set/ --force").exits(2).says("deep/notes.txt");

    fs::remove_file(folder.path("set/deep/notes.txt")).unwrap();
    folder.run("dataset -o set --force").exits(2).says("it holds deep,");

    fs::remove_dir(folder.path("set/deep")).unwrap();
    folder.write("set/1.in", "edited");
    folder.run("dataset -o set --force").exits(2).says("1.in, which has changed");
    assert_eq!(folder.text("set/1.in"), "edited");
}

#[test]
fn force_replaces_nothing_without_a_manifest_of_its_own() {
    let folder = Folder::new();
    folder.run(&format!("dataset -o set.zip {SMALL}")).ok();
    fs::remove_file(folder.path("set.zip.manifest.json")).unwrap();
    folder.write("new.manifest.json", "mine");
    let before = folder.tree(".");

    folder.run("dataset -o set.zip --force").exits(2).says("no manifest");
    folder.run("dataset -o new --force").exits(2).says("not a fieldsweep manifest");

    assert!(folder.tree(".") == before);
}

#[test]
#[cfg(unix)]
fn a_symlink_to_a_dataset_is_followed() {
    let folder = Folder::new();
    folder.shell("ln -s real link").ok();

    for tests in [4, 2] {
        folder.run(&format!("dataset -o link --tests {tests} --max-bytes 500 --force -q")).ok();

        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.list("real").len(), 2 * tests);
    }
}

/// The stored manifest stands for those that users hold. It must never be edited or made again.
#[test]
fn a_version_1_manifest_still_opens() {
    let folder = Folder::new();
    folder.copy_stored("manifest-1", ".");

    // Only a manifest that can be read lets `--force` replace the stored set.
    folder.run(&format!("dataset -o set {SMALL}")).exits(2).says("--force");
    folder.run(&format!("dataset -o set {SMALL} --force")).ok();

    folder.write("set.manifest.json", r#"{"format_version": 2}"#);
    folder.run("dataset -o set --force").exits(2).says("version 2");
}

#[test]
fn a_set_that_breaks_its_layouts_limits_is_not_written() {
    let folder = Folder::new();

    folder.run("dataset -o set --layout hydro --tests 50").exits(2).says("at most 49 tests");
    folder.run("dataset -o set --max-bytes 5").exits(2).says("--max-bytes");

    assert!(folder.list(".").is_empty());
}

#[test]
fn a_set_whose_answers_are_too_large_for_its_layout_is_not_written() {
    let folder = Folder::new();
    // Long labels make a large output from few cells.
    let label = "x".repeat(200);
    folder.write("long.toml", format!("[input]\nfields = 'eof'\n[output]\nlabel = '{label}'"));

    let refused = folder.run(
        "dataset -o set.zip --layout kattis --format long.toml --max-bytes 300KB \
         --max-rows 1 --max-cols 1 --max-fields 45000",
    );

    refused.exits(2).says("8.0 MiB");
    assert_eq!(folder.list("."), ["long.toml"]);
}

#[test]
fn names_stay_text_and_inside_the_folder() {
    let folder = Folder::new();
    // This would leave the folder as a path, add a key in YAML, and read a file in TeX.
    let hostile = "../../x\"\nkey: \\input{y}";

    for layout in ["kattis", "zerojudge"] {
        let mut command = folder.command(["dataset", "-o", layout, "--layout", layout]);
        command.args(SMALL.split(' '));
        command.args(["--name", hostile, "--author", hostile, "--license", hostile]);
        Ran::of(command, b"").ok();
    }

    assert_eq!(
        folder.list("."),
        ["kattis", "kattis.manifest.json", "zerojudge", "zerojudge.manifest.json"]
    );
    let yaml = folder.text("kattis/xkeyinputy/problem.yaml");
    assert!(yaml.contains("key:"), "{yaml}");
    assert!(!yaml.contains("\nkey:"), "{yaml}");
    let tex = folder.text("kattis/xkeyinputy/problem_statement/problem.en.tex");
    assert!(tex.contains("key:"), "{tex}");
    assert!(!tex.contains("\\input"), "{tex}");
}

#[test]
fn a_weak_set_draws_a_warning() {
    Folder::new().run("dataset -o set -f detector --tests 1").exits(0).says("would pass");
}

#[test]
#[cfg(unix)]
fn the_dataset_in_data_is_up_to_date() {
    use crate::support::{project, tree};

    let mut stored = tree(&project("data"));
    stored.retain(|path, _| path.starts_with("dataset"));
    let manifest: Value = serde_json::from_slice(&stored["dataset.manifest.json"]).unwrap();

    let folder = Folder::new();
    folder.shell(manifest["command"].as_str().unwrap()).ok();

    assert!(folder.tree(".") == stored, "data/dataset is stale: run scripts/regenerate-data.sh");
}
