//! The boundary tests and the long inputs of a dataset, and what `audit` says of them.

use crate::fast_solvers::{right_source, source_with_mistake, unwrapped};
use crate::support::Folder;

#[test]
#[ignore = "slow"]
fn boundary_tests_give_way_to_a_judges_limit_on_size() {
    let dataset = |max_bytes| {
        Folder::new().run(&format!("dataset -o set --layout luogu --max-bytes {max_bytes}"))
    };
    dataset("20MB").exits(0).says("the boundary tests stop at 2.0 MiB");
    dataset("48MB").exits(0).says("the boundary tests are left out");
}

#[test]
fn a_dataset_of_few_tests_still_has_its_longest_input() {
    // Hydro allows 60 seconds for all tests together, and 12 MB would be given 24 for each.
    for flags in ["--layout hydro", "--layout hydro --subtask 30:rows=1 --subtask 70", "--tests 5"]
    {
        let folder = Folder::new();
        folder.run(&format!("dataset -o set --max-bytes 12MB {flags}")).ok();
        let manifest = folder.json("set.manifest.json");
        let tests = manifest["tests"].as_array().unwrap();
        let longest = tests.iter().map(|test| test["input"]["bytes"].as_u64().unwrap()).max();
        assert!(longest > Some(11_900_000), "{flags}: {longest:?}");
    }
    let ran = Folder::new().run("dataset -o set --max-bytes 3MB --tests 2");
    ran.exits(0).says("no room for the input of 2.9 MiB");
}

#[test]
fn a_dataset_of_longer_inputs_catches_a_header_that_a_longer_buffer_cuts() {
    let folder = Folder::new();
    folder.compile("wrong", &source_with_mistake("4 MiB buffer"));
    folder.compile("right", &right_source());

    folder.run("dataset -o set --max-bytes 4400KiB --tests 10").exits(0);
    folder.run("judge set ./right").exits(0);
    folder.run("judge set ./wrong").exits(1).shows("9 of 10 tests accepted");
}

#[test]
fn a_default_dataset_catches_a_header_that_a_buffer_cuts_and_audit_names_its_boundaries() {
    let folder = Folder::new();
    folder.compile("wrong", &source_with_mistake("cut by a 64 KiB buffer"));
    folder.run("dataset -o set --layout luogu").exits(0).shows("20 tests");
    let manifest = folder.json("set.manifest.json");
    let tests = manifest["tests"].as_array().unwrap();
    let aimed = tests.iter().find(|test| test["name"] == "boundary-offsets-1").unwrap();
    folder.write(
        "aimed/1.in",
        folder.read(&format!("set/{}", aimed["input"]["path"].as_str().unwrap())),
    );
    folder.run("judge aimed ./wrong").exits(1);

    let occurs = |set: &str, kind: &str| {
        let report = folder.run(&format!("audit {set} --json")).exits(0).json();
        let kinds = report["coverage"]["boundaries"].as_array().unwrap().clone();
        kinds.iter().find(|entry| entry["name"] == kind).unwrap()["occurs"] == true
    };
    folder.run("solve aimed/1.in -o aimed/1.out").ok();
    assert!(occurs("aimed", "split header"));
    assert!(!occurs("aimed", "few large fields"));

    // Other line ends move every offset, so the fields no longer show where the boundaries are.
    folder.write("aimed/1.in", folder.text("aimed/1.in").replace('\n', "\r\n"));
    let report = folder.run("audit aimed").exits(1);
    assert!(
        unwrapped(&report).contains("boundaries: none; missing split header"),
        "{}",
        report.out
    );
}
