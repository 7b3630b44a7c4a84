//! The formats that are built in. Each is a format file in `builtin/`.

use std::sync::OnceLock;

use super::description::Description;
use super::file;

pub(super) struct BuiltIn {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub toml: &'static str,
    /// The file is parsed when the format is first used, so that a command starts quickly.
    parsed: OnceLock<Description>,
}

impl BuiltIn {
    pub fn description(&'static self) -> &'static Description {
        self.parsed.get_or_init(|| {
            file::parse(self.name, self.toml).expect("a test parses every built-in format")
        })
    }

    /// Whether `name` is its name or one of its aliases, in either letter case.
    pub fn is_called(&self, name: &str) -> bool {
        let is_alias = self.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name));
        is_alias || self.name.eq_ignore_ascii_case(name)
    }
}

/// The format whose file is `builtin/NAME.toml`. Any aliases follow the name.
macro_rules! built_in {
    ($name:literal $(, $alias:literal)*) => {
        BuiltIn {
            name: $name,
            aliases: &[$($alias),*],
            toml: include_str!(concat!("builtin/", $name, ".toml")),
            parsed: OnceLock::new(),
        }
    };
}

pub(super) static UVA: BuiltIn = built_in!("uva", "e605", "10189");
pub(super) static NOIP: BuiltIn = built_in!("noip");
pub(super) static DETECTOR: BuiltIn = built_in!("detector", "f149");
pub(super) static P2670: BuiltIn = built_in!("p2670");

static OTHERS: [BuiltIn; 13] = [
    built_in!("a867"),
    built_in!("abc075b"),
    built_in!("beecrowd-2552"),
    built_in!("boj-4108"),
    built_in!("codequest-2019-13"),
    built_in!("d625"),
    built_in!("jungol-5608"),
    built_in!("lanqiao-549"),
    built_in!("tcss360"),
    built_in!("yandex-27472i"),
    built_in!("grid"),
    built_in!("exercism"),
    built_in!("codeeval-79"),
];

/// Every built-in format, in the order in which they are listed for users.
pub(super) fn all() -> impl Iterator<Item = &'static BuiltIn> {
    [&UVA, &NOIP, &DETECTOR, &P2670].into_iter().chain(&OTHERS)
}
