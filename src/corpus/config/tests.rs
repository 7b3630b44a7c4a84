//! Configs as people write them by hand, with values that are missing or of the wrong type.

use std::time::Duration;

use super::{JudgeConfig, read_entry};
use crate::corpus::entry::Entry;
use crate::corpus::set::Test;
use crate::jobs::check::Compare;

/// Reads a config for the tests `data/1.in`, `data/2.in` and `data/3.in`.
fn read(file_name: &str, yaml: &'static str) -> JudgeConfig {
    let test = |number| Test {
        name: format!("data/{number}"),
        input: Entry::in_memory(&format!("data/{number}.in"), ""),
        answers: vec![Entry::in_memory(&format!("data/{number}.out"), "")],
        passed_over: Vec::new(),
        shape: None,
        manifest: None,
    };
    let tests: Vec<Test> = (1..=3).map(test).collect();
    read_entry(&Entry::in_memory(file_name, yaml), &tests).unwrap()
}

fn subtask_points(config: &JudgeConfig) -> Vec<u32> {
    config.scheme.subtasks.iter().map(|subtask| subtask.points).collect()
}

#[test]
fn a_value_of_the_wrong_type_does_not_hide_the_other_keys_of_a_hydro_config() {
    let yaml = "
        time: 2s
        memory: [1]
        checker_type: null
        unknown: {a: b}
        subtasks:
        - {score: '30', id: x, type: 5, time: null, cases: [{input: 1.in, time: 500, memory: 1GiB}]}
        - {score: {}, if: [x, 1], cases: [{input: data/2.in, time: soon}, [3.in]]}
    ";
    let config = read("config.yaml", yaml);

    assert_eq!(config.compare, Compare::Hydro);
    assert_eq!(subtask_points(&config), [30, 70]);
    assert_eq!(config.limits_of(0).time, Some(Duration::from_millis(500)));
    assert_eq!(config.limits_of(0).memory, Some(1 << 30));
    assert_eq!(config.limits_of(1).time, Some(Duration::from_secs(2)));
    assert_eq!(config.warnings, ["it has a test without an input file, which is not run"]);
    // The second subtask depends on the first.
    assert_eq!(config.scheme.score(|test| test != 0).score, 0.0);
}

#[test]
fn a_luogu_config_names_tests_by_input_or_answer_and_may_have_foreign_keys() {
    let yaml = "
        theme: dark
        1.in: {score: '40', subtaskId: 1, timeLimit: '1500'}
        2.out: {score: 40, subtaskId: 1, memoryLimit: []}
        3.in: {score: 60, subtaskId: 2}
        4.in: {score: null}
    ";
    let config = read("config.yml", yaml);

    assert_eq!(config.compare, Compare::Luogu);
    assert_eq!(subtask_points(&config), [0, 40, 60]);
    assert_eq!(config.limits_of(0).time, Some(Duration::from_millis(1500)));
    assert_eq!(config.missing_tests, ["\"4.in\""]);
}

#[test]
fn a_dmoj_case_of_no_points_is_a_gate_and_a_null_batch_is_still_a_batch() {
    let yaml = "
        checker: {name: identical}
        points: '5'
        test_cases:
        - {in: 1.in, points: 0}
        - {in: 2.in, points: null}
        - {in: 3.in, points: 2.6}
        - {batched: null}
    ";
    let config = read("init.yml", yaml);

    assert_eq!(config.compare, Compare::Dmoj);
    assert_eq!(subtask_points(&config), [0, 8, 5]);
    assert_eq!(config.scheme.score(|test| test != 2).subtasks, [0, 5, 0]);
    assert_eq!(config.scheme.score(|test| test != 0).subtasks, [0, 0, 0]);
}
