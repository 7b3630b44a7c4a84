//! Plain text as a PDF, for the judge that takes a statement in no other form.
//!
//! No font is embedded. ASCII is set in Courier, and all else in one of the standard Chinese fonts,
//! which a viewer supplies.

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};

use crate::dataset::lang::Lang;

const PAGE: [f32; 2] = [595.0, 842.0];
const MARGIN: f32 = 56.0;
const FONT_SIZE: f32 = 10.0;
const LEADING: f32 = 14.0;
const LINES_ON_PAGE: usize = 52;
/// In the widths of Courier. Any other character takes at most two.
const LINE_WIDTH: usize = 80;

pub(super) fn from_text(text: &str, lang: Lang) -> Vec<u8> {
    let text = text.replace('≤', "<=");
    let options =
        || textwrap::Options::new(LINE_WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines: Vec<_> = text.lines().flat_map(|line| textwrap::wrap(line, options())).collect();
    let [catalog, tree, courier, chinese, glyphs, descriptor] = [1, 2, 3, 4, 5, 6].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);

    let (font, encoding, ordering): (&[u8], &[u8], &[u8]) = if lang == Lang::ZhTw {
        (b"MSung-Light", b"UniCNS-UTF16-H", b"CNS1")
    } else {
        (b"STSong-Light", b"UniGB-UTF16-H", b"GB1")
    };
    pdf.type1_font(courier)
        .base_font(Name(b"Courier"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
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

    let mut pages = Vec::new();
    for (lines, id) in lines.chunks(LINES_ON_PAGE).zip((7..).step_by(2)) {
        let mut content = Content::new();
        content.begin_text().next_line(MARGIN, PAGE[1] - MARGIN);
        for line in lines {
            let characters: Vec<char> = line.chars().collect();
            for run in
                characters.chunk_by(|a, b| a.is_ascii() == b.is_ascii()).map(String::from_iter)
            {
                let (font, bytes) = match run.is_ascii() {
                    true => (b"A", run.into_bytes()),
                    false => (b"C", run.encode_utf16().flat_map(u16::to_be_bytes).collect()),
                };
                content.set_font(Name(font), FONT_SIZE).show(Str(&bytes));
            }
            content.next_line(0.0, -LEADING);
        }
        content.end_text();
        pdf.stream(Ref::new(id + 1), &content.finish());
        let mut page = pdf.page(Ref::new(id));
        page.media_box(Rect::new(0.0, 0.0, PAGE[0], PAGE[1]))
            .parent(tree)
            .contents(Ref::new(id + 1));
        page.resources().fonts().pair(Name(b"A"), courier).pair(Name(b"C"), chinese);
        pages.push(Ref::new(id));
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    pdf.finish()
}
