//! Reading the variant of an enum from its name.

use strum::VariantArray;

use super::error::Error;

/// An enum whose variants have names, from the derives of `strum`.
pub(crate) trait Named: VariantArray + Copy + Into<&'static str> {}

impl<T: VariantArray + Copy + Into<&'static str>> Named for T {}

/// Ignores letter case. `kind` is what an error calls a variant.
pub(crate) fn parse_name<T: Named>(kind: &str, name: &str) -> Result<T, Error> {
    let variants = || T::VARIANTS.iter().copied();
    variants().find(|&variant| name.eq_ignore_ascii_case(variant.into())).ok_or_else(|| {
        let names = Vec::from_iter(variants().map(Into::into)).join(", ");
        Error::usage(format_args!("no {kind} is called {name:?}, expected one of {names}"))
    })
}
