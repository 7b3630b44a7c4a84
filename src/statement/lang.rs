//! The languages of a statement.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::format::Puzzle;
use crate::model::names::parse_name;

/// The language that a statement is written in.
///
/// It parses from the tag that each variant gives. The Chinese texts were written by a language
/// model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[non_exhaustive]
pub enum Lang {
    /// English, `en`.
    #[default]
    #[strum(serialize = "en")]
    En,
    /// Simplified Chinese, `zh-CN`.
    #[strum(serialize = "zh-CN")]
    ZhCn,
    /// Traditional Chinese, `zh-TW`.
    #[strum(serialize = "zh-TW")]
    ZhTw,
}

impl Lang {
    /// The title of a problem whose setter has given none.
    pub(crate) fn default_title(self, puzzle: Puzzle) -> &'static str {
        match (puzzle, self) {
            (Puzzle::Hints, Self::En) => "Minesweeper",
            (Puzzle::Hints, Self::ZhCn) => "扫雷",
            (Puzzle::Hints, Self::ZhTw) => "踩地雷",
            (Puzzle::Detector, Self::En) => "Bomb Detectors",
            (Puzzle::Detector, Self::ZhCn) => "炸弹侦测器",
            (Puzzle::Detector, Self::ZhTw) => "炸彈偵測器",
        }
    }
}

impl FromStr for Lang {
    type Err = Error;

    /// Parses `en`, `zh-CN` or `zh-TW`, in upper or lower case.
    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("language", name)
    }
}
