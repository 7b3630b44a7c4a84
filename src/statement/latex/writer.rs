//! Writes the LaTeX for each element of Markdown.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::table::column_types;
use super::text::{self, escape};
use crate::statement::markdown::{Part, parts};
use crate::statement::picture::{self, Picture};

/// A picture of this many pixels is as wide as the text.
const FULL_WIDTH_PIXELS: f64 = 600.0;
/// A picture of more pixels than this is scaled down to fit the height of a page.
const FULL_HEIGHT_PIXELS: f64 = 700.0;
/// Maximum width of a picture in a table, as a share of the text's.
const MAX_WIDTH_IN_TABLE: f64 = 0.25;

/// Converts `markdown` to the body of a document.
pub(super) fn convert(markdown: &str, pictures: &[Picture]) -> String {
    // Wide spaces are better than a line that runs off the page.
    let latex = "\\sloppy\n\n".to_owned();
    let mut writer = Writer { latex, pictures, open: Vec::new() };
    let parts = parts(markdown);
    for index in 0..parts.len() {
        writer.write(&parts[index..]);
    }
    writer.latex
}

struct Writer<'a> {
    latex: String,
    pictures: &'a [Picture],
    /// The elements that have started and not yet ended, from the outermost.
    open: Vec<OpenElement>,
}

struct OpenElement {
    kind: TagEnd,
    /// The LaTeX that ends it.
    closing: String,
    /// In a numbered list, this is the number of the next item.
    next_number: Option<u64>,
}

/// The LaTeX before and after the content of an element.
struct Markup {
    opening: String,
    closing: String,
}

impl Markup {
    fn new(opening: impl Into<String>, closing: impl Into<String>) -> Self {
        Self { opening: opening.into(), closing: closing.into() }
    }

    fn command(name: &str) -> Self {
        Self::new(format!(r"\{name}{{"), "}")
    }

    fn environment(name: &str) -> Self {
        Self::new(format!("\\begin{{{name}}}\n"), format!("\\end{{{name}}}\n\n"))
    }

    /// Adds the `title` of a link or a picture, which a browser shows under the pointer.
    fn with_title(mut self, title: &str) -> Self {
        if !title.is_empty() {
            self.closing += &format!(" ({})", escape(title));
        }
        self
    }
}

