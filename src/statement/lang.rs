//! The languages of a statement.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::format::Puzzle;
use crate::model::names::parse_name;

/// The language of a statement. The Chinese was written by a language model.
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
    pub(crate) fn default_title(self, puzzle: Puzzle) -> &'static str {
        match puzzle {
            Puzzle::Hints => ["Minesweeper", "扫雷", "踩地雷"][self as usize],
            Puzzle::Detector => ["Bomb Detectors", "炸弹侦测器", "炸彈偵測器"][self as usize],
        }
    }
}

impl FromStr for Lang {
    type Err = Error;

    /// Reads `en`, `zh-CN` or `zh-TW`, in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("language", name)
    }
}
