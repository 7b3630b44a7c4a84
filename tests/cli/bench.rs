//! `bench`. No test here looks at how long anything took.

use crate::support::{Folder, UVA};

#[test]
fn generated_workloads_get_a_table_each() {
    let ran = Folder::new().run("bench --size 20KB --format detector").ok().fits_a_terminal();
    [
        "tiny fields: detector",
        "judge-sized fields",
        "one huge field",
        "naive",
        "packed",
        "read",
        "█",
    ]
    .into_iter()
    .fold(ran, |ran, part| ran.shows(part));
}

#[test]
fn json_has_each_engine_on_one_and_all_threads_beside_a_read() {
    let report = Folder::new().pipe("bench - --json --threads 3", UVA).ok().json();
    let results = report["workloads"][0]["results"].as_array().unwrap();
    let names: Vec<String> =
        results.iter().map(|timing| format!("{} {}", timing["name"], timing["threads"])).collect();
    assert_eq!(
        names,
        [r#""naive" 1"#, r#""naive" 3"#, r#""packed" 1"#, r#""packed" 3"#, r#""read" 1"#]
    );
    assert_eq!(
        (&results[0]["speedup"], &report["workloads"][0]["fields"]),
        (&1.0.into(), &2.into())
    );
}

#[test]
fn a_malformed_file_is_not_timed() {
    Folder::new().write("x.in", "1 1\nx\n").run("bench x.in").exits(1).says("x.in:2:1").prints("");
}
