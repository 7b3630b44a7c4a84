//! A statement as a PDF: headings, ragged paragraphs, lists, and blocks of code that stay on one page.
//!
//! No font is embedded. Western text is set in the standard fonts, and all else in one of the standard
//! Chinese fonts, which a viewer supplies.

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use strum::{IntoStaticStr, VariantArray};

use super::lang::Lang;
use super::markup;

/// Lengths are in points.
const PAGE: [f32; 2] = [595.0, 842.0];
const MARGIN: f32 = 60.0;
const INDENT: f32 = 14.0;
const BODY_SIZE: f32 = 11.0;
const LEADING: f32 = 1.35;

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
enum Font {
    Helvetica,
    #[strum(serialize = "Helvetica-Bold")]
    Bold,
    #[strum(serialize = "Helvetica-Oblique")]
    Italic,
    Courier,
    Symbol,
    Chinese,
}

#[derive(Clone, Copy)]
struct Letter {
    character: char,
    font: Font,
}

impl Letter {
    fn new(character: char, wanted: Font) -> Self {
        let is_western = !encoding_rs::WINDOWS_1252.encode(character.encode_utf8(&mut [0; 4])).2;
        let font = match character {
            _ if is_western => wanted,
            '≤' => Font::Symbol,
            _ => Font::Chinese,
        };
        Self { character, font }
    }

    fn bytes(self) -> Vec<u8> {
        let text = self.character.to_string();
        match self.font {
            Font::Symbol => vec![0xa3],
            Font::Chinese => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        }
    }

    /// At least its width, as a share of the font's size. Lines are ragged, so a bound will do.
    fn width(self) -> f32 {
        match (self.font, self.character) {
            (Font::Courier, _) => 0.6,
            (Font::Chinese, _) => 1.0,
            (_, ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | ';' | '\'') => {
                0.3
            }
            (_, 'a'..='l' | 'n'..='v' | 'x'..='z' | '0'..='9') => 0.57,
            _ => 0.85,
        }
    }
}

/// Lines that are set alike, and are not split across pages unless they are longer than one.
struct Block {
    lines: Vec<Vec<Letter>>,
    size: f32,
    indent: f32,
    gap_above: f32,
    /// A heading stays with the block below it.
    is_heading: bool,
}

impl Block {
    /// Breaks lines after a space or a Chinese letter, or where there is neither, anywhere.
    fn wrapped(mut letters: &[Letter], size: f32, indent: f32) -> Self {
        let (room, mut lines) = ((PAGE[0] - 2.0 * MARGIN - indent) / size, Vec::new());
        while !letters.is_empty() {
            let widths = letters
                .iter()
                .scan(0.0, |sum, letter| Some(std::mem::replace(sum, *sum + letter.width())));
            let mut len = widths.take_while(|&before| before + 1.0 < room).count().max(1);
            len = letters[..len]
                .iter()
                .position(|letter| letter.character == '\n')
                .map_or(len, |end| end + 1);
            let may_end = |end: &usize| {
                let (last, next) = (letters[end - 1], letters.get(*end));
                next.is_none_or(|next| {
                    last.character.is_whitespace()
                        || (last.font == Font::Chinese && !"，。；：、）".contains(next.character))
                })
            };
            let (line, rest) = letters.split_at((1..=len).rfind(may_end).unwrap_or(len));
            lines.push(
                line.iter().copied().filter(|letter| !letter.character.is_control()).collect(),
            );
            letters = rest;
        }
        Self { lines, size, indent, gap_above: 0.6 * size, is_heading: false }
    }

    fn height(&self) -> f32 {
        self.gap_above + self.lines.len() as f32 * self.size * LEADING
    }
}

fn blocks(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut letters, mut font, mut depth) =
        (Vec::new(), Vec::new(), Font::Helvetica, 0.0);
    for event in markup::events(markdown) {
        let mut add = |text: &str, font| {
            letters.extend(text.chars().map(|character| Letter::new(character, font)))
        };
        match event {
            Event::Text(text) => add(&text, font),
            Event::Code(code) => add(&code, Font::Courier),
            Event::SoftBreak => add(" ", font),
            Event::HardBreak => add("\n", font),
            Event::Start(Tag::Item) => add("•  ", font),
            Event::Start(Tag::Emphasis) => font = Font::Italic,
            Event::Start(Tag::Strong | Tag::Heading { .. }) => font = Font::Bold,
            Event::Start(Tag::CodeBlock(_)) => font = Font::Courier,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => font = Font::Helvetica,
            Event::Start(Tag::List(_))
            | Event::End(TagEnd::List(_) | TagEnd::Item | TagEnd::Paragraph) => {
                blocks.extend((!letters.is_empty()).then(|| {
                    Block::wrapped(&std::mem::take(&mut letters), BODY_SIZE, depth * INDENT)
                }));
                depth += f32::from(matches!(event, Event::Start(_)))
                    - f32::from(matches!(event, Event::End(TagEnd::List(_))));
            }
            Event::End(TagEnd::Heading(level)) => {
                let size = if level == HeadingLevel::H1 { 20.0 } else { 14.0 };
                blocks.push(Block {
                    is_heading: true,
                    gap_above: size,
                    ..Block::wrapped(&std::mem::take(&mut letters), size, 0.0)
                });
                font = Font::Helvetica;
            }
            Event::End(TagEnd::CodeBlock) => {
                // A sample is set smaller if that keeps its lines whole and on one page.
                let lines = letters.split_inclusive(|letter| letter.character == '\n');
                let widest = lines
                    .clone()
                    .map(|line| line.iter().map(|letter| letter.width()).sum())
                    .fold(1.0, f32::max);
                let fitting = ((PAGE[0] - 2.0 * MARGIN - INDENT) / (widest + 2.0))
                    .min((PAGE[1] - 3.0 * MARGIN) / LEADING / lines.count() as f32);
                blocks.push(Block::wrapped(
                    &std::mem::take(&mut letters),
                    fitting.clamp(4.0, 10.0),
                    INDENT,
                ));
                font = Font::Helvetica;
            }
            _ => {}
        }
    }
    blocks
}

