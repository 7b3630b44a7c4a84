//! Which students a list of files gives.

use super::*;
use crate::corpus::Entry;
use crate::programs::build::program::{ProgramKind, Student};
use crate::programs::build::submission::SubmittedFile;

const CANVAS_OR_FILES: &str = "give `--class canvas` or `--class files`";
const PROJECT_OR_CLASS: &str = "could be one student's project";

/// Each of `files` is a path, and after any `=` the file's text.
fn entries(files: &[&str]) -> Vec<Entry> {
    let entry = |file: &&str| {
        let (path, text) = file.split_once('=').unwrap_or((file, "int main() {}"));
        Entry::in_memory(path, text.to_owned())
    };
    files.iter().map(entry).collect()
}

fn folder(files: &[&str]) -> Listing {
    let submitted = |content: Entry| SubmittedFile { path: content.name(), content };
    Listing::of_files(entries(files).into_iter().map(submitted).collect())
}

/// A row `student|id|files` for each student, with `|late` if they are, or else the error.
fn rows(top: &Listing, reading: Option<Reading>) -> Vec<String> {
    let reader = ClassReader { reading, outputs: &[] };
    let class = match reader.read_listing("class", top) {
        Ok(class) => class,
        Err(error) => return vec![format!("{error}; {}", error.help().unwrap_or_default())],
    };

    let mut rows = Vec::new();
    for program in class.programs {
        let Some(Student { name, id, is_late }) = program.student else { panic!("no student") };
        let ProgramKind::Submission(submission) = program.kind else { panic!("no submission") };
        let files: Vec<String> = submission.files.into_iter().map(|file| file.path).collect();
        let late = if is_late { "|late" } else { "" };
        rows.push(format!("{name}|{id}|{}{late}", files.join(" ")));
    }
    rows
}

#[track_caller]
fn assert_students(files: &[&str], expected: &[&str]) {
    assert_eq!(rows(&folder(files), None), expected);
}

#[track_caller]
fn assert_refused(files: &[&str], part_of_error: &str) {
    let rows = rows(&folder(files), None);
    assert!(rows[0].contains(part_of_error), "{rows:?}");
}

#[test]
fn each_plain_file_or_folder_is_one_student_in_natural_order() {
    assert_students(
        &["s10.c", "s9.zip", "ann/main.c", "ann/src/grid.c", "bo.kt", "cy_2.c", "1_2_3.c"],
        &[
            "1_2_3||1_2_3.c",
            "ann||main.c src/grid.c",
            "bo||bo.kt",
            "cy_2||cy_2.c",
            "s9||s9.zip",
            "s10||s10.c",
        ],
    );
}

#[test]
fn other_files_are_left_out_unless_the_user_says_that_each_is_a_students() {
    let top = folder(&["ann.c", "bo.pdf", "grid.h", "Thumbs.db", "ann.c~", ".DS_Store"]);
    let reader = ClassReader { reading: None, outputs: &[] };
    assert_eq!(reader.read_listing("class", &top).unwrap().left_out, ["bo.pdf", "grid.h"]);
    assert_eq!(rows(&top, Some(Reading::Files)), ["ann||ann.c", "bo||bo.pdf"]);
}

#[test]
fn moodle_uploads_are_merged_by_id() {
    assert_students(
        &[
            "Ann Lee_1_assignsubmission_file/main.c",
            "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html",
            "Ann Lee_2_assignsubmission_file_my_grid.h",
            "Ann Lee_2_assignsubmission_file_main.c",
            "Default group_assignsubmission_file/main.c",
            "Team A_2_assignsubmission_file_/main.c",
            "王 小明_4711_assignsubmission_file/main.c",
        ],
        &[
            "Ann Lee|1|main.c onlinetext.html",
            "Ann Lee|2|main.c my_grid.h",
            "Default group||main.c",
            "Team A|2|main.c",
            "王 小明|4711|main.c",
        ],
    );
    assert_students(
        &["Bo_3_assignsubmission_file/a.py", "Bo_3_assignsubmission_file/b.py"],
        &["Bo|3|a.py b.py"],
    );
}

#[test]
fn canvas_uploads_are_merged_by_id_under_the_names_that_they_were_given() {
    assert_students(
        &[
            "de_la_cruz2_3143_207797_grid_util-2.h",
            "de_la_cruz2_LATE_3143_207801_Main-0f8fad5b-d9cb-469f-a165-708677289505.c",
            "bo_8_text.html",
            "late_9_300_Main.java",
        ],
        &["bo|8|text.html", "de_la_cruz2|3143|grid_util.h Main.c|late", "late|9|Main.java"],
    );
    assert_students(
        &["LATE_anon_7bQx2_97_a.py", "LATE_anon_7bQx2_98_b.py", "anon_9kLm4_99_a.py"],
        &["anon|7bQx2|a.py b.py|late", "anon|9kLm4|a.py"],
    );
}

