//! The keys of the JSON that commands print or write, and the types of their values.

use serde_json::Value;

use crate::support::{Folder, UVA};

#[derive(Clone, Copy, Debug, PartialEq)]
enum JsonType {
    Null,
    Boolean,
    Number,
    Text,
    Array,
    Object,
}

fn type_of(value: &Value) -> JsonType {
    match value {
        Value::Null => JsonType::Null,
        Value::Bool(_) => JsonType::Boolean,
        Value::Number(_) => JsonType::Number,
        Value::String(_) => JsonType::Text,
        Value::Array(_) => JsonType::Array,
        Value::Object(_) => JsonType::Object,
    }
}

/// Asserts that each of `paths`, such as `tests/0/name`, leads to a value of the `expected` type.
#[track_caller]
fn assert_type(json: &Value, expected: JsonType, paths: &[&str]) {
    for path in paths {
        let found = json.pointer(&format!("/{path}")).map(type_of);
        assert_eq!(found, Some(expected), "{path}");
    }
}

#[test]
fn bench_describes_the_machine_the_inputs_and_each_result() {
    let folder = Folder::new();
    let bench = folder.write("1.in", UVA).run("bench 1.in --json").json();

    assert_type(
        &bench,
        JsonType::Text,
        &[
            "fieldsweep_version",
            "machine/os",
            "machine/arch",
            "machine/simd",
            "workloads/0/name",
            "workloads/0/format",
        ],
    );
    assert_type(
        &bench,
        JsonType::Number,
        &["machine/threads", "workloads/0/fields", "workloads/0/bytes"],
    );
    // Only some systems tell the name of their CPU.
    let cpu = bench["machine"].get("cpu").unwrap();
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert!(cpu.is_string());
    }

    let result = &bench["workloads"][0]["results"][0];
    assert_type(result, JsonType::Text, &["name"]);
    assert_type(
        result,
        JsonType::Number,
        &[
            "threads",
            "runs",
            "median_seconds",
            "min_seconds",
            "max_seconds",
            "bytes_per_second",
            "speedup",
        ],
    );
}

#[test]
fn audit_describes_the_faults_the_coverage_and_each_wrong_solution() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA);
    folder.write("t/2.in", UVA).write("t/2.out", "x");
    folder.write("t/3.out", "");
    folder.write("t/4.in", "x");
    let audit = folder.run("audit t --json").exits(1).json();

    assert_type(
        &audit,
        JsonType::Text,
        &[
            "format",
            "compare",
            "tests/0/name",
            "tests/0/faults/0/message",
            "tests/1/duplicate_of",
            "answers_without_input/0",
            "coverage/bounds/0/name",
            "coverage/patterns/0/name",
            "models/0/name",
            "models/0/mistake",
            "models/0/would_be_caught_by",
            "models/0/status",
        ],
    );
    assert_type(
        &audit,
        JsonType::Number,
        &[
            "max_rows",
            "max_cols",
            "coverage/fields",
            "coverage/most_fields_in_a_test",
            "coverage/patterns/0/seen",
            "coverage/patterns/0/of",
        ],
    );
    assert_type(
        &audit,
        JsonType::Boolean,
        &["single_case", "tests/0/rated", "coverage/bounds/0/occurs"],
    );
    assert_type(
        &audit,
        JsonType::Null,
        &["tests/0/duplicate_of", "models/0/not_applicable_because"],
    );
    assert_type(
        &audit,
        JsonType::Array,
        &["coverage/digits", "coverage/missing_digits", "models/0/caught_by"],
    );

    let first_fault = |test: usize| &audit["tests"][test]["faults"][0]["kind"];
    assert_eq!(first_fault(0), "missing-answer");
    assert_eq!(first_fault(1), "wrong-answer");
    assert_eq!(first_fault(2), "invalid-input");
}

#[test]
fn a_manifest_describes_each_test_and_each_other_file() {
    let folder = Folder::new();
    folder.run("dataset -o d --layout dmoj --tests 2 --max-bytes 99 -q").ok();
    let manifest = folder.json("d.manifest.json");

    assert_type(&manifest, JsonType::Number, &["format_version", "tests/0/input/bytes"]);
    assert_type(
        &manifest,
        JsonType::Text,
        &[
            "fieldsweep_version",
            "command",
            "format",
            "layout",
            "tests/0/name",
            "tests/0/purpose",
            "tests/0/input/path",
            "tests/0/output/sha256",
            "other_files/0/path",
        ],
    );
}

#[test]
fn the_keys_of_a_line_for_a_file_are_in_alphabetical_order() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", "x");
    folder.write("t/2.in", "x").write("t/2.out", "x");
    folder.write("t/3.in", UVA);

    for command in ["stats", "validate", "check", "check --all"] {
        let report = folder.run(&format!("{command} t --json")).out;
        assert_eq!(report.lines().count(), 3, "{report}");
        for line in report.lines() {
            let mut sorted: Value = serde_json::from_str(line).unwrap();
            sorted.sort_all_objects();
            assert_eq!(line, sorted.to_string());
        }
    }
}
