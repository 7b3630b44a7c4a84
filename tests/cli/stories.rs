//! A story in each form of a statement and in each layout: it is kept, or refused.

use crate::support::{Folder, assert_holds};

/// What the stored story has in Polish and in Chinese.
const SCRIPTS: &str = "Zażółć gęślą jaźń. 骑士守卫着院子。";
/// How every PNG file starts, in Base64.
const PNG_IN_BASE64: &str = "iVBORw0KGgo";

fn with_story() -> Folder {
    let folder = Folder::new();
    folder.copy_stored("problem-1", "p");
    folder
}

fn written_statement(name: &str) -> (Folder, String) {
    let folder = with_story();
    folder.run(&format!("statement --problem p/problem.toml -o {name}")).ok();
    let text = folder.text(name);
    assert_holds(&text, SCRIPTS);
    (folder, text)
}

#[test]
fn markdown_keeps_the_story_and_gets_its_picture_beside_it() {
    let (folder, markdown) = written_statement("s.md");

    assert_holds(&markdown, r"&lt;b&gt;no HTML&lt;/b&gt;, and $1 \le n \le 9$.");
    assert_holds(&markdown, "| Knight | $8$ |\n\n3. See [the rules](https://example.org/rules).");
    assert_holds(&markdown, "![The moves](moves.png)");
    assert_eq!(folder.read("moves.png"), folder.read("p/pictures/moves.png"));
}

#[test]
fn html_keeps_the_story_and_holds_its_picture() {
    let (folder, html) = written_statement("s.html");

    assert_holds(&html, "&lt;b&gt;no HTML&lt;/b&gt;, and <math>");
    assert_holds(&html, "<mo>≤</mo>");
    assert_holds(&html, "<td>Knight</td>");
    assert_holds(&html, "<ol start=\"3\">\n<li>See <a href=\"https://example.org/rules\">");
    assert_holds(&html, &format!("<img src=\"data:image/png;base64,{PNG_IN_BASE64}"));
    assert_eq!(folder.list("."), ["p", "s.html"]);
}

#[test]
fn latex_keeps_the_story_and_gets_its_picture_beside_it() {
    let (folder, latex) = written_statement("s.tex");

    assert_holds(&latex, r"<b>no HTML</b>, and $1 \le n \le 9$.");
    assert_holds(&latex, r"Knight & $8$ \\");
    assert_holds(&latex, r"\item[3.] See \href{https://example.org/rules}{the rules}.");
    assert_holds(&latex, r"\textwidth]{moves.png}");
    assert_holds(&latex, r"\section*{Sample input 2}");
    assert!(latex.ends_with("\\end{document}\n"));
    assert_eq!(folder.list("."), ["moves.png", "p", "s.tex"]);
}

#[test]
fn a_picture_replaces_no_other_file() {
    let folder = with_story();
    folder.write("moves.png", "mine");

    folder.run("statement --problem p/problem.toml -o s.md").exits(2).says("moves.png");

    assert_eq!(folder.text("moves.png"), "mine");
    assert_eq!(folder.list("."), ["moves.png", "p"]);
}

#[test]
fn the_built_in_pdf_names_what_it_cannot_show() {
    let folder = with_story();

    let refused = folder.run("statement --story p/story.md -o s.pdf").exits(2);
    refused
        .says("story.md:1: the built-in PDF cannot show maths, a table, a picture or characters");
    folder.run("statement --name Łódź -o s.pdf").exits(2).says("`Łź`").says(".html or .tex");
    folder
        .run("dataset --story p/story.md --layout cms --max-bytes 900 -o set")
        .exits(2)
        .says("`pdf`");

    assert_eq!(folder.list("."), ["p"]);
}

#[test]
fn the_built_in_pdf_keeps_numbers_and_links() {
    let folder = Folder::new();
    folder.write("story.md", "3. Café\n4. [Rules](https://example.org/r)");

    folder.run("statement --story story.md -o s.pdf").ok();

    let pdf = String::from_utf8_lossy(&folder.read("s.pdf")).into_owned();
    assert_holds(&pdf, "4.  Rules (https://example.org/r)");
}

#[test]
fn each_layout_with_a_statement_carries_the_picture() {
    let folder = with_story();
    let make = |layout: &str, path: &str| {
        let flags = "--story p/story.md --name K --tests 4 --max-bytes 900";
        folder.run(&format!("dataset {flags} --layout {layout} -o {path}")).exits(0);
    };

    for (layout, statement, link, picture) in [
        ("hydro", "problem.md", "(file://moves.png)", "additional_file/moves.png"),
        ("dmoj", "statement.md", "(moves.png)", "moves.png"),
        ("uoj", "statement.md", "(moves.png)", "moves.png"),
        (
            "kattis",
            "k/problem_statement/problem.en.tex",
            "{moves.png}",
            "k/problem_statement/moves.png",
        ),
        (
            "domjudge",
            "problem_statement/problem.html",
            PNG_IN_BASE64,
            "problem_statement/moves.png",
        ),
    ] {
        make(layout, layout);
        let text = folder.text(&format!("{layout}/{statement}"));
        assert_holds(&text, SCRIPTS);
        assert_holds(&text, link);
        assert_eq!(
            folder.read(&format!("{layout}/{picture}")),
            folder.read("p/pictures/moves.png")
        );
    }
    assert_holds(&folder.text("dmoj/statement.md"), r"\(1 \le n \le 9\)");

    for (layout, document) in [("hustoj", "set.xml"), ("zerojudge", "set.zjson")] {
        make(layout, document);
        assert_holds(&folder.text(document), SCRIPTS);
        assert_holds(&folder.text(document), PNG_IN_BASE64);
    }
}

#[test]
fn words_and_file_names_stay_text() {
    let folder = Folder::new();
    let word = r"<i>\input{x}$a$ *b*";
    let words = format!("[words]\nmine = '{word}'\nmines = '{word}'");
    folder.write("p.toml", format!("version = 1\nfiles = '<u>`%}}'\n{words}"));

    for name in ["s.html", "s.tex"] {
        folder.run(&format!("statement --problem p.toml -o {name}")).ok();
    }

    let html = folder.text("s.html");
    assert_holds(&html, r"&lt;i&gt;\input{x}$a$ *b*");
    assert_holds(&html, "<code>&lt;u&gt;`%}.in</code>");
    let latex = folder.text("s.tex");
    assert_holds(&latex, r"<i>\textbackslash{}input\{x\}\$a\$ *b*");
    assert_holds(&latex, r"\texttt{<u>\`{}\%\}.in}");
}
