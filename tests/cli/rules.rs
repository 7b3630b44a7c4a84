//! Neighbourhoods, bare grids, one-line fields and wide glyphs, through the commands.

use crate::support::Folder;

/// Each has an input and its answer, worked out by hand from the keys.
const VARIANTS: [(&str, &str, &str); 7] = [
    ("neighbours = 'knight'", "3 3\n*..\n...\n..*\n", "*10\n101\n01*\n"),
    ("neighbours = [[0, 0], [0, 2]]\noutput.mine = '{count}'", "2 3\n*.*\n*..\n", "201\n100\n"),
    (
        "input = { header = '', fields = 'blank' }\noutput.blank = 'between'",
        "*.\n..\n\n.\n",
        "*1\n11\n\n0\n",
    ),
    (
        "input = { header = '', safe = ' ' }\noutput.zero = ' '",
        "*  \n   \n   \n",
        "*1 \n11 \n   \n",
    ),
    (
        "input = { header = '{rows},{cols};', fields = 'eof', one_line = true }\noutput.one_line = true",
        "2,2;*...\n1,1;.\n",
        "*111\n0\n",
    ),
    (
        "output = { mine = '-1', separator = ' ', one_line = true, label = '#{k}' }",
        "2 2\n*.\n.*\n",
        "#1\n-1 2 2 -1\n",
    ),
    (
        "input = { header = '{size} ', fields = 'zeros', one_line = true, mine = '1', safe = '0', separator = ' ' }\noutput.mine = '█'",
        "2 1 0 0 0\n0 ",
        "█1\n11\n",
    ),
];

#[test]
fn every_command_follows_the_keys() {
    let folder = Folder::new();
    for (index, (toml, input, answer)) in VARIANTS.into_iter().enumerate() {
        folder.write("v.toml", format!("{toml}\n[limits]\nrows = 9\ncols = 9")).write("in", input);
        folder.run("solve in -f v.toml").ok().prints(answer);
        folder.run("validate in -f v.toml").ok();
        folder.run("gen -f v.toml -o made --answer made.ans").ok();
        folder.run("tidy made -f v.toml").ok().prints(&folder.text("made"));
        folder.run("solve made -f v.toml --engine naive").ok().prints(&folder.text("made.ans"));
        folder.run(&format!("dataset -f v.toml -o d{index} --tests 4 --max-bytes 4000 -q")).ok();
        folder.run(&format!("audit d{index} --faults-only")).ok();
        folder.write("sol.c", folder.run("solution -f v.toml --lang c").ok().out);
        folder.run(&format!("judge d{index} sol.c")).ok();
    }
}

#[test]
fn trimmed_rows_are_filled_but_no_comparison_forgives_a_trimmed_answer() {
    let folder = Folder::new();
    folder.write("in", "*\r\n\r\n  \r\n").write("full", "* \n  \n  \n");
    let ran = folder
        .run("solve in -f exercism")
        .exits(0)
        .says("in:1")
        .says("filled with spaces")
        .prints("*1\n11\n  \n");
    assert_eq!(ran.err.lines().count(), 1);
    for compare in ["exact", "trailing", "lines", "dmoj", "zerojudge", "qduoj", "cms"] {
        let check = format!("check full -f exercism --compare {compare}");
        folder.pipe(&check, "*1\n11\n  \n").ok();
        ["*1\n11\n\n", "*1\n11\n \n", "*1\n11\n"]
            .iter()
            .for_each(|output| _ = folder.pipe(&check, output).exits(1));
    }
    folder.pipe("solve -f exercism -q", "").ok().prints("");
}

#[test]
fn faults_have_their_place_and_auto_names_the_format_that_fits() {
    let folder = Folder::new();
    folder
        .pipe("solve -f grid", "*.\n\n*..\n.*\n")
        .exits(1)
        .says("<stdin>:4:3: field 2: found 2 cells")
        .prints("*1\n");
    folder.pipe("solve -f codeeval-79", "2,2;*..\n").exits(1).says("found 3 cells, expected 4");
    for (input, format) in
        [("*.\n..\n", "grid"), ("* \n *\n", "exercism"), ("1,2;*.\n", "codeeval-79")]
    {
        folder.pipe("solve", input).exits(1).says(&format!("--format {format}"));
    }
    folder
        .write("in", "2,2;*...\n")
        .pipe("check in -f codeeval-79", "*101\n")
        .exits(1)
        .shows("row 2, column 1");
    folder.write("two", "*\n\n.\n").run("split two -f grid --parts 2 -o {}.in").ok();
    assert_eq!([folder.text("1.in"), folder.text("2.in")], ["*\n", ".\n"]);
}

#[test]
fn last_years_solution_scores_under_10_on_a_knight_dataset() {
    let folder = Folder::new();
    folder
        .write("knight.toml", "neighbours = 'knight'\n[limits]\nrows = 20\ncols = 20")
        .run("dataset -f knight.toml -o d")
        .ok();
    let audit = folder.run("audit d --strict --json").ok().json();
    let named = |name: &str| {
        audit["models"].as_array().unwrap().iter().find(|wrong| wrong["name"] == name).unwrap()
    };
    assert!(
        named("usual-eight-neighbours")["score"].as_f64().unwrap() < 10.0,
        "{}",
        named("usual-eight-neighbours")
    );
    assert_eq!(
        [&named("misses-2-up-1-left")["status"], &named("mirrored-offsets")["status"]],
        ["caught", "not-applicable"]
    );
}

#[test]
fn a_statement_has_the_story_the_picture_and_the_form_that_its_name_asks_for() {
    let folder = Folder::new();
    folder
        .write("k.toml", "neighbours = 'knight'")
        .write("story.md", "\u{feff}A *knight* <script>rides</script>.\r\n\r\n## Part two\r\n");
    for name in ["s.md", "s.html", "s.pdf"] {
        folder.run(&format!("statement -f k.toml --story story.md -o {name}")).ok();
    }
    let (markdown, html) = (folder.text("s.md"), folder.text("s.html"));
    assert!(
        markdown.contains("x . . . x\n. . o . .")
            && markdown.contains("standard input")
            && !markdown.contains("survey")
    );
    assert!(html.contains("<em>knight</em> &lt;script&gt;"), "{html}");
    assert!(folder.read("s.pdf").starts_with(b"%PDF"));
    folder.run("statement -o s.docx").exits(2).says(".pdf");
    folder
        .write("open.md", "```\nx")
        .run("statement --story open.md")
        .exits(2)
        .says("never closed");
}
