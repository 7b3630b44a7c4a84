//! Finds the tests that have the same input.

use std::collections::HashMap;

use crate::corpus::{ScoredSet, Test};
use crate::model::error::Error;
use crate::pipeline::for_each_in_order;

/// Returns, for each test, the index of the first earlier test with the same input. The same input
/// in different subtasks is not a duplicate.
pub(super) fn find_duplicates(
    dataset: &ScoredSet,
    threads: usize,
) -> Result<Vec<Option<usize>>, Error> {
    let tests = &dataset.set.tests;

    // An input with a unique length has no duplicate, so it need not be read.
    let mut tests_of_len: HashMap<Option<u64>, usize> = HashMap::new();
    for test in tests {
        *tests_of_len.entry(test.input.stored_len()).or_default() += 1;
    }
    let checksum_if_needed = |test: &Test| {
        if tests_of_len[&test.input.stored_len()] > 1 { test.input.checksum() } else { Ok(None) }
    };

    let mut first_with_key = HashMap::new();
    let mut originals = vec![None; tests.len()];
    let mut index = 0;
    for_each_in_order(tests, threads, checksum_if_needed, |checksum| {
        if let Some(checksum) = checksum? {
            let key = (checksum, dataset.scheme.subtasks_of_test(index));
            let first = *first_with_key.entry(key).or_insert(index);
            if first != index {
                originals[index] = Some(first);
            }
        }
        index += 1;
        Ok(())
    })?;
    Ok(originals)
}
