//! The files of a Kattis problem package (legacy version) other than its tests.

use std::fmt::Write;

use super::select;
use super::store::DataFile;
use crate::dataset::designs::Design;
use crate::dataset::shape::Shape;
use crate::dataset::wrong::WrongSolution;
use crate::format::Puzzle;
use crate::io::checksum::Checksum;

const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];

/// A wrong submission: the accepted one with `right` changed to `wrong`. It behaves as `wrong` does.
struct Variation {
    name: &'static str,
    right: &'static str,
    wrong: &'static str,
}

const VARIATIONS: [Variation; 8] = [
    Variation { name: "no-diagonals", right: "(y != r || x != c)", wrong: "(y != r) != (x != c)" },
    Variation { name: "skips-first-row", right: "y >= 0", wrong: "y > 0" },
    Variation { name: "skips-last-column", right: "x < cols)", wrong: "x < cols - 1)" },
    Variation {
        name: "never-prints-8",
        right: "'0' + mines_around(r, c)",
        wrong: "'0' + mines_around(r, c) % 8",
    },
    Variation { name: "first-field-only", right: "free(grid);", wrong: "break;" },
    Variation { name: "never-jams", right: " && !is_jammed(y, x)", wrong: "" },
    Variation {
        name: "counts-bomb-twice",
        right: "detected += seen > 0",
        wrong: "detected += seen",
    },
    Variation {
        name: "swaps-counts",
        right: "\", detected, undetected",
        wrong: "\", undetected, detected",
    },
];

pub(super) struct Package<'a> {
    pub shape: Shape,
    pub title: &'a str,
    pub author: Option<&'a str>,
    pub license: Option<&'a str>,
}

