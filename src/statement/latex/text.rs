//! Writes plain text, code, URLs and formulas as LaTeX.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// A longer line of code would run off the page, so it may be broken after this many characters.
const MAX_CODE_LINE_LEN: usize = 76;
/// A longer word may be broken after every [`WORD_PIECE_LEN`] characters.
pub(super) const MAX_WORD_LEN: usize = 30;
const WORD_PIECE_LEN: usize = 8;
/// LaTeX would join two of one of these into a dash or a quotation mark.
const LIGATURE_HALVES: [char; 5] = ['-', '<', '>', ',', '\''];
/// The punctuation beyond Latin letters that the usual fonts have.
const COMMON_PUNCTUATION: &str = "–—‘’‚“”„…•€";
const TEXT_COMMANDS: [&str; 4] = [r"\text", r"\textbf", r"\textit", r"\texttt"];
/// The characters of a URL that TeX could take for commands, and that a URL may encode.
const UNSAFE_IN_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'\\').add(b'{').add(b'}').add(b'^').add(b'~').add(b'$').add(b'"');

/// Escapes `text` so that LaTeX shows it as it is, on one line.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in v_latexescape::escape_fmt(text).to_string().chars() {
        if LIGATURE_HALVES.contains(&character) && escaped.ends_with(character) {
            escaped += r"\mbox{}";
        }
        match character {
            '≤' => escaped += r"$\le$",
            '"' => escaped += r"\textquotedbl{}",
            // This is an accent on nothing, since plasTeX drops `\textasciigrave`.
            '`' => escaped += r"\`{}",
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Like [`escape`], but lets a line end within a word that could run off the page, such as a URL.
pub(super) fn prose(text: &str) -> String {
    let mut words = Vec::new();
    for word in text.split(' ') {
        // Chinese has no words, and the fonts' setup lets a line end anywhere in it.
        let is_long = word.chars().filter(char::is_ascii).count() > MAX_WORD_LEN;
        words.push(if is_long { in_pieces(word) } else { escape(word) });
    }
    words.join(" ")
}

/// Like [`escape`], but lets a line end after every few characters.
pub(super) fn in_pieces(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut pieces = Vec::new();
    for piece in characters.chunks(WORD_PIECE_LEN) {
        pieces.push(escape(&String::from_iter(piece)));
    }
    pieces.join(r"\hspace{0pt}")
}

/// Sets code within a line, with all its spaces.
pub(super) fn inline_code(code: &str) -> String {
    format!(r"\texttt{{{}}}", prose(code).replace(' ', r"\ "))
}

/// Sets one line of a code block, with all its spaces.
pub(super) fn code_line(line: &str) -> String {
    let characters: Vec<char> = line.replace('\t', "    ").chars().collect();
    let mut pieces = Vec::new();
    for piece in characters.chunks(MAX_CODE_LINE_LEN) {
        pieces.push(escape(&String::from_iter(piece)).replace(' ', "~"));
    }
    format!("\\mbox{{{}}}\\par\n", pieces.join(r"}\hspace{0pt}\mbox{"))
}

/// Writes `url` as the first argument of `\href`.
pub(super) fn url(url: &str) -> String {
    let encoded = utf8_percent_encode(url, UNSAFE_IN_URL).to_string();
    encoded.replace('%', r"\%").replace('#', r"\#").replace('&', r"\&")
}

/// Sets each character beyond ASCII in `formula` as text, since the fonts of formulas lack them.
pub(super) fn formula(formula: &str) -> String {
    let mut latex = String::new();
    // For each group that is open, whether it is the argument of a command that sets text.
    let mut groups: Vec<bool> = Vec::new();
    for character in formula.trim().chars() {
        let is_escaped = latex.ends_with('\\');
        if character == '{' && !is_escaped {
            groups.push(TEXT_COMMANDS.iter().any(|command| latex.ends_with(command)));
        } else if character == '}' && !is_escaped {
            groups.pop();
        }

        if character.is_ascii() || groups.contains(&true) {
            latex.push(character);
        } else {
            latex += &format!(r"{{\text{{{character}}}}}");
        }
    }
    // A space that was escaped at the end has been trimmed, and its backslash must escape no other.
    if latex.ends_with('\\') {
        latex.push(' ');
    }
    latex
}

/// Whether `text` has a character that the usual fonts may lack. They have Latin Extended-A.
pub(super) fn needs_more_fonts(text: &str) -> bool {
    text.contains(|character| character > 'ž' && !COMMON_PUNCTUATION.contains(character))
}
