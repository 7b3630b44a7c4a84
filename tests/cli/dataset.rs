//! `dataset`

use std::fs;

use crate::support::{Folder, Ran, project, tree};

const SMALL: &str = "--tests 4 --max-bytes 2000 --quiet";

fn paths(folder: &Folder, name: &str) -> Vec<String> {
    folder.tree(name).into_keys().collect()
}

#[test]
fn every_default_dataset_passes_a_strict_audit_with_full_coverage() {
    for (format, shape) in [("uva", ""), ("noip", ""), ("noip", "--single-case"), ("detector", "")]
    {
        let folder = Folder::new();
        folder.run(&format!("dataset -o set.zip --format {format} {shape}")).ok();
        let audit = folder.run(&format!("audit set.zip --strict --json {shape}")).ok().json();
        let coverage = &audit["coverage"];
        assert_eq!(
            (&audit["format"], &coverage["missing_digits"]),
            (&format.into(), &serde_json::json!([]))
        );
        assert!(
            coverage["bounds"].as_array().unwrap().iter().all(|bound| bound["occurs"] == true),
            "{coverage}"
        );
        assert!(
            coverage["patterns"].as_array().unwrap().iter().all(|kind| kind["seen"] == kind["of"]),
            "{coverage}"
        );
        assert!(
            audit["tests"].as_array().unwrap().iter().all(|test| test["duplicate_of"].is_null())
        );
    }
}

#[test]
fn each_layout_has_its_judges_names() {
    let folder = Folder::new();
    let numbered = ["1.in", "1.out", "2.in", "2.out"];
    for layout in ["flat", "luogu", "hydro", "dmoj", "zerojudge", "kattis", "domjudge"] {
        folder
            .run(&format!(
                "dataset -o {layout} --layout {layout} --tests 2 --name E605 --max-bytes 2000 -q"
            ))
            .ok();
    }
    assert_eq!(paths(&folder, "flat"), numbered);
    assert_eq!(paths(&folder, "luogu"), [&numbered[..], &["config.yml"]].concat());
    assert_eq!(paths(&folder, "hydro/testdata"), [&numbered[..], &["config.yaml"]].concat());
    assert_eq!(
        paths(&folder, "zerojudge"),
        ["e605_00.in", "e605_00.out", "e605_01.in", "e605_01.out"]
    );
    let init = "test_cases:\n- in: 1.in\n  out: 1.out\n  points: 1\n- in: 2.in\n  out: 2.out\n  points: 1\n";
    assert_eq!(folder.text("dmoj/init.yml"), init);
    let mut package = folder.tree("domjudge");
    assert_eq!(package.remove(".timelimit").unwrap(), b"2\n");
    assert!(package.remove("problem_statement/problem.html").is_some());
    assert_eq!(folder.list("kattis"), ["e605"]);
    assert!(package.keys().eq(folder.tree("kattis/e605").keys()));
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
}

#[cfg(unix)]
#[test]
fn a_packages_submissions_get_the_verdicts_that_their_folders_promise() {
    for format in crate::support::FORMATS {
        let folder = Folder::new();
        folder
            .run(&format!(
                "dataset -o set -f {format} --layout domjudge --tests 8 --max-bytes 30000 -q"
            ))
            .ok();
        assert!(folder.path("set/data/sample/1.ans").exists());
        let submissions = folder.tree("set/submissions");
        assert!(submissions.len() >= 6);
        for (path, source) in submissions {
            let ran = folder
                .compile("program", str::from_utf8(&source).unwrap())
                .run("judge set -- ./program");
            if path.starts_with("accepted/") {
                ran.ok()
            } else {
                ran.exits(1).shows("wrong answer: ")
            };
        }
    }
}

#[test]
#[cfg(unix)]
fn the_manifests_command_makes_the_same_bytes_and_its_sums_hold() {
    for name in ["set", "set.zip"] {
        let (first, second) = (Folder::new(), Folder::new());
        first.shell(&format!("fieldsweep dataset -o ./{name} {SMALL} -j1 -f noip --seed 3 --max-cols 9 --layout kattis --name=\"-it's\"")).ok();
        let manifest = first.json(&format!("{name}.manifest.json"));
        second.shell(manifest["command"].as_str().unwrap()).exits(0);
        assert!(first.tree(".") == second.tree("."));
        assert_eq!(manifest["format_version"], 1);
        for test in manifest["tests"].as_array().unwrap().iter().filter(|_| name == "set") {
            let sum = <sha2::Sha256 as sha2::Digest>::digest(
                first.read(&format!("set/{}", test["output"]["path"].as_str().unwrap())),
            );
            assert_eq!(
                test["output"]["sha256"],
                sum.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
            );
            assert!(test["purpose"].as_str().unwrap().len() > 10);
        }
    }
}