impl Writer<'_> {
    /// Writes the first of `parts`. The others are those that follow it.
    fn write(&mut self, parts: &[Part]) {
        let latex = match &parts[0].event {
            Event::Start(tag) => self.start(tag, parts),
            Event::End(_) => self.open.pop().map(|element| element.closing).unwrap_or_default(),
            Event::Text(lines) if self.is_within(TagEnd::CodeBlock) => {
                lines.lines().map(text::code_line).collect()
            }
            // LaTeX never breaks a word that is struck out, not even a run of Chinese.
            Event::Text(text) if self.is_within(TagEnd::Strikethrough) && !text.is_ascii() => {
                text::in_pieces(text)
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => text::prose(text),
            Event::Code(code) => text::inline_code(code),
            Event::DisplayMath(formula) if self.allows_line_break() => {
                format!(r"\[{}\]", text::formula(formula))
            }
            Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                format!("${}$", text::formula(formula))
            }
            Event::FootnoteReference(label) => footnote_mark(label),
            Event::HardBreak if self.allows_line_break() => "\\mbox{}\\newline\n".to_owned(),
            Event::SoftBreak | Event::HardBreak => "\n".to_owned(),
            Event::Rule => "\\begin{center}* * *\\end{center}\n\n".to_owned(),
            // The parser is not asked to find these.
            Event::TaskListMarker(_) => String::new(),
        };
        self.latex += &latex;
    }

    /// Records that an element has started, and returns the LaTeX that starts it.
    fn start(&mut self, tag: &Tag, parts: &[Part]) -> String {
        let Markup { opening, closing } = self.markup(tag, parts);
        let next_number = if let Tag::List(first_number) = tag { *first_number } else { None };
        self.open.push(OpenElement { kind: tag.to_end(), closing, next_number });
        opening
    }

    fn markup(&mut self, tag: &Tag, parts: &[Part]) -> Markup {
        match tag {
            Tag::Paragraph => Markup::new("", "\n\n"),
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => {
                Markup::new(r"\section*{", "}\n\n")
            }
            Tag::Heading { .. } => Markup::new(r"\subsection*{", "}\n\n"),
            Tag::BlockQuote(_) => Markup::environment("quote"),
            Tag::CodeBlock(_) => {
                Markup::new("\\begin{flushleft}\\ttfamily\n", "\\end{flushleft}\n\n")
            }
            Tag::FootnoteDefinition(label) => Markup::new(footnote_mark(label), ""),

            Tag::List(None) => Markup::environment("itemize"),
            Tag::List(Some(1)) => Markup::environment("enumerate"),
            // Only in this kind of list does plasTeX show a label other than its own count.
            Tag::List(Some(_)) => Markup::environment("description"),
            Tag::Item => Markup::new(self.item(), "\n"),

            Tag::Table(alignments) => {
                // A table that is too wide has been refused already.
                let columns = column_types(alignments, parts).unwrap_or_default();
                let opening = format!("\\begin{{longtable}}{{{columns}}}\n\\hline\n");
                Markup::new(opening, "\\end{longtable}\n\n")
            }
            Tag::TableHead | Tag::TableRow => Markup::new("", " \\\\\n\\hline\n"),
            Tag::TableCell => self.cell(),

            Tag::Emphasis => Markup::command("emph"),
            Tag::Strong => Markup::command("textbf"),
            Tag::Strikethrough => Markup::command("sout"),
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                let opening = format!(r"\href{{{scheme}{}}}{{", text::url(dest_url));
                Markup::new(opening, "}").with_title(title)
            }
            Tag::Image { dest_url, title, .. } => self.picture(dest_url).with_title(title),

            // The parser is not asked to find any other element, and a story's HTML is escaped.
            _ => Markup::new("", ""),
        }
    }

    fn is_within(&self, kind: TagEnd) -> bool {
        self.open.iter().any(|element| element.kind == kind)
    }

    /// A line cannot be ended within a table, a heading or the argument of a command.
    fn allows_line_break(&self) -> bool {
        let innermost = self.open.last().map(|element| element.kind);
        matches!(innermost, Some(TagEnd::Paragraph | TagEnd::Item))
    }

    fn item(&mut self) -> String {
        let Some(OpenElement { next_number: Some(number), .. }) = self.open.last_mut() else {
            // The empty group keeps a text that starts with `[` from becoming the item's label.
            return r"\item{} ".to_owned();
        };
        let item = format!(r"\item[{number}.] ");
        *number += 1;
        item
    }

    fn cell(&self) -> Markup {
        let is_first = self.latex.ends_with("\\hline\n");
        let separator = if is_first { "" } else { " & " };
        if self.is_within(TagEnd::TableHead) {
            return Markup::new(format!(r"{separator}\textbf{{"), "}");
        }
        Markup::new(separator, "")
    }

    /// The picture, and then its description in small type. That is a caption below it if the
    /// picture starts a paragraph.
    fn picture(&self, link: &str) -> Markup {
        let Some(picture) = picture::find(self.pictures, link) else {
            return Markup::new("", "");
        };
        let width = picture.size.width as f64;
        let height = picture.size.height as f64;
        let scale = (FULL_HEIGHT_PIXELS / height).min(1.0);
        let max_share = if self.is_within(TagEnd::Table) { MAX_WIDTH_IN_TABLE } else { 1.0 };
        let share = (width * scale / FULL_WIDTH_PIXELS).min(max_share);
        let angle =
            if picture.turn == 0 { String::new() } else { format!("angle={},", picture.turn) };
        let options = format!(r"{angle}width={share:.3}\textwidth");
        let graphic = format!(r"\includegraphics[{options}]{{{}}}", picture.name);

        let starts_paragraph = self.latex.ends_with("\n\n");
        if starts_paragraph && self.allows_line_break() {
            return Markup::new(format!("\\noindent{graphic}\\newline\n{{\\small "), "}");
        }
        Markup::new(format!(r"{graphic} {{\small "), "}")
    }
}

/// The label of a footnote. The note itself stays where the story has it.
fn footnote_mark(label: &str) -> String {
    format!(r"\textsuperscript{{{}}}", escape(label))
}
