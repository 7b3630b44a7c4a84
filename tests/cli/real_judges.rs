//! Layouts and comparisons agree with what each judge's own source does.

use crate::support::Folder;

#[test]
fn rare_whitespace_is_forgiven_by_just_the_judges_that_forgive_it() {
    let cases = [
        ("*1\n11\n", "zerojudge hydro cms dmoj uoj hustoj luogu"),
        ("*1 \r\n11\n\n", "zerojudge hydro cms dmoj uoj hustoj luogu"),
        ("*1\n \n11\n", "dmoj"),
        ("*1\n11\n \n", "cms dmoj uoj hustoj luogu"),
        ("*1\0\n\x0111\n", "zerojudge"),
        ("*1\n11\r", "zerojudge hydro cms dmoj uoj hustoj"),
        ("*1\r \n11\n", "hydro cms dmoj"),
        ("*1\n\r11\n", "zerojudge cms dmoj"),
        ("\x0c*1\n11\n", "zerojudge cms dmoj uoj"),
        ("*1\r\r\n11\n", "zerojudge hydro cms dmoj hustoj luogu"),
        ("*1\r11\r", "zerojudge dmoj"),
    ];
    let folder = Folder::new();
    folder.write("in", "2 2\n*?\n??\n");
    for (output, expected) in cases {
        let accepts = |judge: &&str| {
            folder.pipe(&format!("check in --compare {judge}"), output).code == Some(0)
        };
        let judges = ["zerojudge", "hydro", "cms", "dmoj", "uoj", "hustoj", "luogu"];
        assert_eq!(
            Vec::from_iter(judges.into_iter().filter(accepts)).join(" "),
            expected,
            "{output:?}"
        );
    }
    folder.write("after.toml", "[input]\nsafe = '?'\n[output]\nblank = 'after'");
    for (judge, code) in [("hydro", 1), ("zerojudge", 1), ("luogu", 0)] {
        folder
            .pipe(&format!("check in -f after.toml --compare {judge}"), "*1\n11\n \n")
            .exits(code);
    }
}

const SMALL: &str = "--max-rows 9 --max-cols 9 --max-bytes 2000";

#[test]
fn a_zjson_has_what_the_importer_needs_and_limits_that_it_adds_up_to_at_most_40() {
    let folder = Folder::new();
    folder
        .run(&format!("dataset -o a.zjson --layout zerojudge --tests 25 --lang zh-CN {SMALL}"))
        .exits(0);
    let problem = folder.json("a.zjson");
    assert_eq!(
        (&problem["problemimages"], &problem["locale"]),
        (&serde_json::json!([]), &"zh_CN".into())
    );
    let limits =
        problem["timelimits"].as_array().unwrap().iter().map(|limit| limit.as_f64().unwrap());
    assert_eq!(limits.sum::<f64>(), 37.5);
    folder
        .run("dataset -o b --layout zerojudge --tests 25 --time-limit 1.6")
        .exits(2)
        .says("at most 24 tests");
}

#[test]
fn hustoj_and_uoj_have_their_own_comparisons() {
    let folder = Folder::new();
    let ran = folder.run(&format!("dataset -o hustoj --layout hustoj {SMALL}")).exits(0);
    ran.shows("OJ_TIME_LIMIT_TO_TOTAL");
    folder.run(&format!("dataset -o uoj --layout uoj {SMALL}")).exits(0);
    for judge in ["hustoj", "uoj"] {
        assert_eq!(folder.json(&format!("{judge}.manifest.json"))["problem"]["compare"], judge);
    }
}

#[test]
fn cms_is_refused_more_tests_than_it_can_put_in_order() {
    let command = "dataset -o d --layout cms --subtask 30:rows=1 --subtask 70 --tests 1001";
    Folder::new().run(command).exits(2).says("at most 1000 tests with subtasks");
}

#[test]
fn domjudge_reads_a_partial_score_from_a_comment() {
    let folder = Folder::new();
    folder
        .run(&format!("dataset -o d --layout domjudge --subtask 30:rows=1 --subtask 70 {SMALL}"))
        .exits(0);
    assert_eq!(folder.list("d/submissions"), ["accepted", "wrong_answer"]);
    assert!(
        folder.text("d/submissions/wrong_answer/subtask1.c").contains("@EXPECTED_SCORE@: 30\n")
    );
}

#[test]
fn survivors_are_put_down_to_subtasks_that_stop_short_of_the_bounds() {
    let command =
        "dataset -o d --max-rows 9 --max-cols 9 --subtask 50:rows=3,cols=3 --subtask 50:rows=1";
    Folder::new().run(command).exits(0).says("no subtask reaches the problem's bounds");
}
