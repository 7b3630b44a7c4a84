//! Neighbourhoods, bare grids, one-line fields and wide glyphs, through the commands.

use crate::audit::wrong_solution;
use crate::support::{Folder, assert_holds};

/// A format file, with an input and the answer that its keys call for.
struct Variant {
    toml: &'static str,
    input: &'static str,
    answer: &'static str,
}

/// The answers were worked out from the keys, and not by running the command.
const VARIANTS: [Variant; 7] = [
    Variant {
        toml: "neighbours = 'knight'",
        input: "3 3\n*..\n...\n..*\n",
        answer: "*10\n101\n01*\n",
    },
    Variant {
        toml: "neighbours = [[0, 0], [0, 2]]\n\
               output.mine = '{count}'",
        input: "2 3\n*.*\n*..\n",
        answer: "201\n100\n",
    },
    Variant {
        toml: "input = { header = '', fields = 'blank' }\n\
               output.blank = 'between'",
        input: "*.\n..\n\n.\n",
        answer: "*1\n11\n\n0\n",
    },
    Variant {
        toml: "input = { header = '', safe = ' ' }\n\
               output.zero = ' '",
        input: "*  \n   \n   \n",
        answer: "*1 \n11 \n   \n",
    },
    Variant {
        toml: "input = { header = '{rows},{cols};', fields = 'eof', one_line = true }\n\
               output.one_line = true",
        input: "2,2;*...\n1,1;.\n",
        answer: "*111\n0\n",
    },
    Variant {
        toml: "output = { mine = '-1', separator = ' ', one_line = true, label = '#{k}' }",
        input: "2 2\n*.\n.*\n",
        answer: "#1\n-1 2 2 -1\n",
    },
    Variant {
        toml: "input = { header = '{size} ', fields = 'zeros', one_line = true, \
               mine = '1', safe = '0', separator = ' ' }\n\
               output.mine = '█'",
        input: "2 1 0 0 0\n0 ",
        answer: "█1\n11\n",
    },
];

#[test]
#[ignore = "slow"]
fn every_command_follows_the_keys() {
    for Variant { toml, input, answer } in VARIANTS {
        let folder = Folder::new();
        folder.write("v.toml", format!("{toml}\n[limits]\nrows = 9\ncols = 9"));
        folder.write("in", input);

        folder.run("solve in -f v.toml").ok().prints(answer);
        folder.run("validate in -f v.toml").ok();

        folder.run("gen -f v.toml -o made --answer made.ans").ok();
        folder.run("tidy made -f v.toml").ok().prints(&folder.text("made"));
        folder.run("solve made -f v.toml --engine naive").ok().prints(&folder.text("made.ans"));

        folder.run("dataset -f v.toml -o d --tests 4 --max-bytes 4000 -q").ok();
        folder.run("audit d --faults-only").ok().shows("0 faults");

        let source = folder.run("solution -f v.toml --lang c").ok().out;
        folder.write("sol.c", source);
        folder.run("judge d sol.c").ok().shows("4 of 4 tests accepted");
    }
}

#[test]
fn trimmed_rows_are_filled_with_one_warning() {
    let folder = Folder::new();
    folder.write("in", "*\r\n\r\n  \r\n");

    let solved = folder.run("solve in -f exercism").exits(0).prints("*1\n11\n  \n");

    assert_eq!(solved.err.lines().count(), 1, "{}", solved.err);
    solved.says("in:1").says("filled with spaces");
}

#[test]
fn an_empty_bare_grid_has_an_empty_answer() {
    Folder::new().pipe("solve -f exercism -q", "").ok().prints("");
}

#[test]
fn no_comparison_forgives_a_trimmed_answer() {
    let folder = Folder::new();
    folder.write("in", "* \n  \n  \n");

    for compare in ["exact", "trailing", "lines", "dmoj", "zerojudge", "qduoj", "cms"] {
        let check = format!("check in -f exercism --compare {compare}");
        folder.pipe(&check, "*1\n11\n  \n").ok().shows("accepted");
        for trimmed in ["*1\n11\n\n", "*1\n11\n \n", "*1\n11\n"] {
            folder.pipe(&check, trimmed).exits(1).shows("wrong answer: field 1");
        }
    }
}

#[test]
fn faults_have_their_place() {
    let folder = Folder::new();

    let short_row = folder.pipe("solve -f grid", "*.\n\n*..\n.*\n").exits(1);
    short_row.says("<stdin>:4:3: field 2: found 2 cells").prints("*1\n");

    folder.pipe("solve -f codeeval-79", "2,2;*..\n").exits(1).says("found 3 cells, expected 4");

    folder.write("in", "2,2;*...\n");
    folder.pipe("check in -f codeeval-79", "*101\n").exits(1).shows("row 2, column 1");
}

