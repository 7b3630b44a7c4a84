//! What a story keeps, what it escapes, and what it refuses.

use super::*;
use crate::statement::markdown::plain_text;
use crate::statement::picture::PictureLinks;
use crate::statement::{dialect, html, latex};

/// The start of a PNG file of 300 by 150 pixels, which is all that is looked at.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x01\x2c\0\0\0\x96\x08\x02\0\0\0";
/// The start of a JPEG file of 300 by 150 pixels, whose Exif data has the orientation 6.
const TURNED_JPEG: &[u8] = b"\xff\xd8\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\
    \0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\
    \xff\xc0\0\x0b\x08\0\x96\x01\x2c\x01\x01\x11\0";

fn story(markdown: &str) -> Result<Story, Error> {
    Story::new("story.md", markdown, |link| match link {
        "notes.txt" => Ok(Bytes::from_static(b"This is no picture at all.")),
        "photo.jpg" => Ok(Bytes::from_static(TURNED_JPEG)),
        _ => Ok(Bytes::from_static(PNG)),
    })
}

fn html_of(markdown: &str) -> String {
    let story = story(markdown).unwrap();
    html::fragment(story.markdown(), story.pictures(), PictureLinks::BESIDE)
}

fn latex_of(markdown: &str) -> String {
    let story = story(markdown).unwrap();
    story.require(latex::require_latex_can_show).unwrap();
    latex::for_kattis("Name", story.markdown(), story.pictures())
}

#[test]
fn html_and_links_to_scripts_stay_as_text() {
    for markdown in [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(1)> b",
        "<!-- never closed",
        "a [link](javascript:alert(1)) b",
        "a <JaVaScRiPt:alert(1)> b",
    ] {
        let escaped = story(markdown).unwrap().text;
        assert!(!escaped.contains('<'), "{escaped}");
        assert_eq!(plain_text(&parts(&escaped)), markdown);
    }
}

#[test]
fn in_a_block_of_html_only_the_lines_with_a_tag_become_plain_text() {
    let html = html_of("<div>\n    *a* <b>\n![c](c.png) [d](javascript:e) $1-$2\n</div>");

    let expected = "<p>&lt;div&gt;\n*a* &lt;b&gt;\n<img src=\"c.png\" alt=\"c\" /> \
                    [d](javascript:e) $1-$2\n&lt;/div&gt;</p>\n";
    assert_eq!(html, expected);
}

