//! Whether a failure depends on the rough length of the input, or of the answer. That is so where a
//! program has a fixed number of buffers, and does not fill each of them to its last byte.

use super::{Cause, Experiments, MIN_FIELDS_FOR_COUNT, is_long};
use crate::bugs::boundaries::Filler;
use crate::bugs::offsets::TestFile;
use crate::programs::stress::reruns::Stop;

/// The lengths that are tried differ from the failing one by one of this many parts of it.
const PARTS_OF_LEN: u64 = 32;

impl Experiments<'_, '_, '_> {
    pub(super) fn length(&mut self) -> Result<Option<Cause>, Stop> {
        if self.field_count() < MIN_FIELDS_FOR_COUNT || !is_long(&self.reruns.smallest) {
            return Ok(None);
        }
        for file in [TestFile::Input, TestFile::Answer] {
            if self.depends_on_length(file)? {
                let len = self.reruns.smallest.len(file);
                return Ok(Some(Cause::Length { file, len, round_offset: None }));
            }
        }
        Ok(None)
    }

    /// Whether other fields start to fail at about the length that `file` has now.
    pub(super) fn depends_on_length(&mut self, file: TestFile) -> Result<bool, Stop> {
        let len = self.reruns.smallest.len(file);
        Ok(self.starts_failing_near(file, len, &self.large_filler())?
            && self.starts_failing_near(file, len, &self.small_filler())?)
    }

    /// Whether an input of `filler` fails if `file` is a little longer than `len`, and passes if it
    /// is a little shorter.
    fn starts_failing_near(
        &mut self,
        file: TestFile,
        len: u64,
        filler: &Filler,
    ) -> Result<bool, Stop> {
        let margin = len / PARTS_OF_LEN;
        let longer = self.pool.padding(filler, file, len + margin, 0);
        let shorter = self.pool.padding(filler, file, len - margin, 0);
        let (Some(longer), Some(shorter)) = (longer, shorter) else { return Ok(false) };
        Ok(self.fails(&longer)? && self.passes(&shorter)?)
    }
}
