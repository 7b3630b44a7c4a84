//! Taking a range of a text that is kept in several parts, without joining them.

use std::ops::Range;

use bytes::Bytes;

/// The range `bytes` of the text that `parts` would make if joined, as slices of those parts. None
/// of the slices is empty.
pub(crate) fn stretches<'a>(
    parts: impl IntoIterator<Item = &'a [u8]>,
    bytes: Range<usize>,
) -> impl Iterator<Item = &'a [u8]> {
    overlaps(parts, bytes).map(|(part, overlap)| &part[overlap])
}

/// As [`stretches`], but the slices own a share of the parts' memory.
pub(crate) fn shared_stretches(parts: &[Bytes], bytes: Range<usize>) -> Vec<Bytes> {
    overlaps(parts, bytes).map(|(part, overlap)| part.slice(overlap)).collect()
}

/// Each part that overlaps `bytes`, with the overlap as a range within that part.
fn overlaps<Part: AsRef<[u8]>>(
    parts: impl IntoIterator<Item = Part>,
    bytes: Range<usize>,
) -> impl Iterator<Item = (Part, Range<usize>)> {
    // Both offsets count from the start of the next part.
    let Range { mut start, mut end } = bytes;
    let overlaps = parts.into_iter().map_while(move |part| {
        if end == 0 {
            return None;
        }
        let len = part.as_ref().len();
        let overlap = start.min(len)..end.min(len);
        start = start.saturating_sub(len);
        end = end.saturating_sub(len);
        Some((part, overlap))
    });
    overlaps.filter(|(_, overlap)| !overlap.is_empty())
}
