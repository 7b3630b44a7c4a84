//! Problem files: their keys, how flags win over them, and their errors.

use serde_json::json;

use crate::support::{Folder, assert_holds, utf16};

/// The stored problem stands for those that users hold. It must never be edited.
#[test]
#[cfg(unix)]
fn a_version_1_problem_file_gives_each_of_its_settings() {
    let folder = Folder::new();
    folder.copy_stored("problem-1", "p");

    folder.run("dataset --problem p/problem.toml").exits(0).shows("silent.c scores 0, as stated.");

    let manifest = folder.json("p/set.manifest.json");
    assert_eq!(manifest["format"], "knights");
    assert_eq!(manifest["layout"], "hydro");
    assert_eq!(folder.tests_of("p/set").len(), 16);
    let problem = &manifest["problem"];
    assert_eq!(problem["bounds"], json!({"rows": 9, "cols": 8, "fields": 20}));
    assert_eq!(problem["max_bytes"], 2000);
    assert_eq!(problem["time_limit_seconds"], 1.5);
    assert_eq!(problem["memory_bytes"], 64 << 20);
    assert_eq!(problem["files"], "yard.in,yard.out");
    let first = json!({"points": 30, "rows": 3, "cols": 7, "fields": 10, "mines": 15});
    assert_eq!(problem["subtasks"], json!([first, {"points": 70, "needs": [1]}]));
    let presentation = &problem["presentation"];
    assert_eq!(presentation["name"], "Straż 骑士");
    assert_eq!(presentation["author"], "The fieldsweep contributors");
    assert_eq!(presentation["license"], "cc0");
    assert_eq!(presentation["samples"][1], "4 2\n*.\n..\n..\n*.\n");
    assert_eq!(presentation["solutions"], json!(["silent.c"]));
    assert_holds(&folder.text("p/set/problem.md"), "number of knights in each yard");

    // The key `force` lets it run again, and the key `pdf` serves a judge that needs one.
    folder.run("dataset --problem p/problem.toml").exits(0);
    folder.run("dataset --problem p/problem.toml --layout cms --tests 20 -o cms").exits(0);
    assert_eq!(folder.read("cms/statement/statement.pdf"), folder.read("p/own.pdf"));

    folder.run("dataset --problem p/from.toml -o from").exits(0).shows("ring.in had no answer");
}

const PROBLEM: &str = "version = 1\nname = 'Own'\nformat = 'noip'\nseed = 3\nlayout = 'luogu'\n\
                       max_bytes = 20000\ntime_limit = 1\nadd = ['own.in']\n\
                       [[subtask]]\npoints = 30\nrows = 3\n[[subtask]]\npoints = 70\n";

fn with_problem(place: &str) -> Folder {
    let folder = Folder::new();
    folder.write(&format!("{place}/p.toml"), PROBLEM);
    folder.write(&format!("{place}/own.in"), "1 2\n*?\n");
    folder
}

#[test]
fn a_problem_file_makes_what_its_flags_make() {
    let folder = with_problem(".");

    folder.run("dataset --problem p.toml -o file").ok();
    folder
        .run(
            "dataset --name Own -f noip --seed 3 --layout luogu --max-bytes 20000 --time-limit 1 \
             --add own.in --subtask 30:rows=3 --subtask 70 -o flags",
        )
        .ok();

    assert!(folder.tree("file") == folder.tree("flags"));
}

#[test]
fn the_bytes_do_not_depend_on_where_the_file_is_or_how_it_was_saved() {
    let here = with_problem(".");
    let there = with_problem("a/b");
    there.write("a/b/p.toml", utf16(&format!("\u{feff}{}", PROBLEM.replace('\n', "\r\n"))));
    there.write("a/b/own.in", "\u{feff}1 2 \r\n*?");

    here.run("dataset --problem p.toml -o set.zip").ok();
    there.run("dataset --problem a/b/p.toml -o set.zip").ok();

    assert!(here.read("set.zip") == there.read("set.zip"));
    assert_eq!(here.text("set.zip.manifest.json"), there.text("set.zip.manifest.json"));
}

