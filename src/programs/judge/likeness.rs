//! Recognising a program's mistake, by finding a built-in wrong solution that prints the same.

use super::attempt::Clue;
use crate::bugs::grid::Grid;
use crate::bugs::wrong::{Solution, WrongSolution};
use crate::corpus::Shape;

/// An input, and what a program made of it.
pub(crate) struct Observation<'a> {
    pub fields: Vec<Grid>,
    /// It is `None` if the program was right.
    pub wrong_output: Option<&'a [u8]>,
}

/// Names the first built-in wrong solution that agrees with all of `observations`.
pub(crate) fn similar_wrong_solution<'a>(
    shape: Shape,
    observations: impl IntoIterator<Item = Observation<'a>>,
) -> Option<Clue> {
    let mut candidates = WrongSolution::all(shape.format);
    let mut has_evidence = false;
    for observation in observations {
        keep_those_that_agree(&mut candidates, shape, &observation);
        if candidates.is_empty() {
            return None;
        }
        // An empty output matches too many wrong solutions to point to one.
        has_evidence |= observation.wrong_output.is_some_and(|output| !output.is_empty());
    }

    if !has_evidence {
        return None;
    }
    candidates.first().copied().map(Clue::BehavesLike)
}

fn keep_those_that_agree(
    candidates: &mut Vec<WrongSolution>,
    shape: Shape,
    observation: &Observation,
) {
    let output_of = |wrong: &WrongSolution| wrong.solution(shape).output(&observation.fields);
    let right = Solution::right(shape).output(&observation.fields);

    match observation.wrong_output {
        // Only whitespace is wrong, so the whitespace is what tells the mistakes apart.
        Some(output) if have_same_trimmed_lines(output, &right) => {
            candidates.retain(|wrong| output_of(wrong) == output);
        }
        // Whitespace is ignored here, so that a second mistake in it does not hide the first.
        Some(output) => {
            candidates.retain(|wrong| have_same_trimmed_lines(&output_of(wrong), output));
        }
        None => candidates.retain(|wrong| have_same_trimmed_lines(&output_of(wrong), &right)),
    }
}

/// Whether two texts are equal, apart from any blank lines and whitespace at the ends of lines.
pub(crate) fn have_same_trimmed_lines(first: &[u8], second: &[u8]) -> bool {
    trimmed_lines(first).eq(trimmed_lines(second))
}

/// The lines of `text` that are not blank, without the whitespace at their ends.
pub(crate) fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}
