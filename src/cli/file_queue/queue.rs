//! The list of the tests that a command works through.

use std::io::{self, IsTerminal};

use crate::cli::console::Console;
use crate::corpus::{Test, TestSet, left_out_note};

/// The tests of some sets, in the order in which they are reported.
pub(in crate::cli) struct FileQueue<'a> {
    pub tests: Vec<QueuedTest<'a>>,
    /// Whether any of the sets is a folder or an archive.
    pub has_folder: bool,
    /// The names of the sets' files that belong to no test.
    pub(super) left_out: Vec<String>,
}

/// One test in a [`FileQueue`].
pub(in crate::cli) struct QueuedTest<'a> {
    pub test: &'a Test,
    pub index_in_queue: usize,
    pub index_in_set: usize,
    /// The length of the input as it is stored, in bytes. It is `None` for a stream.
    pub(super) input_len: Option<u64>,
}

impl<'a> FileQueue<'a> {
    pub fn new(sets: &'a [TestSet]) -> Self {
        let mut tests = Vec::new();
        for set in sets {
            for index_in_set in indices_by_folder(set) {
                let test = &set.tests[index_in_set];
                tests.push(QueuedTest {
                    test,
                    index_in_queue: tests.len(),
                    index_in_set,
                    input_len: test.input.stored_len(),
                });
            }
        }
        Self {
            tests,
            has_folder: sets.iter().any(|set| !set.is_single_file()),
            left_out: sets.iter().flat_map(TestSet::left_out).collect(),
        }
    }

    /// Warns of the files that belong to no test, if there are any.
    pub fn warn_of_left_out_files(&self, console: &Console) {
        if let Some(note) = left_out_note(&self.left_out) {
            console.warn(note);
        }
    }

    /// Whether one of the inputs is typed at the terminal.
    pub fn reads_terminal(&self) -> bool {
        self.tests.iter().any(|queued| queued.test.input.is_stdin()) && io::stdin().is_terminal()
    }

    /// The length of all the inputs, in bytes. It is `None` if any of them is a stream.
    pub(super) fn total_len(&self) -> Option<u64> {
        self.tests.iter().map(|queued| queued.input_len).sum()
    }
}

/// The indices of the tests of `set`, with a folder's own tests before those of its subfolders.
fn indices_by_folder(set: &TestSet) -> Vec<usize> {
    let folder = |index: usize| set.tests[index].folder();
    let mut indices: Vec<usize> = (0..set.tests.len()).collect();
    // The tests are in natural order, which this stable sort keeps within each folder.
    indices.sort_by(|&a, &b| alphanumeric_sort::compare_str(folder(a), folder(b)));
    indices
}