#[test]
fn flags_win_even_with_their_default_values() {
    let folder = with_problem(".");
    let flags = "--layout flat --seed 0 --name Other --subtask 100 --time-limit 2";

    folder.run(&format!("dataset --problem p.toml {flags} -o file")).ok();
    folder.run(&format!("dataset -f noip --max-bytes 20000 --add own.in {flags} -o flags")).ok();

    assert!(folder.tree("file") == folder.tree("flags"));
    let problem_of = |name: &str| folder.json(&format!("{name}.manifest.json"))["problem"].clone();
    assert_eq!(problem_of("file"), problem_of("flags"));
}

#[test]
#[cfg(unix)]
fn flags_replace_the_story_the_samples_and_the_files_and_add_to_the_tests() {
    let folder = Folder::new();
    folder.copy_stored("problem-1", ".");
    folder
        .write("new.md", "A new story.")
        .write("new.in", "1 3\n*.*\n")
        .write("more.in", "1 1\n*\n");
    let flags = "--story new.md --sample new.in --files - --add more.in";

    let made = folder.run(&format!("dataset --problem problem.toml {flags}")).exits(0);

    made.shows("ring.in to subtasks").shows("more.in to subtasks");
    let statement = folder.text("set/problem.md");
    assert!(statement.starts_with("A new story."), "{statement}");
    assert_holds(&statement, "## Sample input\n\n```text\n1 3\n*.*\n```");
    assert_holds(&statement, "from standard input");
}

#[test]
fn a_mistake_is_refused_with_its_line_and_nothing_is_written() {
    for (lines, expected) in [
        ("nmae = 'x'", "2: unknown field `nmae`"),
        ("name = 5", "2: invalid type"),
        ("format = 'nope'", "2: format: no format is called"),
        ("format = 'gone.toml'", "2: format: gone.toml: cannot open"),
        ("story = 'gone.md'", "2: story: gone.md: cannot open"),
        ("pdf = 'p.toml'", "2: pdf: p.toml: found another kind of file"),
        ("samples = [\n'gone.in']", "3: samples: gone.in: cannot open"),
        ("add = ['gone/']", "2: add: gone/: cannot open"),
        ("layout = 'nope'", "2: layout: no layout is called"),
        ("time_limit = 0", "2: time_limit: found 0, expected"),
        ("layout = 'uoj'\ntime_limit = 0.5", "3: time_limit: uoj takes only whole seconds"),
        ("max_rows = 0", "2: max_rows: found 0"),
        ("tests = 0", "2: tests: expected 1 to"),
        ("files = 'a.in'", "2: expected a name without a folder or an extension"),
        ("files = 'a，b'", "2: expected a name without a folder or an extension"),
        ("files = 'a/b'", "2: expected a name without a folder"),
        ("layout = 'kattis'\nfiles = 'a'", "3: files: kattis takes only the standard streams"),
        ("single_case = true\nmax_fields = 2", "2: a problem has `single_case` or"),
        ("[words]\nmine = 'ox'", "2: words: found `mine`, expected its plural"),
        ("[words]\nbomb = 'ox'", "3: unknown field `bomb`"),
        ("[[subtask]]\npoints = 1\n[[subtask]]\npoints = 9\nrows = 101", "4: subtask: 9:rows=101"),
        ("[[subtask]]\npoints = 1\nneeds = [1]", "2: subtask: 1:needs=1: subtask 1 can need only"),
        ("layout = 'dmoj'\n[[subtask]]\npoints = 1\n[[subtask]]\npoints = 0", "5: subtask: dmoj"),
        ("output = ''", "2: output: expected a path"),
        ("[[subtask]]\nrows = 1", "2: missing field `points`"),
        ("[[solution]]\npath = 'gone.py'", "3: path: gone.py: cannot open"),
        ("[[solution]]\npath = 'p.toml'", "3: p.toml is not a source"),
        ("[[solution]]\npath = 'p.toml'\nscore = 101", "4: score: found 101"),
    ] {
        let folder = Folder::new();
        folder.write("p.toml", format!("version = 1\n{lines}\n"));

        folder.run("dataset --problem p.toml -o set").exits(2).says(&format!("p.toml:{expected}"));

        assert_eq!(folder.list("."), ["p.toml"]);
    }
}