#[test]
fn links_that_are_relative_or_have_a_definition_are_kept() {
    let html = html_of("- [a](#b:c) [D] \\[e]: f[^g]\n\n[d]: https://x.org\n\n[^g]: [h]");

    assert!(
        html.contains(r##"<a href="#b:c">a</a> <a href="https://x.org">D</a> [e]: f"##),
        "{html}"
    );
}

#[test]
fn a_formula_makes_no_element_but_those_of_maths() {
    let html = html_of(r"$\text{< /math>< b>} \operatorname{< i>} a<b$");
    assert!(html.starts_with("<p><math"), "{html}");
    assert!(!html.contains("< "), "{html}");
    assert!(!html.contains("a<b"), "{html}");
}

#[test]
fn prices_are_no_formula() {
    assert_eq!(html_of("$5-$10, or $3 and $4"), "<p>$5-$10, or $3 and $4</p>\n");
}

#[test]
fn what_would_be_lost_is_refused_with_its_line() {
    let long_formula = format!("${}$", "x".repeat(1001));
    for (markdown, reason) in [
        ("| a |\n| - |\n| b | c |", "more cells"),
        ("a\n\n```\nb", "never closed"),
        ("a\n\n```the first example\nb\n```", "after the fence"),
        ("a\n\n[Hint]: 骑士不能斜着走。", "never used"),
        ("a\n\n> - [Note]: important", "never used"),
        ("# [a]\n[a]: first\n[a]: second", "never used"),
        ("a\n\n$$x = 1 \\\\ 2y = 3$$", "`gathered`"),
        ("a\n\n$$\nh = a\n+ b\n$$", "starts no formula"),
        ("a\n\n\\(x\\)", "between `$`"),
        ("a\n\n\\[\nx\n\\]", "between `$`"),
        ("a\n\n$50% of n$", "hide the rest"),
        ("a\n\n$\\input{/etc/passwd}$", "cannot be read"),
        ("a\n\n$\\text{\\input{x}}$", "cannot be read"),
        ("a\n\n$\\def\\a{b}$", "cannot be read"),
        ("a\n\n$a<script>b$", "as HTML"),
        ("a\n\n![](notes.txt)", "notes.txt: found another kind of file"),
        (&format!("a\n\n{long_formula}"), "1000 bytes"),
    ] {
        let error = story(markdown).unwrap_err().to_string();
        assert!(error.starts_with("story.md:3: ") && error.contains(reason), "{error}");
    }
}

#[test]
fn the_deepest_formula_does_not_overflow_the_stack() {
    for (opening, closing) in [("{", "}"), (r"\bar", ""), ("x^{", "}"), (r"\left(", r"\right)")] {
        let depth = 998 / (opening.len() + closing.len());
        let formula = format!("${} x{}$", opening.repeat(depth), closing.repeat(depth));
        assert!(html_of(&formula).starts_with("<p><math"), "{opening}");
    }
}

#[test]
fn latex_refuses_what_it_could_not_compile() {
    for (markdown, reason) in [
        (r"$a \lt b$", r"no command `\lt`"),
        (r"$$\begin{align*}a&=b\end{align*}$$", "use `aligned`"),
        ("![](https://example.org/a.png)", "by its URL"),
        ("> > > > > a", "over 4 deep"),
        (&format!("$${}$$", "(-1, 2), ".repeat(20)), "formula is too wide"),
        (&format!("{}\n{}", "| 1000000 ".repeat(14), "| - ".repeat(14)), "table is too wide"),
    ] {
        let error = story(markdown).unwrap().require(latex::require_latex_can_show).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn latex_keeps_each_element() {
    for (markdown, expected) in [
        ("3. a\n4. b", "\\item[3.] a\n\\item[4.] b\n"),
        (r#"1 &lt;< 2, "a" -- b"#, r"1 <\mbox{}< 2, \textquotedbl{}a\textquotedbl{} -\mbox{}- b"),
        ("`a  b`", r"\texttt{a\ \ b}"),
        ("0123456789012345678901234567890123456789", r"01234567\hspace{0pt}89012345\hspace{0pt}"),
        ("![](photo.jpg)", r"[angle=270,width=0.250\textwidth]{photo.jpg}"),
        (r"$$\begin{gathered}a\\b\end{gathered}$$ \$\$", r"{gathered}\] \$\$"),
        ("- [x] a", r"\item{} [x] a"),
        ("| a | b |\n| -: | - |\n| 1 | |", "{|r|l|}\n\\hline\n\\textbf{a} & \\textbf{b} \\\\"),
        ("[a](https://x.org/a%20b#c)", r"\href{https://x.org/a\%20b\#c}{a}"),
        (r"[a](<https://x.org/}\\input{y}>)", r"{https://x.org/\%7D\%5Cinput\%7By\%7D}"),
        (r"$n ≤ \text{łąka}$", r"$n {\text{≤}} \text{łąka}$"),
        ("![A yard](a.png)", "[width=0.500\\textwidth]{a.png}\\newline\n{\\small A yard}"),
        ("a[^1]\n\n[^1]: Note", r"\textsuperscript{1}Note"),
    ] {
        let latex = latex_of(markdown);
        assert!(latex.contains(expected), "{latex}");
    }
}

#[test]
fn a_wide_table_wraps_its_cells() {
    let latex = latex_of(&format!("| a | b |\n| - | - |\n| 1 | {} |", "word ".repeat(30)));
    assert_eq!(latex.matches(r"\textwidth}|").count(), 2, "{latex}");
}

#[test]
fn only_other_scripts_than_latin_need_more_fonts() {
    assert!(!latex_of("Zażółć „gęślą” jaźń").contains("fallback"));
    assert!(latex_of("骑士").contains("fallback"));
}

#[test]
fn pictures_get_plain_names_of_their_own() {
    let markdown = "![*a*](x/%7Bp%7D.png \"T\") ![b][r] ![c](y/p.png)\n\n[r]: y/p.png";
    let story = story(markdown).unwrap();

    let links = PictureLinks::ByName("file://");
    let linked = dialect::with_links(story.markdown(), story.pictures(), links);

    let expected = "![a](file://p.png \"T\") ![b](file://p-2.png) ![c](file://p-2.png)";
    assert!(linked.starts_with(expected), "{linked}");
    assert_eq!(story.pictures().len(), 2);
}
