//! Joins small tests into larger ones, so that a dataset with few tests loses no design.

use std::cmp::Reverse;

use crate::bugs::designs::{Design, input_bytes};
use crate::bugs::grid::Grid;
use crate::corpus::Shape;

/// Joins the smallest `designs` until only `wanted` are left, or until no two fit in one input of
/// `max_bytes`. The result has the largest test first.
pub(super) fn merge_smallest(
    designs: Vec<Design>,
    wanted: usize,
    shape: Shape,
    max_bytes: u64,
) -> Vec<Design> {
    let mut bundles: Vec<Bundle> = designs.into_iter().map(Bundle::new).collect();
    while bundles.len() > wanted {
        bundles.sort_by_cached_key(|bundle| bundle.bytes(shape));
        let Some((smaller, larger)) = first_joinable_pair(&bundles, shape, max_bytes) else {
            break;
        };
        let removed = bundles.remove(larger);
        bundles[smaller].designs.extend(removed.designs);
    }

    bundles.sort_by_cached_key(|bundle| Reverse(bundle.bytes(shape)));
    bundles.into_iter().filter_map(Bundle::into_design).collect()
}

/// Returns the indices of the earliest two bundles that can be joined, with the lower one first.
fn first_joinable_pair(bundles: &[Bundle], shape: Shape, max_bytes: u64) -> Option<(usize, usize)> {
    for later in 1..bundles.len() {
        for earlier in 0..later {
            if bundles[earlier].can_join(&bundles[later], shape, max_bytes) {
                return Some((earlier, later));
            }
        }
    }
    None
}

/// One or more designs that will become a single test.
struct Bundle {
    designs: Vec<Design>,
}

impl Bundle {
    fn new(design: Design) -> Self {
        Self { designs: vec![design] }
    }

    fn fields(&self) -> impl Iterator<Item = &Grid> {
        self.designs.iter().flat_map(|design| &design.fields)
    }

    fn bytes(&self, shape: Shape) -> u64 {
        match &self.designs[..] {
            [only] => only.max_bytes(shape),
            _ => input_bytes(shape, self.fields()),
        }
    }

    /// A generated test is not held in memory, so it is never joined, and is alone in its bundle.
    fn is_generated(&self) -> bool {
        self.designs[0].generated.is_some()
    }

    fn can_join(&self, other: &Self, shape: Shape, max_bytes: u64) -> bool {
        if self.is_generated() || other.is_generated() {
            return false;
        }
        let fields = || self.fields().chain(other.fields());
        shape.allows_fields(fields().count()) && input_bytes(shape, fields()) <= max_bytes
    }

    /// Makes one test of all the fields. A joined test is named after its last design.
    fn into_design(mut self) -> Option<Design> {
        if self.designs.len() == 1 {
            return self.designs.pop();
        }
        let names: Vec<&str> = self.designs.iter().map(|design| design.name.as_str()).collect();
        let name = format!("{}-and-more", names.last()?);
        let purpose = format!("Joins {}.", names.join(", "));
        let fields = self.designs.into_iter().flat_map(|design| design.fields).collect();
        Some(Design { name, purpose, fields, generated: None })
    }
}