fn pages(blocks: &[Block]) -> Vec<Content> {
    let (mut pages, mut page, top) = (Vec::new(), Content::new(), PAGE[1] - MARGIN);
    let mut y = top;
    for together in blocks.chunk_by(|above, _| above.is_heading) {
        let mut wanted: f32 = together.iter().map(Block::height).sum();
        for (block, (index, line)) in together
            .iter()
            .flat_map(|block| block.lines.iter().enumerate().map(move |line| (block, line)))
        {
            if y < top && y - wanted.max(block.size * LEADING) < MARGIN {
                pages.push(std::mem::replace(&mut page, Content::new()));
                y = top;
            }
            wanted = 0.0;
            y -= block.size * LEADING + if index == 0 && y < top { block.gap_above } else { 0.0 };
            page.begin_text().next_line(MARGIN + block.indent, y);
            for run in line.chunk_by(|a, b| a.font == b.font) {
                let bytes: Vec<u8> = run.iter().flat_map(|letter| letter.bytes()).collect();
                page.set_font(Name(<&str>::from(run[0].font).as_bytes()), block.size)
                    .show(Str(&bytes));
            }
            page.end_text();
        }
    }
    pages.into_iter().chain([page]).collect()
}

pub(super) fn from_markdown(markdown: &str, lang: Lang) -> Vec<u8> {
    let font_id = |font: Font| Ref::new(5 + font as i32);
    let ([catalog, tree, glyphs, descriptor], chinese) =
        ([1, 2, 3, 4].map(Ref::new), font_id(Font::Chinese));
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);

    let (font, encoding, ordering): (&[u8], &[u8], &[u8]) = if lang == Lang::ZhTw {
        (b"MSung-Light", b"UniCNS-UTF16-H", b"CNS1")
    } else {
        (b"STSong-Light", b"UniGB-UTF16-H", b"GB1")
    };
    for &font in Font::VARIANTS.iter().filter(|&&font| font != Font::Chinese) {
        let mut standard = pdf.type1_font(font_id(font));
        standard.base_font(Name(<&str>::from(font).as_bytes()));
        if font != Font::Symbol {
            standard.encoding_predefined(Name(b"WinAnsiEncoding"));
        }
    }
    pdf.type0_font(chinese)
        .base_font(Name(font))
        .encoding_predefined(Name(encoding))
        .descendant_font(glyphs);
    let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(ordering), supplement: 4 };
    pdf.cid_font(glyphs)
        .subtype(CidFontType::Type0)
        .base_font(Name(font))
        .system_info(system)
        .font_descriptor(descriptor);
    let bounds = Rect::new(-25.0, -254.0, 1000.0, 880.0);
    pdf.font_descriptor(descriptor)
        .name(Name(font))
        .flags(FontFlags::SERIF | FontFlags::SYMBOLIC)
        .bbox(bounds)
        .italic_angle(0.0)
        .ascent(880.0)
        .descent(-120.0)
        .cap_height(880.0)
        .stem_v(93.0);

    let mut ids = Vec::new();
    for (content, id) in pages(&blocks(markdown)).into_iter().zip((20..).step_by(2)) {
        pdf.stream(Ref::new(id + 1), &content.finish());
        let mut page = pdf.page(Ref::new(id));
        page.media_box(Rect::new(0.0, 0.0, PAGE[0], PAGE[1]))
            .parent(tree)
            .contents(Ref::new(id + 1));
        page.resources().fonts().pairs(
            Font::VARIANTS.iter().map(|&font| (Name(<&str>::from(font).as_bytes()), font_id(font))),
        );
        ids.push(Ref::new(id));
    }
    pdf.pages(tree).count(ids.len() as i32).kids(ids);
    pdf.finish()
}