impl Package<'_> {
    /// What `verifyproblem` will say against the licence.
    pub fn license_doubt(&self) -> Option<String> {
        match self.license? {
            license if !LICENSES.contains(&license) => {
                Some(format!("--license: Kattis knows only {}", LICENSES.join(", ")))
            }
            "unknown" | "public domain" => None,
            _ => self
                .author
                .is_none()
                .then(|| "--license: Kattis wants an --author to hold the rights".to_owned()),
        }
    }

    pub fn files(&self, tests: &[Design]) -> Vec<DataFile> {
        let file =
            |path: &str, text: String| DataFile { path: path.to_owned(), bytes: text.into_bytes() };
        let accepted = self.solution();
        let mut files = vec![
            file("problem.yaml", self.config()),
            file("problem_statement/problem.en.tex", self.statement()),
            file("input_validators/validate.ctd", self.validator()),
        ];
        for variation in &VARIATIONS {
            // A wrong submission that these tests let through would fail the package.
            let wrong: Vec<WrongSolution> = WrongSolution::all(self.shape.format)
                .into_iter()
                .filter(|wrong| wrong.name == variation.name)
                .collect();
            if let Some(mistake) = wrong.first().map(|wrong| wrong.mistake)
                && select::survivors(wrong, self.shape, tests).is_empty()
            {
                let source = format!("/* Wrong on purpose: it {mistake}. */\n")
                    + &accepted.replace(variation.right, variation.wrong);
                files.push(file(&format!("submissions/wrong_answer/{}.c", variation.name), source));
            }
        }
        files.push(file("submissions/accepted/sol.c", accepted));
        files
    }

    fn config(&self) -> String {
        // The same problem keeps the same identity. The version and variant digits mark a custom UUID.
        let sum = Checksum::of(
            format!("{} {} {}", self.shape.format, self.title, self.author.unwrap_or_default())
                .as_bytes(),
        );
        let uuid = format!(
            "{}-{}-8{}-8{}-{}",
            &sum[..8],
            &sum[8..12],
            &sum[12..15],
            &sum[15..18],
            &sum[18..30]
        );
        let given =
            [("name", Some(self.title)), ("author", self.author), ("license", self.license)];
        let lines = given
            .iter()
            .filter_map(|&(key, value)| Some(format!("{key}: {}\n", yaml_string(value?))));
        lines.collect::<String>()
            + &format!("uuid: {uuid}\nvalidator_flags: case_sensitive space_change_sensitive\n")
    }

    fn safe_cell(&self) -> char {
        self.shape.format.traits().cells[0].into()
    }

    fn statement(&self) -> String {
        let (Shape { format, limit, single_case }, safe) = (self.shape, self.safe_cell());
        let (story, rows, answer) = match format.puzzle() {
            Puzzle::Hints { .. } => (
                include_str!("hints.tex"),
                format!("Each of the next $n$ lines has $m$ characters: \\texttt{{*}} for a mine, or \\texttt{{{safe}}} for a safe cell."),
                "its $n$ rows, with each mine kept as \\texttt{*} and each safe cell replaced by its hint",
            ),
            Puzzle::Detection => (
                include_str!("detection.tex"),
                "Each of the next $n$ lines has $m$ numbers with one space between them: $0$ for an empty cell, $1$ for a bomb, or $5$ for a detector.".to_owned(),
                "one line with two numbers and one space between them: how many bombs are detected, and how many are not",
            ),
        };
        let (amount, each) =
            if single_case { ("one field", "the") } else { ("one or more fields", "each") };
        let ending = match format.traits().terminated {
            true => "The input ends with the line \\texttt{0 0}, which is not a field.",
            false => "Nothing follows the last row.",
        };
        let (label, between) = match (format.traits().labelled, single_case) {
            (true, true) => ("the line \\texttt{Field \\#1:} and then ", ""),
            (true, false) => (
                "the line \\texttt{Field \\#}$k$\\texttt{:}, where $k$ counts from $1$, and then ",
                " Print one empty line between fields, and none after the last.",
            ),
            (false, true) => ("", ""),
            (false, false) => ("", " Print nothing between fields."),
        };
        format!(
            "{}\n\n{story}\n\\section*{{Input}}\n\n\
             The input holds {amount}. A field starts with a line with two integers, its height $n$ and its width $m$ \
             ($1 \\le n \\le {}$, $1 \\le m \\le {}$).\n{rows}\n{ending}\n\n\
             \\section*{{Output}}\n\nFor {each} field, print {label}{answer}.{between}\n",
            problem_name(self.title),
            limit.rows,
            limit.cols,
        )
    }

    /// In the language of checktestdata.
    fn validator(&self) -> String {
        let Shape { format, limit, single_case } = self.shape;
        let row = match format.puzzle() {
            Puzzle::Hints { .. } => {
                format!("REGEX(\"[*{}]+\", row) ASSERT(STRLEN(row) == cols)", self.safe_cell())
            }
            Puzzle::Detection => "REP(cols, SPACE) REGEX(\"[015]\") END".to_owned(),
        };
        let field = format!(
            "INT(1, {}, rows) SPACE INT(1, {}, cols) NEWLINE\nREP(rows) {row} NEWLINE END\n",
            limit.rows, limit.cols
        );
        let more = if single_case {
            String::new()
        } else {
            format!("WHILE(MATCH(\"123456789\"))\n{field}END\n")
        };
        let ending = if format.traits().terminated { "STRING(\"0 0\") NEWLINE\n" } else { "" };
        format!("{field}{more}{ending}EOF\n")
    }

    fn solution(&self) -> String {
        match self.shape.format.puzzle() {
            Puzzle::Hints { .. } if self.shape.format.traits().labelled => {
                include_str!("hints.c").to_owned()
            }
            Puzzle::Hints { .. } => include_str!("hints.c")
                .split_inclusive('\n')
                .filter(|line| !line.contains("Field #"))
                .collect(),
            Puzzle::Detection => include_str!("detection.c").to_owned(),
        }
    }
}

/// A double-quoted scalar on one line.
fn yaml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// The judge lists a problem under the source text of `\problemname`, escapes included, unless a
/// comment gives the plain name. Nothing that could be a command goes into that comment.
fn problem_name(title: &str) -> String {
    let escaped = latex_text(title);
    let heading = format!("\\problemname{{{escaped}}}");
    if escaped == title || title.contains(|c: char| c.is_control() || matches!(c, '\\' | '^')) {
        heading
    } else {
        format!("{heading}\n%% plainproblemname: {title}")
    }
}

fn latex_text(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_plain_text() {
        let hostile = "a\"\nlicense: x\\input{/y}%^";
        assert_eq!(yaml_string(hostile), r#""a\"\u000alicense: x\\input{/y}%^""#);
        assert_eq!(
            latex_text(hostile),
            r#"a" license: x\textbackslash{}input\{/y\}\%\textasciicircum{}"#
        );
        for name in [hostile, "a\n&", "^^M&"] {
            assert_eq!(problem_name(name).lines().count(), 1);
        }
    }

    #[test]
    fn the_judge_lists_a_name_without_its_escapes() {
        assert_eq!(problem_name("Mines"), r"\problemname{Mines}");
        assert_eq!(problem_name("R&D"), "\\problemname{R\\&D}\n%% plainproblemname: R&D");
    }
}
