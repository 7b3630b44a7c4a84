//! The fonts of a PDF, and how a character is encoded and measured in them.
//!
//! No font is embedded. Western text is set in the standard fonts, and all other text in one of the
//! standard Chinese fonts, which the viewer supplies.

use encoding_rs::{BIG5, Encoding, GBK, WINDOWS_1252};
use pdf_writer::Name;
use strum::{IntoStaticStr, VariantArray};

use crate::statement::lang::Lang;

/// The code of `≤` in the Symbol font, which is used for no other character.
const SYMBOL_LESS_OR_EQUAL: u8 = 0xa3;
/// The Chinese fonts are used from this character on. They have a few letters before it, such as
/// Cyrillic, but give each the width of a Chinese character.
const FIRST_CHINESE_SYMBOL: char = '\u{2000}';

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(super) enum Font {
    Helvetica,
    #[strum(serialize = "Helvetica-Bold")]
    Bold,
    #[strum(serialize = "Helvetica-Oblique")]
    Italic,
    Courier,
    Symbol,
    Chinese,
}

impl Font {
    /// The name by which a page refers to the font. For a Western font it is the standard name too.
    pub fn name(self) -> Name<'static> {
        let name: &'static str = self.into();
        Name(name.as_bytes())
    }
}

/// A character, and the font that it is set in.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub character: char,
    pub font: Font,
}

impl Letter {
    /// Sets `character` in `western_font`, or in another font if that one lacks it.
    pub fn new(character: char, western_font: Font) -> Self {
        let font = match character {
            _ if is_western(character) => western_font,
            '≤' => Font::Symbol,
            _ => Font::Chinese,
        };
        Self { character, font }
    }

    /// The character in the encoding of its font.
    pub fn encoded(self) -> Vec<u8> {
        let text = self.character.to_string();
        match self.font {
            Font::Symbol => vec![SYMBOL_LESS_OR_EQUAL],
            Font::Chinese => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => {
                let (bytes, _, _) = WINDOWS_1252.encode(&text);
                bytes.into_owned()
            }
        }
    }

    /// A generous estimate of the width, in ems. Lines are ragged, so it need not be exact.
    pub fn width(self) -> f32 {
        match self.font {
            Font::Courier => 0.6,
            Font::Chinese => 1.0,
            _ => proportional_width(self.character),
        }
    }
}

/// Whether some font of a statement in `lang` has `character`.
pub(super) fn has_glyph(character: char, lang: Lang) -> bool {
    // Each Chinese font has the characters of one of these encodings.
    let chinese = if lang == Lang::ZhTw { BIG5 } else { GBK };
    is_western(character)
        || character == '≤'
        || (character >= FIRST_CHINESE_SYMBOL && can_encode(chinese, character))
}

fn is_western(character: char) -> bool {
    can_encode(WINDOWS_1252, character)
}

fn can_encode(encoding: &'static Encoding, character: char) -> bool {
    let (_, _, is_unmappable) = encoding.encode(character.encode_utf8(&mut [0; 4]));
    !is_unmappable
}

/// Sorts the characters of Helvetica into narrow, medium and wide ones.
fn proportional_width(character: char) -> f32 {
    match character {
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | ';' | '\'' => 0.3,
        'a'..='l' | 'n'..='v' | 'x'..='z' | '0'..='9' => 0.57,
        _ => 0.85,
    }
}
