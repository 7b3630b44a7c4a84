//! Looking up what depends only on the size of a field. For a tiny field, working that out again
//! takes longer than writing its cells.

use crate::model::field::Size;

/// The table holds the sizes whose sides are both less than this.
const SIDES: usize = 16;

/// A value for each small size.
pub(super) struct SizeTable<T>(Box<[[T; SIDES]; SIDES]>);

impl<T> SizeTable<T> {
    /// `value_of` is also called with sides of 0.
    pub fn new(value_of: impl Fn(Size) -> T) -> Self {
        let values_with = |rows| std::array::from_fn(|cols| value_of(Size::new(rows as u64, cols)));
        Self(Box::new(std::array::from_fn(values_with)))
    }

    /// Returns `None` if `size` is too large for the table.
    #[inline(always)]
    pub fn get(&self, size: Size) -> Option<&T> {
        self.0.get(usize::try_from(size.rows).ok()?)?.get(size.cols)
    }
}