#[test]
fn canvas_keeps_a_suffix_where_names_would_collide() {
    assert_students(
        &["ann_7_101_task-1.py", "ann_7_102_task-2.py", "bo_8_103_task-1.py"],
        &["ann|7|task-1.py task-2.py", "bo|8|task.py"],
    );
    assert_students(
        &[
            "ann_7_101_a.js",
            "ann_7_102_a-1.js",
            "ann_7_103_a-1-1.js",
            "bo_8_104_b.js=",
            "bo_8_105_main.js=require('./b')",
        ],
        &["ann|7|a.js a-1.js a-1-1.js", "bo|8|b.js main.js"],
    );
    assert_students(
        &[
            "ann_7_101_a-1.js",
            "ann_7_102_a-1-1.js",
            "ann_7_103_main.js=require('./a-1')",
            "bo_8_104_b.js",
        ],
        &["ann|7|a-1.js a-1-1.js main.js", "bo|8|b.js"],
    );
}

#[test]
fn canvas_keeps_a_suffix_that_a_source_names() {
    assert_students(
        &[
            "ann_7_101_lab-3.h",
            "ann_7_102_main-1.c=#include \"lab-3.h\"",
            "bo_8_103_main.js=require('./part-1')",
            "bo_8_104_part-1.js",
        ],
        &["ann|7|lab-3.h main.c", "bo|8|main.js part-1.js"],
    );
}

#[test]
fn the_members_of_a_canvas_group_share_an_upload_and_each_get_a_row() {
    assert_students(
        &[
            "doejane_3143_207797_main.py",
            "doejane_3143_207798_grid.py",
            "roejo_3144_207797_main.py",
            "roejo_3144_207798_grid.py",
        ],
        &["doejane|3143|main.py grid.py", "roejo|3144|main.py grid.py"],
    );
}

#[test]
fn a_number_may_end_a_groups_name_or_start_a_files() {
    assert_students(
        &["red_1_3143_9_a.py", "blue_1_3150_10_a.py", "blue_1_3151_text.html"],
        &["blue_1|3150|a.py", "blue_1|3151|text.html", "red_1|3143|a.py"],
    );
    assert_students(
        &[
            "ann_7_101_2024_hw.py=import grid",
            "ann_7_102_grid.py",
            "bo_3143_207797_1_main.py",
            "cy_8_99_1_a.py",
        ],
        &["ann|7|2024_hw.py grid.py", "bo|3143|1_main.py", "cy|8|1_a.py"],
    );
}

#[test]
fn names_that_canvas_cannot_have_written_are_plain_files() {
    for names in [["hw_1_2_ann", "hw_1_2_bo"], ["ann_2024_01_hw", "bo_2024_02_hw"]] {
        let files = names.map(|name| format!("{name}.c"));
        let expected = names.map(|name| format!("{name}||{name}.c"));
        assert_students(&[&files[0], &files[1]], &[&expected[0], &expected[1]]);
    }
}

#[test]
fn names_that_fit_canvas_and_a_file_for_each_student_need_a_choice() {
    for files in [
        &["lab_1_1001_main.py", "lab_1_1002_main.py"][..],
        &["CS_101_5501_ann.py", "CS_101_5502_bob.py"],
        &["cs_101_5501_ann.py", "cs_101_5502_bob.py", "cy.py"],
        &["cs_101_5501_ann.py", "cs_101_5502_bob.py", "cs_102_5503_cy.py"],
        &["CS_101_5501_ann.py", "CS_101_5502_bob.py", "EE_7_5503_cy.py"],
        &["cs_1_51_final_ann.py", "cs_1_52_final_bob.py", "math_2_53_final_cy.py"],
        &["cs_1_51_ann.py", "cs_1_52_bob.py", "math_2_53_cy.py", "math_2_54_gen_sato.py"],
        &["cs_1_51_s-1.py", "cs_1_52_s-2.py", "math_2_53_s-3.py"],
        &["cs_1_51_s-1.py", "cs_1_52_s-2.py", "math_2_53_s-3.py", "math_2_54_s-4.py"],
        &["cs_1_51_s-1.py", "cs_1_52_s-2.py", "cs_1_53_s-3.py", "math_2_54_s-4.py"],
        &["cs_101_5501_ann.py", "cs_101_5502_gen.py", "cs_102_5503_cy.py"],
        &["CS_101_5501_ann.py", "CS_101_5502_gen.py", "EE_7_5503_cy.py"],
        &["cs_101_5501_ann.py", "cs_101_5502_bob.py", "math_200_5503_cy.py"],
        &["cs_101_5501_ann.py", "cs_101_5502_bob.py", "math_200_5503_ann.py"],
        &["cs_101_5501_ann.zip", "cs_101_5502_bob.zip", "math_200_5503_cy.zip"],
        &["cs_101_5501_ann.py", "cs_101_5502_bob.py", "cs_102_5503_ann.py"],
        &["CS_101_5501_ann.py", "CS_101_5502_bob.py", "EE_7_5503_ann.py"],
        &["lab_1_1001_main.py", "lab_1_1002_main.py", "quiz_2_1003_main.py"],
    ] {
        assert_refused(files, CANVAS_OR_FILES);
        assert_eq!(rows(&folder(files), Some(Reading::Files)).len(), files.len());
    }

    let twins = folder(&["lab_1_1001_main.py", "lab_1_1002_main.py"]);
    assert_eq!(rows(&twins, Some(Reading::Canvas)), ["lab|1|1001/main.py 1002/main.py"]);
    assert!(rows(&twins, Some(Reading::Moodle))[0].contains("no name in it"));
}

