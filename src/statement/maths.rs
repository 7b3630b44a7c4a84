//! Converts a formula of a story from TeX to MathML, which also shows whether it is valid.

use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use crate::model::text::escape;

/// The converter recurses into each group and argument, so a formula is limited in length.
const MAX_FORMULA_BYTES: usize = 1000;
/// The converter runs on a thread with this much stack, which the deepest formula fits in.
const STACK_BYTES: usize = 32 << 20;

/// Why a formula is refused.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadFormula {
    #[error(
        "found a formula of more than {MAX_FORMULA_BYTES} bytes, expected several shorter ones"
    )]
    TooLong,
    #[error("found `%` in a formula, which would hide the rest of its line, expected `\\%`")]
    Comment,
    #[error("found `\\\\`, which ends a line only within an environment such as `gathered`")]
    LooseLineEnd,
    #[error("this formula cannot be read ({0}); if it is no formula, write each `$` as `\\$`")]
    Invalid(String),
}

/// Returns a `math` element, which has the TeX as an annotation.
///
/// Only the commands of mathematics are known, so a valid formula cannot make TeX read a file or
/// define a command.
pub(super) fn mathml(formula: &str, display: MathDisplay) -> Result<String, BadFormula> {
    if formula.len() > MAX_FORMULA_BYTES {
        return Err(BadFormula::TooLong);
    }
    if formula.replace(r"\\", "").replace(r"\%", "").contains('%') {
        return Err(BadFormula::Comment);
    }

    if has_loose_line_end(formula) {
        return Err(BadFormula::LooseLineEnd);
    }

    thread::scope(|scope| {
        let converter = thread::Builder::new().stack_size(STACK_BYTES);
        let running = converter.spawn_scoped(scope, || convert(formula, display));
        let result = running.map_err(invalid)?.join();
        result.unwrap_or_else(|_panic| Err(invalid("the converter failed")))
    })
}

/// Whether `formula` has a `\\` outside every environment. Both MathML and LaTeX would drop it, and
/// join the lines.
fn has_loose_line_end(formula: &str) -> bool {
    formula.match_indices(r"\\").any(|(offset, _)| {
        let before = &formula[..offset];
        before.matches(r"\begin").count() == before.matches(r"\end").count()
    })
}

fn convert(formula: &str, display: MathDisplay) -> Result<String, BadFormula> {
    let config = MathCoreConfig { annotation: true, ..MathCoreConfig::default() };
    let converter = LatexToMathML::new(config).map_err(|(cause, ..)| invalid(cause))?;
    converter
        .convert_with_local_counter(formula, display)
        .map_err(|cause| invalid(cause.error_message()))
}

fn invalid(reason: impl ToString) -> BadFormula {
    BadFormula::Invalid(escape(reason.to_string().trim_end_matches('.').as_bytes()))
}
