//! Reading the variant of an enum from its name.

use strum::VariantArray;

use super::error::Error;

/// An enum whose variants have names, from the derives of `strum`.
pub(crate) trait Named: VariantArray + Copy + Into<&'static str> {}

impl<T: VariantArray + Copy + Into<&'static str>> Named for T {}

/// Finds the variant called `name`, in either letter case. `kind` is what an error calls a variant,
/// such as "pattern".
pub(crate) fn parse_name<T: Named>(kind: &str, name: &str) -> Result<T, Error> {
    for &variant in T::VARIANTS {
        if name.eq_ignore_ascii_case(variant.into()) {
            return Ok(variant);
        }
    }
    let names: Vec<&str> = T::VARIANTS.iter().map(|&variant| variant.into()).collect();
    let names = names.join(", ");
    Err(Error::usage(format_args!("no {kind} is called {name:?}, expected one of {names}")))
}
