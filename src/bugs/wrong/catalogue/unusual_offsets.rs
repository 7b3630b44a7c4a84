//! The wrong solutions that miss one neighbour that is not among the eight touching cells.
//!
//! There is one for each such offset, so they are generated instead of listed.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::entry::DEFAULTS;
use crate::bugs::grid::{AROUND, MAX_REACH};
use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::model::field::Size;
use crate::model::format::{Neighbourhood, Offset};

/// Each unusual offset, in reading order, with the solution that misses it. An entry's text must be
/// static, so it is leaked. The list is built only once, which bounds the leak.
static BY_OFFSET: LazyLock<Vec<(Offset, WrongSolution)>> = LazyLock::new(build_all);

/// A solution for each unusual offset in `neighbours`.
pub(super) fn solutions(neighbours: Neighbourhood) -> impl Iterator<Item = WrongSolution> {
    BY_OFFSET
        .iter()
        .filter(move |(offset, _)| neighbours.offsets().contains(offset))
        .map(|&(_, wrong)| wrong)
}

fn build_all() -> Vec<(Offset, WrongSolution)> {
    let reach = MAX_REACH as isize;
    let mut all = Vec::new();
    for down in -reach..=reach {
        for right in -reach..=reach {
            let offset = [down, right];
            if !AROUND.contains(&offset) {
                all.push((offset, solution_that_misses(offset)));
            }
        }
    }
    all
}

fn solution_that_misses(offset: Offset) -> WrongSolution {
    let [down, right] = offset;
    let min_size = Size::new(down.unsigned_abs() as u64 + 1, right.unsigned_abs() + 1);
    WrongSolution {
        name: name_of(offset).leak(),
        bug: Bug::Neighbours(Lookup::Misses(offset)),
        mistake: mistake_of(offset).leak(),
        would_be_caught_by: "a mine at that offset from a cell",
        min_sizes: vec![min_size].leak(),
        ..DEFAULTS
    }
}

fn name_of(offset: Offset) -> String {
    if offset == [0, 0] {
        return "misses-itself".to_owned();
    }
    let moves = describe_moves(offset).join(" ");
    format!("misses {moves}").replace(' ', "-")
}

fn mistake_of(offset: Offset) -> String {
    if offset == [0, 0] {
        return "never counts the cell itself".to_owned();
    }
    format!("never looks {}", describe_moves(offset).join(" and "))
}

/// The parts of an offset in words, such as "2 up" and "1 left". A part that is zero is left out.
fn describe_moves([down, right]: Offset) -> Vec<String> {
    let mut moves = Vec::new();
    match down.cmp(&0) {
        Ordering::Less => moves.push(format!("{} up", -down)),
        Ordering::Equal => {}
        Ordering::Greater => moves.push(format!("{down} down")),
    }
    match right.cmp(&0) {
        Ordering::Less => moves.push(format!("{} left", -right)),
        Ordering::Equal => {}
        Ordering::Greater => moves.push(format!("{right} right")),
    }
    moves
}
