//! Layouts and comparisons agree with what each judge's own source does.

use serde_json::json;

use crate::support::Folder;

const JUDGES: [&str; 7] = ["zerojudge", "hydro", "cms", "dmoj", "uoj", "hustoj", "luogu"];

/// These flags keep a dataset small.
const SMALL: &str = "--max-rows 9 --max-cols 9 --max-bytes 2000";

/// An output that differs from `*1\n11\n` only in whitespace or control bytes, if at all.
struct Spelling {
    output: &'static str,
    /// The judges that accept it, in the order of [`JUDGES`].
    accepted_by: &'static [&'static str],
}

const SPELLINGS: [Spelling; 11] = [
    Spelling { output: "*1\n11\n", accepted_by: &JUDGES },
    Spelling { output: "*1 \r\n11\n\n", accepted_by: &JUDGES },
    Spelling { output: "*1\n \n11\n", accepted_by: &["dmoj"] },
    Spelling { output: "*1\n11\n \n", accepted_by: &["cms", "dmoj", "uoj", "hustoj", "luogu"] },
    Spelling { output: "*1\0\n\x0111\n", accepted_by: &["zerojudge"] },
    Spelling {
        output: "*1\n11\r",
        accepted_by: &["zerojudge", "hydro", "cms", "dmoj", "uoj", "hustoj"],
    },
    Spelling { output: "*1\r \n11\n", accepted_by: &["hydro", "cms", "dmoj"] },
    Spelling { output: "*1\n\r11\n", accepted_by: &["zerojudge", "cms", "dmoj"] },
    Spelling { output: "\x0c*1\n11\n", accepted_by: &["zerojudge", "cms", "dmoj", "uoj"] },
    Spelling {
        output: "*1\r\r\n11\n",
        accepted_by: &["zerojudge", "hydro", "cms", "dmoj", "hustoj", "luogu"],
    },
    Spelling { output: "*1\r11\r", accepted_by: &["zerojudge", "dmoj"] },
];

/// A folder whose file `in` has the answer `*1\n11\n`.
fn with_input() -> Folder {
    let folder = Folder::new();
    folder.write("in", "2 2\n*?\n??\n");
    folder
}

/// Whether `check` accepts `output`. It must come to a verdict, so an error is not a refusal.
#[track_caller]
fn accepts(folder: &Folder, judge: &str, output: &str) -> bool {
    let checked = folder.pipe(&format!("check in --compare {judge}"), output);
    let is_accepted = checked.code == Some(0);
    if !is_accepted {
        let verdict = checked.exits(1).out;
        let is_verdict =
            verdict.starts_with("wrong answer") || verdict.starts_with("presentation error");
        assert!(is_verdict, "{judge} on {output:?}: {verdict}");
    }
    is_accepted
}

#[test]
fn rare_whitespace_is_forgiven_by_just_the_judges_that_forgive_it() {
    let folder = with_input();

    for Spelling { output, accepted_by } in SPELLINGS {
        let accepting: Vec<&str> =
            JUDGES.into_iter().filter(|judge| accepts(&folder, judge, output)).collect();
        assert_eq!(accepting, accepted_by, "{output:?}");
    }
}

#[test]
fn a_space_on_the_final_blank_line_is_forgiven_by_luogu_but_not_by_hydro_or_zerojudge() {
    let folder = with_input();
    folder.write("after.toml", "[input]\nsafe = '?'\n[output]\nblank = 'after'");
    let check = |judge: &str| {
        folder.pipe(&format!("check in -f after.toml --compare {judge}"), "*1\n11\n \n")
    };

    check("luogu").exits(0).shows("accepted");
    check("hydro").exits(1).shows("a line of spaces after the last field");
    check("zerojudge").exits(1).shows("a line of spaces after the last field");
}

#[test]
fn a_zjson_has_what_the_importer_needs_and_time_limits_that_add_up_to_at_most_40() {
    let folder = Folder::new();

    let command = format!("dataset -o a.zjson --layout zerojudge --tests 25 --lang zh-CN {SMALL}");
    folder.run(&command).exits(0);

    let problem = folder.json("a.zjson");
    assert_eq!(problem["problemimages"], json!([]));
    assert_eq!(problem["locale"], "zh_CN");
    let limits = problem["timelimits"].as_array().unwrap();
    let total_seconds: f64 = limits.iter().map(|limit| limit.as_f64().unwrap()).sum();
    assert_eq!(total_seconds, 37.5);
}

#[test]
fn zerojudge_is_refused_more_tests_than_its_total_time_limit_allows() {
    let command = "dataset -o d --layout zerojudge --tests 25 --time-limit 1.6";

    Folder::new().run(command).exits(2).says("at most 24 tests");
}

#[test]
fn hustoj_and_uoj_have_their_own_comparisons() {
    let folder = Folder::new();

    let hustoj = folder.run(&format!("dataset -o hustoj --layout hustoj {SMALL}")).exits(0);
    folder.run(&format!("dataset -o uoj --layout uoj {SMALL}")).exits(0);

    hustoj.shows("OJ_TIME_LIMIT_TO_TOTAL");
    assert_eq!(folder.json("hustoj.manifest.json")["problem"]["compare"], "hustoj");
    assert_eq!(folder.json("uoj.manifest.json")["problem"]["compare"], "uoj");
}

#[test]
fn cms_is_refused_more_tests_than_it_can_put_in_order() {
    let command = "dataset -o d --layout cms --subtask 30:rows=1 --subtask 70 --tests 1001";

    Folder::new().run(command).exits(2).says("at most 1000 tests with subtasks");
}

#[test]
fn domjudge_reads_a_partial_score_from_a_comment() {
    let folder = Folder::new();

    let subtasks = "--subtask 30:rows=1 --subtask 70";
    folder.run(&format!("dataset -o d --layout domjudge {subtasks} {SMALL}")).exits(0);

    assert_eq!(folder.list("d/submissions"), ["accepted", "wrong_answer"]);
    let partial = folder.text("d/submissions/wrong_answer/subtask1.c");
    assert!(partial.contains("@EXPECTED_SCORE@: 30\n"), "{partial}");
}

#[test]
fn survivors_are_put_down_to_subtasks_that_stop_short_of_the_bounds() {
    let command =
        "dataset -o d --max-rows 9 --max-cols 9 --subtask 50:rows=3,cols=3 --subtask 50:rows=1";

    Folder::new().run(command).exits(0).says("no subtask reaches the problem's bounds");
}