#[test]
fn a_canvas_students_files_that_belong_together_need_no_choice() {
    for (first, second) in [("a.c", "b.c=int solve() {}"), ("run.py=import grid", "grid.py=")] {
        let files = [&format!("ann_7_90_{first}"), &format!("ann_7_91_{second}"), "bo_8_92_b.py"];
        assert_eq!(rows(&folder(&files), None).len(), 2, "{first}");
    }
}

#[test]
fn a_folder_that_holds_only_one_folder_is_looked_into() {
    assert_students(&["all/ann.py=", "all/bob.py=", "notes.txt"], &["ann||ann.py", "bob||bob.py"]);
    assert_students(&["a/b/ann/main.c", "a/b/bob.zip"], &["ann||main.c", "bob||bob.zip"]);
    assert_students(
        &["all/ann_7_90_main.c", "all/bo_8_91_main.c"],
        &["ann|7|main.c", "bo|8|main.c"],
    );
    assert_students(&["all/Bo_3_assignsubmission_file/main.c"], &["Bo|3|main.c"]);
    assert_students(&["ann/src/main.c", "ann/src/grid.h"], &["ann||src/main.c src/grid.h"]);
}

#[test]
fn a_lone_folder_that_could_be_one_project_needs_a_choice() {
    for files in [
        &["ann/main.py=", "ann/grid.py="][..],
        &["ann/run.py=from solver import solve", "ann/solver.py="],
        &["ann/a.c", "ann/b.c=int solve() {}"],
        &["ann/A.java=void main() { B.solve(); }", "ann/B.java=void main() {}"],
        &["ann/src/a.c", "ann/tools/b.c"],
        &["ann/src/a.c", "ann/src/b.c"],
        &["ann/a.c", "ann/b.c", "ann/Makefile"],
        &["ann/a.py=", "ann/gen_input.py="],
    ] {
        assert_refused(files, PROJECT_OR_CLASS);
        let as_files = rows(&folder(files), Some(Reading::Files));
        assert!(as_files.len() == 1 && as_files[0].starts_with("ann||"), "{as_files:?}");
    }
}

#[test]
fn a_loose_source_that_may_belong_to_another_needs_a_choice() {
    for files in [
        &["bo.c", "main.c", "grid.c=int solve() { for (;;); }"][..],
        &["main.c", "util.c=int is_mine(int c) { return c == 42; }"],
        &["Cell.java=class Cell {}", "Main.java=void main() { Cell cell; }"],
        &["hw_ann_attempt_Grid.java=while", "hw_ann_attempt_Main.java=void main() {}"],
    ] {
        assert_refused(files, "has no `main`, so it may belong with another file");
        assert_eq!(rows(&folder(files), Some(Reading::Files)).len(), files.len());
    }
    assert_students(&["ann.c", "bo.c=I am sorry."], &["ann||ann.c", "bo||bo.c"]);
    assert_students(&["ann.py=", "bo.c=for (;;);"], &["ann||ann.py", "bo||bo.c"]);
}

#[test]
fn a_zip_of_one_folder_stands_for_that_folder() {
    let zip = |files| Listing::of_zip(entries(files)).unwrap();
    assert_eq!(rows(&zip(&["class/ann.c", "__MACOSX/class/._ann.c"]), None), ["ann||ann.c"]);

    let doubtful = zip(&["class/ann.c", "class/main.c"]);
    assert!(rows(&doubtful, None)[0].contains(PROJECT_OR_CLASS));
    assert_eq!(rows(&doubtful, Some(Reading::Files)), ["ann||ann.c", "main||main.c"]);
}

#[test]
fn a_download_is_not_taken_for_one_students_folder() {
    assert_refused(&["am/ann_7_90_a.c", "am/bo_8_91_a.c", "pm/cy_9_92_a.c"], "am holds the work");
    let doubtful = ["am/ann_7_90_a.c", "am/ann_7_91_b.c", "am/bo_8_92_c.c", "pm/cy.c"];
    assert_refused(&doubtful, "am holds the work");
}