#[test]
fn force_replaces_only_what_the_manifest_lists() {
    let folder = Folder::new();
    for name in ["set", "set.zip"] {
        folder.run(&format!("dataset -o {name} {SMALL}")).ok();
        folder.run(&format!("dataset -o {name} {SMALL}")).exits(2).says("--force");
        folder.run(&format!("dataset -o {name} --tests 3 --force -q")).ok();
    }
    assert_eq!((folder.list("set").len(), folder.list(".").len()), (6, 4));

    folder
        .write("set/deep/notes.txt", "mine")
        .run("dataset -o set/ --force")
        .exits(2)
        .says("deep/notes.txt");
    fs::remove_file(folder.path("set/deep/notes.txt")).unwrap();
    folder.run("dataset -o set --force").exits(2).says("it holds deep,");
    fs::remove_dir(folder.path("set/deep")).unwrap();
    folder
        .write("set/1.in", "edited")
        .run("dataset -o set --force")
        .exits(2)
        .says("1.in, which has changed");
    fs::remove_file(folder.path("set.zip.manifest.json")).unwrap();
    folder.run("dataset -o set.zip --force").exits(2).says("no manifest");
    folder
        .write("new.manifest.json", "mine")
        .run("dataset -o new --force")
        .exits(2)
        .says("not a fieldsweep manifest");
    assert_eq!([folder.text("set/1.in"), folder.text("new.manifest.json")], ["edited", "mine"]);
}

#[test]
#[cfg(unix)]
fn a_symlink_to_a_dataset_is_followed() {
    let folder = Folder::new();
    folder.shell("ln -s real link").ok();
    for tests in [4, 2] {
        folder.run(&format!("dataset -o link --tests {tests} --max-bytes 500 --force -q")).ok();
        assert!(folder.path("link").is_symlink() && folder.list("real").len() == 2 * tests);
    }
}

/// This manifest stands for those that users hold. It must never be edited or made again.
#[test]
fn a_version_1_manifest_still_opens() {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("tests/stored/manifest-1")) {
        folder.write(&path, bytes);
    }
    folder.run(&format!("dataset -o set {SMALL} --force")).ok();
    folder
        .write("set.manifest.json", r#"{"format_version": 2}"#)
        .run("dataset -o set --force")
        .exits(2)
        .says("version 2");
}

#[test]
fn a_set_that_breaks_its_layouts_limits_is_not_written() {
    let folder = Folder::new();
    folder.run("dataset -o set --layout hydro --tests 50").exits(2).says("at most 49 tests");
    // Long labels make a large output from few cells.
    let format = Folder::new();
    format.write(
        "long.toml",
        format!("[input]\nfields = 'eof'\n[output]\nlabel = '{}'", "x".repeat(200)),
    );
    let mut large =
        folder.command("dataset -o set.zip --layout kattis --max-bytes 300KB".split(' '));
    large.args(["--max-rows", "1", "--max-cols", "1", "--max-fields", "45000", "--format"]);
    large.arg(format.path("long.toml"));
    Ran::of(large, b"").exits(2).says("8.0 MiB");
    folder.run("dataset -o set --max-bytes 5").exits(2).says("--max-bytes");
    assert!(folder.list(".").is_empty());
}

#[test]
fn names_stay_text_and_inside_the_folder() {
    let folder = Folder::new();
    let hostile = "../../x\"\nkey: \\input{y}";
    for layout in ["kattis", "zerojudge"] {
        let flags = ["--name", hostile, "--author", hostile, "--license", hostile];
        Ran::of(
            folder.command(
                ["dataset", "-o", layout, "--layout", layout]
                    .into_iter()
                    .chain(SMALL.split(' '))
                    .chain(flags),
            ),
            b"",
        )
        .ok();
    }
    assert_eq!(
        folder.list("."),
        ["kattis", "kattis.manifest.json", "zerojudge", "zerojudge.manifest.json"]
    );
    assert!(!folder.text("kattis/xkeyinputy/problem.yaml").contains("\nkey:"));
    assert!(!folder.text("kattis/xkeyinputy/problem_statement/problem.en.tex").contains("\\input"));
}

#[test]
fn a_weak_set_draws_a_warning() {
    Folder::new().run("dataset -o set -f detector --tests 1").exits(0).says("would pass");
}

#[test]
#[cfg(unix)]
fn the_dataset_in_data_is_up_to_date() {
    let (folder, stored) = (Folder::new(), tree(&project("data")));
    let manifest: serde_json::Value =
        serde_json::from_slice(&stored["dataset.manifest.json"]).unwrap();
    folder.shell(manifest["command"].as_str().unwrap()).ok();
    let is_current = folder
        .tree(".")
        .into_iter()
        .eq(stored.into_iter().filter(|(path, _)| path.starts_with("dataset")));
    assert!(is_current, "data/dataset is stale: run scripts/regenerate-data.sh");
}
