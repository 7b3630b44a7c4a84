//! What is run of a submission, and how it gets its input, are found by running it.

use crate::submissions::{CALL_SOLVER, GENERATOR, assert_rows_contain, rows, with_solver};
use crate::support::{Folder, UVA, utf16};

/// A C program that has the `solver`'s function `solve`, and these statements in its `main`.
fn with_main(solver: &str, statements: &str) -> String {
    format!("{solver}int main(int argc, char **argv) {{ {statements} }}")
}

/// A program that prints 7 in place of every hint of a field that is wider than `max_cols`.
fn wrong_past(solver: &str, max_cols: usize) -> String {
    let changed = format!("putchar(cols > {max_cols} && isdigit(hint) ? '7' : hint)");
    let spoil = format!("#define putchar(c) ({{ int hint = (c); {changed}; }})\n");
    let (before, after) = solver.split_at(solver.find("static").unwrap());
    format!("#include <ctype.h>\n{before}#undef putchar\n{spoil}{after}{CALL_SOLVER}")
}

fn judge(folder: &Folder, flags: &str, last_key: &str) -> Vec<String> {
    rows(&folder.run(&format!("judge d class --class files --json {flags}")).json(), last_key)
}

#[test]
fn entry_points_with_different_scores_are_left_for_review_until_one_is_chosen() {
    let (folder, solver) = with_solver();
    let right = with_main(&solver, "return solve();");
    folder.write("class/team/official.c", wrong_past(&solver, 0));
    folder.write("class/team/teammate.c", &right);
    folder.write("class/twins/a.c", &right).write("class/twins/b.c", &right);
    folder.write("class/twins/generator.c", GENERATOR);

    let rows = judge(&folder, "", "note");
    assert!(rows[0].starts_with("team|null|review|"), "{rows:?}");
    assert!(rows[0].contains("official.c gets 0, teammate.c gets 100"), "{rows:?}");
    assert!(rows[0].contains("`--entry`"), "{rows:?}");
    assert!(rows[1].starts_with("twins|100.0|accepted|") && rows[1].contains("generator.c"));

    let expected = ["team|0.0|wrong answer|official.c", "twins|100.0|accepted|a.c"];
    assert_eq!(judge(&folder, "--entry official.*", "entry"), expected);

    folder.run("stress class/team").exits(2).says("choose an entry point with `--entry`");
    folder.run("stress class/team --entry teammate.c --runs 2 --max-bytes 0").exits(0);
}