#[test]
fn an_input_that_is_not_detected_is_told_the_format_that_fits() {
    let folder = Folder::new();

    folder.pipe("solve", "*.\n..\n").exits(1).says("--format grid");
    folder.pipe("solve", "* \n *\n").exits(1).says("--format exercism");
    folder.pipe("solve", "1,2;*.\n").exits(1).says("--format codeeval-79");
}

#[test]
fn bare_grids_are_split_without_the_blank_line_between_them() {
    let folder = Folder::new();
    folder.write("two", "*\n\n.\n");

    folder.run("split two -f grid --parts 2 -o {}.in").ok();

    assert_eq!(folder.text("1.in"), "*\n");
    assert_eq!(folder.text("2.in"), ".\n");
}

#[test]
fn last_years_solution_scores_under_10_on_a_knight_dataset() {
    let folder = Folder::new();
    folder.write("knight.toml", "neighbours = 'knight'\n[limits]\nrows = 20\ncols = 20");
    folder.run("dataset -f knight.toml -o d").ok();

    let audit = folder.run("audit d --strict --json").ok().json();

    let last_years = wrong_solution(&audit, "usual-eight-neighbours");
    assert!(last_years["score"].as_f64().unwrap() < 10.0, "{last_years}");
    assert_eq!(wrong_solution(&audit, "misses-2-up-1-left")["status"], "caught");
    assert_eq!(wrong_solution(&audit, "mirrored-offsets")["status"], "not-applicable");
}

/// The knight's moves, as a statement draws them.
const KNIGHT_PICTURE: &str = ". x . x .\nx . . . x\n. . o . .\nx . . . x\n. x . x .\n";

/// A word that only the default story has.
const DEFAULT_STORY_WORD: &str = "survey";

/// Writes the statement of a knight's problem, with a name and a story of its own, to `file`.
fn with_statement(file: &str) -> Folder {
    let folder = Folder::new();
    folder.write("k.toml", "neighbours = 'knight'");
    let story = "\u{feff}A *knight* <script>rides</script>.\r\n\r\n## Part two\r\n";
    folder.write("story.md", story);
    folder.run(&format!("statement -f k.toml --name Camelot --story story.md -o {file}")).ok();
    folder
}

/// The lines of text on the pages of a PDF that `statement` wrote.
///
/// Its page streams are not compressed, and have one operator on each line. `(...) Tj` shows a run
/// of ASCII text, and `ET` ends a line of the page. Other text is in hexadecimal, and is left out.
fn pdf_text(pdf: &[u8]) -> String {
    let source = String::from_utf8_lossy(pdf);
    let mut text = String::new();
    for stream in source.split("\nstream\n").skip(1) {
        let (operators, _) = stream.split_once("endstream").unwrap();
        for operator in operators.lines() {
            if let Some(run) = operator.strip_prefix('(') {
                text += run.strip_suffix(") Tj").unwrap();
            } else if operator == "ET" {
                text.push('\n');
            }
        }
    }
    text
}

#[test]
fn a_markdown_statement_has_the_picture_and_its_own_story_in_place_of_the_default() {
    let folder = with_statement("s.md");

    let markdown = folder.text("s.md");

    assert_holds(&markdown, "# Camelot\n\nA *knight* &lt;script&gt;rides&lt;/script&gt;.\n");
    assert_holds(&markdown, KNIGHT_PICTURE);
    assert_holds(&markdown, "standard input");
    assert!(!markdown.contains(DEFAULT_STORY_WORD), "{markdown}");
    folder.run("statement -f k.toml").ok().shows(DEFAULT_STORY_WORD);
}

#[test]
fn an_html_statement_renders_the_storys_markdown_and_escapes_its_tags() {
    let html = with_statement("s.html").text("s.html");

    assert_holds(&html, "<em>knight</em> &lt;script&gt;");
}

#[test]
fn a_pdf_statement_has_the_name_the_story_the_picture_and_the_sample() {
    let pdf = with_statement("s.pdf").read("s.pdf");

    assert!(pdf.starts_with(b"%PDF-"));
    assert!(pdf.trim_ascii_end().ends_with(b"%%EOF"));
    let text = pdf_text(&pdf);
    assert!(text.starts_with("Camelot\nA knight <script>rides</script>.\nPart two\n"), "{text}");
    assert_holds(&text, KNIGHT_PICTURE);
    assert_holds(&text, "\nSample input\n3 3\n**.\n*..\n...\n");
    assert_holds(&text, "\nSample output\n**1\n*01\n112\n");
    assert!(!text.contains(DEFAULT_STORY_WORD), "{text}");
}

#[test]
fn a_statement_is_refused_an_unknown_kind_of_file_and_a_story_with_an_open_code_block() {
    let folder = Folder::new();
    folder.write("open.md", "```\nx");

    folder.run("statement -o s.docx").exits(2).says("ends in .md, .html, .tex or .pdf");
    folder.run("statement --story open.md").exits(2).says("never closed");
}
