//! Packages, and the scores that their own judges give.

use std::time::Duration;

use super::{JudgeConfig, read_entry};
use crate::corpus::entry::Entry;
use crate::corpus::score::Scheme;
use crate::corpus::set::Test;
use crate::jobs::check::Compare;
use crate::jobs::generate::Random;

const HYDRO: &str = "config.yaml";
const LUOGU: &str = "config.yml";
const DMOJ: &str = "init.yml";

/// Reads a config for the tests that `names` lists. A `!` after a name is ignored here.
fn read(file_name: &str, names: &str, yaml: &str) -> JudgeConfig {
    let mut tests = Vec::new();
    for name in names.replace('!', "").split(' ') {
        tests.push(Test {
            name: name.to_owned(),
            input: Entry::in_memory(&format!("{name}.in"), ""),
            answers: vec![Entry::in_memory(&format!("{name}.out"), "")],
            passed_over: Vec::new(),
            shape: None,
            manifest: None,
        });
    }
    read_entry(&Entry::in_memory(file_name, yaml.to_owned()), &tests).unwrap()
}

fn scheme(file_name: &str, names: &str, yaml: &str) -> Result<Scheme, String> {
    let subtasks = read(file_name, names, yaml).scoring?;
    Ok(Scheme { subtasks, ..Scheme::without_subtasks(names.split(' ').count()) })
}

/// Checks the score of a program that fails the tests with a `!`, and that of a right program.
#[track_caller]
fn assert_score(file_name: &str, names: &str, yaml: &str, expected: f64) {
    let scheme = scheme(file_name, names, yaml).unwrap();
    let is_passed: Vec<bool> = names.split(' ').map(|name| !name.ends_with('!')).collect();
    assert_eq!(scheme.score(|test| is_passed[test]).unwrap().out_of_100, expected, "{yaml}");
    assert_eq!(scheme.score(|_test| true).unwrap().out_of_100, 100.0, "{yaml}");
}

#[track_caller]
fn assert_no_score(file_name: &str, names: &str, yaml: &str, part_of_reason: &str) {
    let reason = scheme(file_name, names, yaml).unwrap_err();
    assert!(reason.contains(part_of_reason), "{reason}");
}

#[test]
fn hydro_combines_listed_cases_by_min_sum_or_max() {
    let three = "[{input: a.in}, {input: b.in}, {input: c.in}]";
    for (kind, expected) in [("min", 0.0), ("sum", 66.0), ("max", 100.0)] {
        let yaml = format!("subtasks: [{{type: {kind}, cases: {three}}}]");
        assert_score(HYDRO, "a b c!", &yaml, expected);
    }
    // Top-level cases take the place of the subtasks.
    assert_score(HYDRO, "a! b c", &format!("cases: {three}\nsubtasks: [{{cases: {three}}}]"), 67.0);

    let shared = "subtasks:
        - {score: 20, type: sum, cases: [{input: a.in}, {input: b.in}]}
        - {score: 80, type: sum, cases: [{input: a.in, score: 12.5}, {input: c.in, score: 67.5}]}";
    assert_score(HYDRO, "a! b c", shared, 77.5);
}

#[test]
fn a_failure_passes_down_hydros_subtasks_in_the_order_of_their_ids() {
    let yaml = "subtasks:
        - {id: 9, score: 40, if: [5], cases: [{input: c.in}]}
        - {id: 5, score: 30, if: [2, 77], cases: [{input: b.in}]}
        - {id: 2, score: 20, type: sum, cases: [{input: a.in}, {input: d.in}]}
        - {id: 11, cases: [{input: d.in}]}";
    assert_score(HYDRO, "a! b c d", yaml, 20.0);
    assert_score(HYDRO, "a b! c d", yaml, 30.0);
}

#[test]
fn hydro_goes_by_names_if_it_lists_no_case() {
    assert_score(HYDRO, "m1_1 m1_2! m2_1 m3_1 sample!", "time: 2s", 67.0);
    assert_score(HYDRO, "1! 2 3 4 5", "checker_type: default", 80.0);
    assert_score(HYDRO, "1! 2 3 4 5", "", 80.0);
    let stated =
        "subtasks: [{id: 1, score: 10, cases: []}, {id: 2, score: 90, if: [1], cases: []}]";
    assert_score(HYDRO, "1-1 2-1 2-2!", stated, 10.0);
    assert_score(HYDRO, "1-1! 2-1 2-2", stated, 0.0);
}

#[test]
fn a_name_is_looked_up_beside_the_config_first() {
    let yaml = "cases: [{input: 1.in}]";
    assert_score("p/testdata/config.yaml", "p/extra/1! p/testdata/1", yaml, 100.0);
    assert_no_score(HYDRO, "a/1 b/1", yaml, "in several folders");
}