#[test]
fn another_version_is_refused_and_a_flag_is_not_blamed_on_the_file() {
    let folder = Folder::new();
    folder.write("new.toml", "version = 2\nlater_key = 1");
    folder.write("p.toml", "version = 1\ntime_limit = 1");

    folder
        .run("statement --problem new.toml")
        .exits(2)
        .says("new.toml:1: found problem file version 2");
    let refused = folder.run("statement --problem p.toml --layout uoj --time-limit 0.5");
    refused.exits(2).says("--time-limit").does_not_say("p.toml");
}

#[test]
fn no_output_replaces_a_file_of_the_problem() {
    let folder = Folder::new();
    folder.copy_stored("problem-1", ".");
    let before = folder.tree(".");

    folder.run("statement --problem problem.toml -o story.md").exits(2).says("an input");
    folder.run("dataset --problem problem.toml -o hand/set").exits(2).says("tests come from");

    assert!(folder.tree(".") == before);
}

#[test]
fn named_files_reach_the_statement_and_each_layout_that_can_say_so() {
    let folder = Folder::new();
    let make = |layout: &str, files: &str| {
        folder.run(&format!(
            "dataset --tests 4 --max-bytes 900 --layout {layout} --files {files} -o {layout}"
        ))
    };

    make("hydro", "a.txt,b.txt").exits(2).says("NAME.in and NAME.out");
    for layout in ["luogu", "dmoj", "zerojudge", "kattis", "domjudge", "uoj", "hustoj"] {
        make(layout, "yard").exits(2).says("only the standard streams");
    }
    assert!(folder.list(".").is_empty());

    make("hydro", "yard").exits(0);
    folder.write("p.toml", "version = 1\nfiles = 'a.txt , -'");
    folder.run("dataset --problem p.toml --layout cms --tests 4 --max-bytes 900 -o cms").exits(0);
    assert_holds(&folder.text("hydro/testdata/config.yaml"), "filename: yard\n");
    assert_holds(&folder.text("hydro/problem.md"), "from the file `yard.in`, and write");
    assert_holds(&folder.text("cms/task.yaml"), "infile: a.txt\noutfile: \"\"\n");
}

#[test]
#[cfg(unix)]
fn judge_holds_a_program_to_the_named_files_of_the_manifest() {
    let folder = Folder::new();
    folder.run("dataset --tests 2 --max-bytes 900 --files a.txt,b.txt -o set").exits(0);

    folder.shell("fieldsweep judge set -- fieldsweep solve a.txt -o b.txt").exits(0);
    folder.shell("fieldsweep judge set -- fieldsweep solve").exits(1);
}

#[test]
fn the_words_replace_every_usual_noun_in_each_language() {
    let words = "[words]\nmine = 'ox'\nmines = 'oxen'\nfield = 'lea'\nfields = 'leas'\n\
                 detector = 'herd'\ndetectors = 'herds'";
    let subtask = "[[subtask]]\npoints = 1\nfields = 1\nmines = 2\n[[subtask]]\npoints = 9";
    let usual = ["mine", "bomb", "field", "detector", "雷", "炸", "域", "器"];
    let folder = Folder::new();
    folder.write("p.toml", format!("version = 1\nname = 'N'\n{words}\n{subtask}"));

    for format in fieldsweep::Format::built_in() {
        for lang in ["en", "zh-CN", "zh-TW"] {
            let statement =
                folder.run(&format!("statement --problem p.toml -f {format} --lang {lang}"));
            // What is in code is the format's own text, such as a label.
            let prose: String = statement.ok().out.split('`').step_by(2).collect();
            for noun in usual {
                assert!(!prose.to_lowercase().contains(noun), "{format}: {noun} in {prose}");
            }
            assert!(prose.contains("ox") && prose.contains("lea"), "{prose}");
            assert!(!prose.contains(" a ox"), "{prose}");
        }
    }
}
