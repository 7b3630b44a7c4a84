//! Converts a statement from Markdown to PDF, with headings, ragged paragraphs, lists, and blocks
//! of code that stay on one page. `check` refuses anything else. This file writes the objects of
//! the PDF file.

mod blocks;
mod check;
mod font;
mod pages;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use strum::VariantArray;

use self::blocks::{PAGE_HEIGHT, PAGE_WIDTH};
use self::font::Font;
use super::lang::Lang;

pub(super) use check::require_pdf_can_show;

const CATALOG_ID: Ref = Ref::new(1);
const PAGE_TREE_ID: Ref = Ref::new(2);
const CHINESE_GLYPHS_ID: Ref = Ref::new(3);
const CHINESE_DESCRIPTOR_ID: Ref = Ref::new(4);
/// Each [`Font`] has one object, from this number on.
const FIRST_FONT_ID: i32 = 5;
/// Each page has two objects, from this number on: itself and its content.
const FIRST_PAGE_ID: i32 = 20;

/// One of the Chinese fonts that a viewer supplies.
struct ChineseFont {
    name: Name<'static>,
    encoding: Name<'static>,
    /// The name of Adobe's character collection.
    ordering: Str<'static>,
}

const SIMPLIFIED_CHINESE: ChineseFont = ChineseFont {
    name: Name(b"STSong-Light"),
    encoding: Name(b"UniGB-UTF16-H"),
    ordering: Str(b"GB1"),
};

const TRADITIONAL_CHINESE: ChineseFont = ChineseFont {
    name: Name(b"MSung-Light"),
    encoding: Name(b"UniCNS-UTF16-H"),
    ordering: Str(b"CNS1"),
};

pub(super) fn from_markdown(markdown: &str, lang: Lang) -> Vec<u8> {
    let chinese_font = if lang == Lang::ZhTw { TRADITIONAL_CHINESE } else { SIMPLIFIED_CHINESE };
    let blocks = blocks::from_markdown(markdown);

    let mut pdf = Pdf::new();
    pdf.catalog(CATALOG_ID).pages(PAGE_TREE_ID);
    write_western_fonts(&mut pdf);
    write_chinese_font(&mut pdf, &chinese_font);
    write_pages(&mut pdf, pages::paginate(&blocks));
    pdf.finish()
}

fn font_id(font: Font) -> Ref {
    Ref::new(FIRST_FONT_ID + font as i32)
}

fn write_western_fonts(pdf: &mut Pdf) {
    for &font in Font::VARIANTS {
        if font == Font::Chinese {
            continue;
        }
        let mut object = pdf.type1_font(font_id(font));
        object.base_font(font.name());
        // Symbol has an encoding of its own.
        if font != Font::Symbol {
            object.encoding_predefined(Name(b"WinAnsiEncoding"));
        }
    }
}

fn write_chinese_font(pdf: &mut Pdf, font: &ChineseFont) {
    pdf.type0_font(font_id(Font::Chinese))
        .base_font(font.name)
        .encoding_predefined(font.encoding)
        .descendant_font(CHINESE_GLYPHS_ID);

    let collection = SystemInfo { registry: Str(b"Adobe"), ordering: font.ordering, supplement: 4 };
    pdf.cid_font(CHINESE_GLYPHS_ID)
        .subtype(CidFontType::Type0)
        .base_font(font.name)
        .system_info(collection)
        .font_descriptor(CHINESE_DESCRIPTOR_ID);

    pdf.font_descriptor(CHINESE_DESCRIPTOR_ID)
        .name(font.name)
        .flags(FontFlags::SERIF | FontFlags::SYMBOLIC)
        .bbox(Rect::new(-25.0, -254.0, 1000.0, 880.0))
        .italic_angle(0.0)
        .ascent(880.0)
        .descent(-120.0)
        .cap_height(880.0)
        .stem_v(93.0);
}

fn write_pages(pdf: &mut Pdf, contents: Vec<Content>) {
    let mut next_id = Ref::new(FIRST_PAGE_ID);
    let mut page_ids = Vec::new();
    for content in contents {
        let page_id = next_id.bump();
        let content_id = next_id.bump();
        page_ids.push(page_id);
        pdf.stream(content_id, &content.finish());

        let mut page = pdf.page(page_id);
        page.media_box(Rect::new(0.0, 0.0, PAGE_WIDTH, PAGE_HEIGHT));
        page.parent(PAGE_TREE_ID);
        page.contents(content_id);
        let fonts = Font::VARIANTS.iter().map(|&font| (font.name(), font_id(font)));
        page.resources().fonts().pairs(fonts);
    }
    pdf.pages(PAGE_TREE_ID).count(page_ids.len() as i32).kids(page_ids);
}