#[test]
fn hydro_gives_the_limits_the_comparison_and_the_files() {
    let yaml = "
        time: 2s
        checker_type: strict
        filename: mine
        langs: [c]
        user_extra_files: []
        subtasks:
        - {time: null, cases: [{input: 1.in, time: 500, memory: 1GiB}, {input: 2.in}]}
    ";
    let config = read(HYDRO, "1 2", yaml);

    assert!(config.scoring.is_ok());
    assert_eq!(config.rules.compare, Compare::HydroStrict);
    assert_eq!(config.rules.file_stem.as_deref(), Some("mine"));
    assert_eq!(config.rules.limits_of(0).time, Some(Duration::from_millis(500)));
    assert_eq!(config.rules.limits_of(0).memory, Some(1 << 30));
    assert_eq!(config.rules.limits_of(1).time, Some(Duration::from_secs(2)));
    assert_eq!(config.rules.limits_of(1).memory, Some(256 << 20));
}

#[test]
fn the_checker_and_the_files_hold_beside_a_value_that_is_not_understood() {
    let hydro = read(HYDRO, "1", "time: fast\nfilename: mine\nchecker_type: strict").rules;
    assert_eq!(hydro.file_stem.as_deref(), Some("mine"));
    assert_eq!(hydro.compare, Compare::HydroStrict);

    let dmoj = read(DMOJ, "1", "points: many\nchecker: {name: identical}").rules;
    assert_eq!(dmoj.compare, Compare::Exact);
}

#[test]
fn dmoj_has_batches_dependencies_and_gates() {
    let yaml = "
        points: 5
        pretest_test_cases: [{in: p.in, points: 50}]
        test_cases:
        - {in: a.in, out: a.out, points: 2.5}
        - {points: 12.5, batched: [{in: a.in}, {in: b.in}]}
        - {points: 10, dependencies: [1], batched: [{in: c.in}]}
        - {points: 20, dependencies: [2], batched: [{in: d.in}]}
        - {in: g.in, points: 0}
        - {in: e.in}
    ";
    assert_score(DMOJ, "p! a b c d g e", yaml, 0.0);
    assert_score(DMOJ, "p a b! c d g e", yaml, 15.0);
    assert_score(DMOJ, "p a b c d! g e", yaml, 60.0);
    assert_score(DMOJ, "p a b c d g! e", yaml, 90.0);
}

#[test]
fn dmoj_goes_by_names_in_an_archive() {
    let points = "archive: a.zip\ntest_cases: {case_points: [1, 3, 6]}";
    assert_score(DMOJ, "m.1.1 m.1.2 m.2 m.10.1 m.10.2!", points, 40.0);
    assert_score(DMOJ, "1! 2 3 4 sample!", "archive: a.zip", 75.0);
}

#[test]
fn luogu_is_read_so_that_a_right_program_earns_100() {
    let config = |scores: [u32; 3]| {
        let [first, second, third] = scores;
        format!(
            "1.in: {{score: {first}, subtaskId: 0}}\n\
             2.out: {{score: {second}, subtaskId: 0}}\n\
             3.in: {{score: {third}, subtaskId: 1}}"
        )
    };
    assert_score(LUOGU, "1! 2 3", &config([20, 20, 60]), 80.0);
    assert_score(LUOGU, "1! 2 3", &config([40, 40, 60]), 60.0);
    assert_no_score(LUOGU, "1 2 3", &config([30, 30, 50]), "how a subtask adds up");
    assert_no_score(LUOGU, "1 2 3 4", &config([20, 20, 60]), "the test 4 no score");
    assert_score(LUOGU, "1! 2", "1.in: {timeLimit: 1500}", 50.0);
}