#[test]
fn a_broken_solver_beside_a_right_one_is_not_passed_over_and_a_failing_generator_is() {
    let (folder, solver) = with_solver();
    let from_desktop = r#"return !freopen("C:/Users/a/in.txt", "r", stdin) || solve();"#;
    let makes_own_input = r#"fputs("1 1\n*\n0 0\n", fopen("own.txt", "w")); fflush(0);
        freopen("own.txt", "r", stdin); return solve();"#;
    let cases = [
        ("team.c", with_main(&solver, makes_own_input), "null|review|team.c overwrites"),
        ("team.c", with_main("#include <stdio.h>\n", "return getchar();"), "null|review"),
        ("make_input.c", with_main("#include <stdio.h>\n", r#"puts("Rows"); getchar();"#), "100.0"),
        ("team.c", with_main(&solver, "return *(volatile int *)0;"), "null|review"),
        ("team.c", with_main(&solver, "oops"), "null|review"),
        ("hint_generator.c", with_main(&solver, "return getchar();"), "null|review"),
        (
            "team.c",
            with_main(&solver, from_desktop),
            "null|review|team.c or a source beside it names",
        ),
        ("team.c", format!("#include <none.h>\n{solver}{CALL_SOLVER}"), "null|review"),
        (
            "official.c",
            format!("{solver}int mian(void) {{}}").replace("solve(", "hints("),
            "null|review",
        ),
        ("final.c.txt", format!("{solver}{CALL_SOLVER}"), "null|not run"),
        ("bob.cs", "class Official {}".to_owned(), "null|not run"),
        ("generator.c", "int main(int n, char **words) { return *words[n]; }".to_owned(), "100.0"),
    ];
    for (index, (name, source, _)) in cases.iter().enumerate() {
        folder.write(&format!("class/{index}/{name}"), source);
        folder.write(&format!("class/{index}/bob.c"), format!("{solver}{CALL_SOLVER}"));
    }

    assert_rows_contain(&judge(&folder, "", "note"), &cases.map(|(_, _, part)| part));

    let chosen = folder.run("judge d class --entry bob.c --entry nobody.c").exits(0);
    chosen.says("no entry point matches `nobody.c`").does_not_say("`bob.c`");
}

#[test]
fn an_editors_template_and_the_files_of_tools_are_no_solvers() {
    let (folder, solver) = with_solver();
    folder.write("class/ann/mines.c", solver + CALL_SOLVER);
    folder.write(
        "class/ann/main.c",
        with_main("#include <stdio.h>\n", r#"for (int i = 0; i < 3; i++) puts("Hello");"#),
    );
    folder.write("class/ann/tempCodeRunnerFile.c", "solve(");
    folder.write("class/ann/htmlcov/coverage.js", "document.write()");
    folder.write("class/ann/doc/help-doc.html", "");
    folder.write("class/ann/doc/script-dir/search.js", "document.write()");

    let expected =
        "ann|100.0|accepted|passed over, for giving no answer: main.c (prints without reading)";
    assert_eq!(judge(&folder, "", "note"), [expected]);
}

#[test]
fn a_broken_main_whose_solver_has_no_header_is_not_passed_over() {
    let (folder, solver) = with_solver();
    folder.write("class/team/main.c", "int solve(void); int main(void) { oops }");
    folder.write("class/team/draft.c", format!("{solver}{CALL_SOLVER}"));
    folder.write("class/team/solver.c", solver);
    assert_rows_contain(&judge(&folder, "", "note"), &["null|review"]);
}

#[test]
fn of_two_outputs_the_one_that_goes_with_the_input_counts_unless_the_other_is_better() {
    let (folder, solver) = with_solver();
    // Each prints the answer after a banner, and writes it without one.
    let both =
        r#"puts("Hello."); solve(); rewind(stdin); freopen("out.txt", "w", stdout); solve();"#;
    folder.write("class/a.c", with_main(&solver, both));
    let reads_file = format!(r#"if (!freopen("in.txt", "r", stdin)) return 1; {both}"#);
    folder.write("class/b.c", with_main(&solver, &reads_file));

    let expected = ["a.c|null|not run|", "b.c|100.0|accepted|in.txt to out.txt"];
    assert_eq!(judge(&folder, "", "io"), expected);
}

#[test]
fn a_source_in_utf16_and_a_helper_with_a_main_under_ifdef_are_built() {
    let (folder, solver) = with_solver();
    folder.write("class/a/solve.h", utf16(&format!("\u{feff}{solver}")));
    folder.write("class/a/a.c", utf16(&format!("\u{feff}#include \"solve.h\"\n{CALL_SOLVER}")));
    folder.write("class/b/grid.c", format!("{solver}\n#ifdef SELF_TEST\n{CALL_SOLVER}\n#endif\n"));
    folder.write("class/b/main.c", format!("int solve(void); {CALL_SOLVER}"));

    folder.run("judge d class").ok();
}

#[test]
fn of_two_versions_of_a_c_source_neither_is_chosen() {
    let (folder, solver) = with_solver();
    let with_header = format!("#include \"grid.h\"\n{solver}");
    let others = [
        ("grid_fixed.c", &*solver, "null|not run|two of its files define the same name"),
        ("grid-1.c", &*solver, "null|not run|grid.c and grid-1.c may be two versions"),
        ("backup/grid_old.c", &*with_header, "100.0"),
        ("grid_notes.c", "#include \"grid.h\"\noops", "100.0"),
    ];
    for (index, (name, source, _)) in others.iter().enumerate() {
        folder
            .write(&format!("class/{index}/main.c"), format!("#include \"grid.h\"\n{CALL_SOLVER}"));
        folder.write(&format!("class/{index}/grid.h"), "int solve(void);");
        folder.write(&format!("class/{index}/grid.c"), &with_header);
        folder.write(&format!("class/{index}/{name}"), source);
    }
    assert_rows_contain(&judge(&folder, "", "note"), &others.map(|(_, _, part)| part));
}

#[test]
fn a_draft_that_is_wrong_only_on_large_fields_is_left_for_review() {
    let (folder, solver) = with_solver();
    folder.write("wide/1.in", folder.run("gen --rows 3 --cols 60 --fields 1").ok().out);
    folder.write("wide/2.in", UVA);
    folder.write("class/ann/draft.c", wrong_past(&solver, 50));
    folder.write("class/ann/final.c", solver + CALL_SOLVER);

    let report = folder.run("judge wide class --class files --json").exits(1).json();
    let row = &rows(&report, "note")[0];
    assert!(row.contains("null|review") && row.contains("draft.c gets 50"), "{row}");
}

/// A way of taking input.
struct Way {
    /// The statements of a `main` that takes it so.
    main: &'static str,
    io: &'static str,
    /// A part of the note that it gets where it is held to the standard streams.
    advice: &'static str,
}

const TWO_FILES: Way = Way {
    main: r#"puts("Working."); if (!freopen("input.txt", "r", stdin)) return 1;
             freopen("output.txt", "a", stdout); return solve();"#,
    io: "input.txt to output.txt",
    advice: "--files input.txt,output.txt",
};
const ARGUMENT: Way = Way {
    main: r#"if (argc < 2) return puts("usage"); freopen(argv[1], "r", stdin); return solve();"#,
    io: "argument to stdout",
    advice: "--input-argument",
};
const WAYS: [Way; 7] = [
    TWO_FILES,
    ARGUMENT,
    Way {
        main: r#"freopen("mine.out", "w", stdout); return solve();"#,
        io: "stdin to mine.out",
        advice: "--files -,mine.out",
    },
    Way {
        main: r#"return !freopen("mines.txt", "r", stdin) || solve();"#,
        io: "mines.txt to stdout",
        advice: "--files mines.txt,-",
    },
    Way {
        main: r#"return !freopen("./data/a.txt", "r", stdin) || !freopen("out/b.txt", "w", stdout)
                     || solve();"#,
        io: "data/a.txt to out/b.txt",
        advice: "It reads data/a.txt and writes out/b.txt.",
    },
    Way {
        main: r#"return argc != 3 || !freopen(argv[1], "r", stdin) || !freopen(argv[2], "w", stdout)
                     || solve();"#,
        io: "argument to argument",
        advice: "its two arguments",
    },
    Way {
        main: r#"char name[99]; fputs("Name? ", stderr); scanf("%s", name);
                 return !freopen(name, "r", stdin) || solve();"#,
        io: "typed name to stdout",
        advice: "It asks for the name",
    },
];

#[test]
fn each_student_is_run_in_their_own_way_unless_a_flag_holds_all_to_one() {
    let (folder, solver) = with_solver();
    let mut expected = Vec::new();
    for (index, way) in WAYS.iter().enumerate() {
        folder.write(&format!("class/{index}/solver.c"), with_main(&solver, way.main));
        expected.push(format!("{index}|100.0|accepted|{}", way.io));
    }
    let generator = r#"#include <stdio.h>
        int main(void) { fputs("1 1\n*\n0 0\n", fopen("input.txt", "w")); }"#;
    folder.write("class/0/generator.c", generator);
    let commented_out = "// freopen(\"input.txt\", \"r\", stdin);\nreturn solve();";
    folder.write("class/usual.c", with_main(&solver, commented_out));
    expected.push("usual.c|100.0|accepted|stdin to stdout".to_owned());
    assert_eq!(judge(&folder, "", "io"), expected);

    let held = judge(&folder, "--files -,-", "note");
    assert_eq!(held[WAYS.len()], "usual.c|100.0|accepted|");
    for (row, way) in held.iter().zip(WAYS) {
        assert!(row.contains("|0.0|") && row.contains(way.advice), "{row}");
    }
}

#[test]
fn a_program_that_reads_a_file_may_wait_for_enter_at_its_end() {
    let (folder, solver) = with_solver();
    let main = r#"FILE *keys = stdin; if (!(stdin = fopen("in.txt", "r"))) return 1;
        solve(); return getc(keys) != '\n';"#;
    folder.write("class/a.c", with_main(&solver, main));
    assert_eq!(judge(&folder, "", "io"), ["a.c|100.0|accepted|in.txt to stdout"]);
}

#[test]
fn one_program_is_held_to_the_standard_streams_and_told_of_the_flag_that_it_needs() {
    let (folder, solver) = with_solver();
    for (main, flags) in [
        (TWO_FILES.main, TWO_FILES.advice),
        (ARGUMENT.main, ARGUMENT.advice),
        ("solve(); return 7;", "--ignore-exit-code"),
    ] {
        folder.write("a.c", with_main(&solver, main));
        let report = folder.run("judge d a.c --json").exits(1).json();
        assert!(rows(&report, "note")[0].contains(flags), "{report}");
        folder.run(&format!("judge d a.c {flags}")).ok();
    }
}

#[test]
fn a_program_that_may_never_have_seen_its_input_has_no_score() {
    let cases = [
        (
            r#"FILE *own = fopen("in.txt", "w"); fputs("1 2\r\n*.\r\n0 0", own); fclose(own);
               freopen("in.txt", "r", stdin); return solve();"#,
            "null|not run|0.c overwrites in.txt with an input of its own",
        ),
        (
            r#"return !freopen("C:\\Users\\a\\in.txt", "r", stdin) || solve();"#,
            r"null|not run|1.c or a source beside it names C:\\Users\\a\\in.txt, which is outside its folder",
        ),
        (
            r#"if (!fopen("mines", "r")) puts("Cannot open it.");"#,
            "null|not run|2.c gives no answer, and does not seem to read standard input \
             (run as `stdin to stdout`, it says `Cannot open it.`)",
        ),
        (
            r#"char name[99]; puts("Name?"); scanf("%s", name);
               return !freopen(name, "r", stdin) || solve();"#,
            "null|not run|3.c asks for the name of its input",
        ),
        (
            r#"solve(); if (!fopen("expected.txt", "r")) return perror("expected.txt"), 1;"#,
            "null|not run|it opens a file that is not in the empty folder",
        ),
        (
            r#"int c; puts("1) Solve"); printf("Wahl: "); scanf("%d", &c); return c == 1 && solve();"#,
            "null|not run|5.c gives no answer, and prints `1) Solve` whatever its input",
        ),
        (
            r#"char own[] = "1 2 *. 0 0"; stdin = fmemopen(own, 10, "r"); return solve();"#,
            "null|not run|6.c gives no answer, and does not seem to read",
        ),
        (
            r#"char name[999]; sprintf(name, "%sx", argv[1][0] ? argv[1] : "");
               freopen(name, "r", stdin); return solve();"#,
            "null|not run|7.c gives no answer, and does not seem to read",
        ),
        (
            r#"FILE *keys = stdin; char own[] = "1 2 *. 0 0"; stdin = fmemopen(own, 10, "r");
               solve(); getc(keys);"#,
            "null|not run|8.c gives no answer, and prints `Field #1:` whatever its input",
        ),
        (
            r#"if (!fopen("in.txt", "r")) return puts("No file."); return *(volatile int *)0;"#,
            "null|not run|9.c gives no answer, and does not seem to read standard input \
             (run as `in.txt to stdout`, it ends with signal",
        ),
        (
            r#"int c; printf("Wahl: "); scanf("%d", &c); while (getchar() != '\n');"#,
            "null|not run|10.c gives no answer, and prints `Wahl:`",
        ),
    ];
    let (folder, solver) = with_solver();
    for (index, (main, _)) in cases.iter().enumerate() {
        folder.write(&format!("class/{index}.c"), with_main(&solver, main));
    }
    folder.write("class/11/generator.c", GENERATOR).write("class/11/Solver.kt", "fun main() {}");
    folder.write("class/12.c", solver);
    folder.write("class/13/main.c", "int main(void) {}").write("class/13/final.tar.gz", "");
    folder.write("class/14/main.c", "int main(void) {}").write("class/14/code.pdf", "");

    let rows = judge(&folder, "--time-limit 0.5", "note");
    let mut expected = cases.map(|(_, part)| part).to_vec();
    expected.push("null|not run|Solver.kt is in a language");
    expected.push("null|not run|it has no `main`");
    expected.push("null|not run|final.tar.gz is in a language or a form that cannot be run");
    expected.push("null|not run|no source reads any input, and code.pdf may hold the program");
    assert_rows_contain(&rows, &expected);
}

#[test]
fn a_program_that_complains_of_its_second_input_file_has_no_score() {
    let (folder, solver) = with_solver();
    for (name, complaint) in [("complains", r#"puts("No file.")"#), ("silent", "")] {
        let main = format!(
            r#"if ((stdin = fopen("official.txt", "r"))) solve(); else {complaint};
               if ((stdin = fopen("team.txt", "r"))) solve(); else {complaint};"#
        );
        folder.write(&format!("class/{name}.c"), with_main(&solver, &main));
    }
    let expected = ["null|not run|complains.c reads several files of input", "100.0|accepted"];
    assert_rows_contain(&judge(&folder, "", "note"), &expected);
}

#[test]
fn a_program_that_reads_a_choice_or_part_of_a_name_has_no_score() {
    let (folder, solver) = with_solver();
    let menu = r#"fputs("1) Solve\n", stderr); return getchar() == 'S' && solve();"#;
    let builds_name = r#"char name[999] = "", path[1999]; scanf("%998s", name);
        sprintf(path, "%s%s", name, ".txt"); return freopen(path, "r", stdin) && solve();"#;
    folder.write("class/a.c", with_main(&solver, menu));
    folder.write("class/b.c", with_main(&solver, builds_name));

    let expected = [
        "null|not run|a.c gives no answer, and prints `1) Solve`",
        "null|not run|b.c gives no answer, and may read the name of its input",
    ];
    assert_rows_contain(&judge(&folder, "", "note"), &expected);
}

#[test]
fn a_program_that_fails_by_itself_gets_zero() {
    let (folder, solver) = with_solver();
    let stub = "#include <stdio.h>\n// fopen(\"in.txt\")\nint main(void) { puts(\"hello\"); }";
    folder.write("class/a.c", stub);
    folder.write("class/b.c", with_main(&solver, "while (getchar() != EOF);"));
    folder.write("class/c.c", "int main(void) { return 1; }").write("class/d/Makefile", "");
    let generator = r#"#include <stdio.h>
        int main(void) { fputs("1 1\n*\n0 0\n", fopen("input.txt", "w")); }"#;
    folder.write("class/d/generator.c", generator).write("class/d/solver.c", "int main( {");
    folder.write("class/e/generator.c", generator);
    folder.write("class/e/solver.c", with_main(&solver, "return getchar();"));
    folder.write("class/f.c", with_main("#include <stdio.h>\n", r#"getchar(); puts("hello");"#));

    let expected = [
        "a.c|0.0|wrong answer|a.c",
        "b.c|0.0|wrong answer|b.c",
        "c.c|0.0|runtime error|c.c",
        "d|0.0|compile error|solver.c",
        "e|0.0|runtime error|solver.c",
        "f.c|0.0|wrong answer|f.c",
    ];
    assert_eq!(judge(&folder, "", "entry"), expected);
}

#[test]
fn in_a_format_without_labels_a_solver_that_reads_and_crashes_is_told_from_a_generator() {
    let folder = Folder::new();
    folder.write("d/1.in", "1 2\n*?\n");
    let right = folder.run("solution -f noip --lang c").ok().out;
    let cases = [
        ("return getchar();", "null|review"),
        (r#"puts("1 2"); return getchar();"#, "null|review"),
        (r#"getchar(); puts("1 2\n*?");"#, "100.0|accepted"),
    ];
    for (index, (main, _)) in cases.iter().enumerate() {
        folder.write(&format!("class/{index}/other.c"), with_main("#include <stdio.h>\n", main));
        folder.write(&format!("class/{index}/right.c"), &right);
    }
    assert_rows_contain(&judge(&folder, "", "note"), &cases.map(|(_, part)| part));
}

#[test]
fn a_note_gives_the_score_without_faults_of_whitespace() {
    let (folder, solver) = with_solver();
    folder.write("class/a.c", with_main(&solver.replace(":\\n", ": \\n"), "return solve();"));

    // Under that comparison these two would differ, so no one score can be promised.
    folder.write("class/b/right.c", folder.read("class/a.c"));
    folder.write("class/b/wrong.c", wrong_past(&solver, 0));

    let rows = judge(&folder, "", "note");
    assert_eq!(rows[1], "b|0.0|presentation error|");
    let row = &rows[0];
    assert!(
        row.contains("0.0|presentation error|it would get 100 with `--compare lines`"),
        "{row}"
    );
}

#[test]
fn a_note_says_that_a_program_stops_after_one_field() {
    let folder = Folder::new();
    folder.write("d/1.in", "1 1\n?\n1 2\n*?\n");
    let solution = folder.run("solution -f noip --lang c").ok().out;
    folder.write("class/a.c", solution.replace("print_answer();", "print_answer(); break;"));

    let row = &judge(&folder, "", "note")[0];
    assert!(row.contains("stops after one field") && row.contains("`-f p2670`"), "{row}");
}
