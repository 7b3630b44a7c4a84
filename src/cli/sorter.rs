//! Sorting more records than should be held in memory.
//!
//! Records are sorted a run at a time. Each full run goes to one unnamed temporary file, and the runs
//! are merged as they are read. Where that file cannot be written, the records stay in memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::read::Input;

/// The records in a run, and the bytes of each run that are read at a time.
const RUN: usize = 4096;
const READ: usize = 512;

pub(super) trait Record: Clone + Ord + Send + Sync + Serialize + DeserializeOwned {}

impl<T: Clone + Ord + Send + Sync + Serialize + DeserializeOwned> Record for T {}

pub(super) struct Sorter<T>(Sorted<T>);

pub(super) struct Sorted<T> {
    held: Vec<T>,
    file: Option<Arc<File>>,
    /// The bytes of each run in the file.
    runs: Vec<Range<u64>>,
}

type Records<'a, T> = Box<dyn Iterator<Item = Result<T, Error>> + Send + 'a>;

impl<T: Record> Sorter<T> {
    pub fn new() -> Self {
        Self(Sorted { held: Vec::new(), file: None, runs: Vec::new() })
    }

    pub fn push(&mut self, record: T) {
        self.0.held.push(record);
        // After a failure, the length never comes back to this.
        if self.0.held.len() == RUN && self.write_run().is_ok() {
            self.0.held.clear();
        }
    }

    fn write_run(&mut self) -> io::Result<()> {
        let Sorted { held, file, runs } = &mut self.0;
        held.sort_unstable();
        let encode = |bytes, record| postcard::to_extend(record, bytes);
        let bytes = held.iter().try_fold(Vec::new(), encode).map_err(io::Error::other)?;
        let open = file.take().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        file.insert(open).write_all(&bytes)?;
        let start = runs.last().map_or(0, |last| last.end);
        runs.push(start..start + bytes.len() as u64);
        Ok(())
    }

    pub fn finish(mut self) -> Sorted<T> {
        self.0.held.sort_unstable();
        self.0
    }
}

impl<T: Record> Sorted<T> {
    /// The records in order. An error is the last item.
    pub fn iter(&self) -> impl Iterator<Item = Result<T, Error>> + Send {
        let mut runs: Vec<Records<T>> = vec![Box::new(self.held.iter().cloned().map(Ok))];
        if let Some(file) = &self.file {
            runs.extend(self.runs.iter().map(|bytes| read_run(file, bytes.clone())));
        }
        // The heap holds the least record of each run, except of those that are due to be read.
        let (mut least, mut due) = (BinaryHeap::new(), 0..runs.len());
        std::iter::from_fn(move || {
            for run in std::mem::take(&mut due) {
                match runs[run].next() {
                    Some(Ok(record)) => least.push(Reverse((record, run))),
                    Some(Err(error)) => {
                        least.clear();
                        return Some(Err(error));
                    }
                    None => {}
                }
            }
            let Reverse((record, run)) = least.pop()?;
            due = run..run + 1;
            Some(Ok(record))
        })
    }
}

fn read_run<'a, T: Record>(file: &Arc<File>, bytes: Range<u64>) -> Records<'a, T> {
    let run = Input::stretch(Arc::clone(file), bytes).into_reader();
    let mut run = BufReader::with_capacity(READ, run);
    Box::new((0..RUN).map(move |_| match postcard::from_io((&mut run, &mut [])) {
        Ok((record, _)) => Ok(record),
        Err(cause) => Err(Error::io("read a temporary file", io::Error::other(cause))),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(mut sorter: Sorter<u64>, len: usize) -> Sorted<u64> {
        let mut records: Vec<_> = (0..len as u64).map(|n| n * n % 9973).collect();
        records.iter().for_each(|&record| sorter.push(record));
        records.sort_unstable();
        let sorted = sorter.finish();
        for _ in 0..2 {
            assert_eq!(sorted.iter().collect::<Result<Vec<_>, _>>().unwrap(), records);
        }
        sorted
    }

    #[test]
    fn any_number_of_records_is_sorted_with_less_than_a_run_in_memory() {
        for len in [0, 1, RUN - 1, RUN, RUN + 1, 5 * RUN + 7] {
            assert_eq!(sorted(Sorter::new(), len).held.len(), len % RUN);
        }
    }

    #[test]
    fn records_stay_in_memory_if_the_file_cannot_be_written() {
        let (file, mut sorter) = (tempfile::NamedTempFile::new().unwrap(), Sorter::new());
        sorter.0.file = Some(File::open(file.path()).unwrap().into());
        assert_eq!(sorted(sorter, 3 * RUN).held.len(), 3 * RUN);
    }

    #[test]
    fn a_lost_run_is_an_error_and_not_an_early_end() {
        let sorted = sorted(Sorter::new(), 2 * RUN);
        sorted.file.as_ref().unwrap().set_len(sorted.runs[1].start + 2000).unwrap();
        assert!(sorted.iter().last().unwrap().is_err());
    }
}