#[test]
fn what_could_bear_on_the_score_and_is_not_understood_leaves_none() {
    let one_case = "cases: [{input: 1.in}]";
    for (file_name, yaml, reason) in [
        (HYDRO, "type: interactive", "`type`"),
        (HYDRO, "time: 1s\ntime_limit_rate: {py: 2}", "`time_limit_rate`"),
        (HYDRO, "time: soon", "line 1"),
        (HYDRO, "cases: [{input: 1.in, time: 1s}, {input: 1.in, time: 2s}]", "different limits"),
        (
            HYDRO,
            "subtasks: [{type: max, score: 5, cases: [{input: 1.in, score: 9}]}]",
            "worth more",
        ),
        (HYDRO, "filename: ../x", "`filename`"),
        (HYDRO, "subtasks: [{id: 1, score: 100}]", "cases"),
        (HYDRO, &format!("subtasks: [{{type: mul, {one_case}}}]"), "mul"),
        (HYDRO, &format!("subtasks: [{{score: -5, {one_case}}}]"), "-5"),
        (HYDRO, &format!("subtasks: [{{depends: [1], {one_case}}}]"), "`depends`"),
        (HYDRO, &format!("subtasks: [{{id: 1, {one_case}}}, {{id: 1, {one_case}}}]"), "an id"),
        (LUOGU, "time_limit: 1000\nscores: {1: 100}", "only the configs of"),
        (LUOGU, "1.in: {score: 100, bonus: 5}", "`bonus`"),
        (DMOJ, "test_cases: [{in: 1.in}, {generator_args: [1]}]", "`generator_args`"),
        (DMOJ, "test_cases: [{in: 1.in}]\ncustom_judge: a.py", "`custom_judge`"),
        (DMOJ, "test_cases: [{in: 1.in, points: 0}]", "no test is worth"),
        (DMOJ, "test_cases: [{dependencies: [1], batched: [{in: 1.in}]}]", "not before it"),
        (DMOJ, "test_cases: [{batched: [{in: 1.in}, {in: 1.in, points: 2}]}]", "different points"),
        (DMOJ, "archive: a.zip\ntest_cases: {input_format: x}", "`input_format`"),
        (DMOJ, "points: 5", "neither a list"),
    ] {
        assert_no_score(file_name, "1", yaml, reason);
    }
}

/// Makes up configs for the tests `1` to `6`, many of which no judge would take.
struct ConfigMaker(Random);

impl ConfigMaker {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.between(0, choices.len() - 1)]
    }

    /// `key` with some points, or nothing.
    fn points(&mut self, key: &str) -> String {
        match self.pick(&["", "", "0", "1", "0.1", "12.5", "20", "33", "50", "100", "250"]) {
            "" => String::new(),
            points => format!("{key}: {points}, "),
        }
    }

    fn list(&mut self, max_len: usize, item: impl Fn(&mut Self) -> String) -> String {
        let items: Vec<String> = (0..self.0.between(0, max_len)).map(|_| item(self)).collect();
        format!("[{}]", items.join(", "))
    }

    fn test(&mut self, input_key: &str, points_key: &str) -> String {
        format!("{{{}{input_key}: {}.in}}", self.points(points_key), self.0.between(1, 6))
    }

    fn subtask_numbers(&mut self) -> String {
        self.list(1, |maker| maker.0.between(1, 3).to_string())
    }

    fn hydro(&mut self) -> String {
        let subtasks = self.list(4, |maker| {
            let score = maker.points("score");
            let kind = maker.pick(&["min", "sum", "max"]);
            let required = maker.subtask_numbers();
            let cases = maker.list(4, |maker| maker.test("input", "score"));
            format!("{{{score}type: {kind}, if: {required}, cases: {cases}}}")
        });
        format!("subtasks: {subtasks}")
    }

    fn dmoj(&mut self) -> String {
        let items = self.list(5, |maker| {
            if maker.0.between(0, 1) == 0 {
                return maker.test("in", "points");
            }
            let points = maker.points("points");
            let required = maker.subtask_numbers();
            let tests = maker.list(3, |maker| format!("{{in: {}.in}}", maker.0.between(1, 6)));
            format!("{{{points}dependencies: {required}, batched: {tests}}}")
        });
        format!("test_cases: {items}")
    }

    fn luogu(&mut self) -> String {
        let mut yaml = String::new();
        for test in 1..=6 {
            let score = self.pick(&["10", "20", "20", "40"]);
            yaml += &format!("{test}.in: {{score: {score}, subtaskId: {}}}\n", test / 3);
        }
        yaml
    }
}

#[test]
fn a_right_program_gets_exactly_100_on_any_package_that_is_scored_and_no_program_gets_more() {
    let mut maker = ConfigMaker(Random::new(1));
    for file_name in [HYDRO, DMOJ, LUOGU] {
        let mut scored_count = 0;
        for _ in 0..400 {
            let yaml = match file_name {
                HYDRO => maker.hydro(),
                DMOJ => maker.dmoj(),
                _ => maker.luogu(),
            };
            let Ok(scheme) = scheme(file_name, "1 2 3 4 5 6", &yaml) else { continue };
            scored_count += 1;

            assert_eq!(scheme.score(|_test| true).unwrap().out_of_100, 100.0, "{yaml}");
            let passed_tests = maker.0.between(0, 0b11_1111);
            if let Ok(score) = scheme.score(|test| (passed_tests >> test) & 1 == 1) {
                assert!((0.0..=100.0).contains(&score.out_of_100), "{yaml}");
            }
        }
        assert!(scored_count >= 20, "{file_name}: only {scored_count} were scored");
    }
}
