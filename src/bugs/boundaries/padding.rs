//! Puts a byte at an offset, by choosing the fields that come before it.
//!
//! The gap before the offset is filled with any fields until a few hundred bytes are left. A search
//! then finds small fields whose lengths add up to exactly the rest.

use std::collections::HashSet;
use std::sync::Arc;

use super::aim::{AnswerAim, InputAim};
use super::pool::FieldPool;
use crate::bugs::offsets::{Cursor, TestFile};
use crate::bugs::sequence::{FieldSequence, SharedField};
use crate::jobs::generate::Random;

/// The bytes of a gap that are left for the search. Small fields can fill nearly any gap this long.
const EXACT_LEN: u64 = 256;
/// The search is not tried on a longer gap. One is left only where the format has no small field.
const MAX_EXACT_LEN: u64 = 4 * EXACT_LEN;
/// One in this many mixed fields is large, so that large and small ones take about as many bytes.
const FIELDS_PER_LARGE_FIELD: usize = 32;
/// A plain solution spends its time on cells. So past this offset, this share of the mixed fields
/// are narrow ones.
const MIN_NARROW_OFFSET: u64 = 256 << 10;
const NARROW_PERCENT: usize = 80;
/// In an input of several times this length, each mixed field is repeated that many times. This
/// keeps the list of fields short.
const LEN_PER_REPEAT: u64 = 4 << 20;

/// The fields that fill most of a gap.
#[derive(Clone, Debug)]
pub(crate) enum Filler {
    /// Random fields of all sizes.
    Mixed,
    Only(Arc<SharedField>),
}

impl FieldPool {
    /// The fields after which the next one starts at `offset` in `file`, in an input that has
    /// `later_fields` more. It is `None` if the format cannot reach that offset.
    pub fn padding(
        &self,
        filler: &Filler,
        file: TestFile,
        offset: u64,
        later_fields: u64,
    ) -> Option<FieldSequence> {
        let pad = |padder: &mut Padder| padder.pad_to(file, offset);
        Arrangement { pool: self, filler, seed: self.seed, len: offset, later_fields }.build(pad)
    }
}

/// How the fields of one input are to be chosen.
pub(super) struct Arrangement<'a> {
    pub pool: &'a FieldPool,
    pub filler: &'a Filler,
    pub seed: u64,
    /// About how many bytes the input will have.
    pub len: u64,
    /// The number of fields that the caller will add at the end.
    pub later_fields: u64,
}

impl Arrangement<'_> {
    /// The fields that `steps` place. It is `None` if `steps` return false.
    ///
    /// An input may open with its number of fields, whose digits move every offset. So the steps
    /// are taken again until that number has as many digits as was assumed.
    pub fn build(&self, steps: impl Fn(&mut Padder) -> bool) -> Option<FieldSequence> {
        const MAX_TRIES: u64 = 8;
        let format = self.pool.shape.description();

        let mut assumed_count = 1;
        for attempt in 0..MAX_TRIES {
            let mut padder = Padder {
                arrangement: self,
                random: Random::new(self.seed.wrapping_add(attempt)),
                fields: FieldSequence::new(self.pool.shape),
                cursor: Cursor::at_start(format, assumed_count),
                answer_aims: Vec::new(),
            };
            let has_succeeded = steps(&mut padder);
            let count = padder.cursor.fields + self.later_fields;
            if format.opening(count).len() == format.opening(assumed_count).len() {
                return if has_succeeded { Some(padder.fields) } else { None };
            }
            assumed_count = count;
        }
        None
    }
}

/// An input whose fields are being chosen, from the first to the last.
pub(super) struct Padder<'a> {
    arrangement: &'a Arrangement<'a>,
    random: Random,
    fields: FieldSequence,
    cursor: Cursor,
    /// The aims in the answer that are still ahead. The nearest is the last.
    answer_aims: Vec<AnswerAim>,
}

/// A place in one of the two files.
#[derive(Clone, Copy)]
struct Goal {
    file: TestFile,
    offset: u64,
}

impl Padder<'_> {
    /// Sets the aims in the answer, which are met on the way to each later goal where they can be.
    pub fn aim_in_answer(&mut self, aims: &[AnswerAim]) {
        self.answer_aims = aims.to_vec();
        self.answer_aims.sort_by_key(|aim| std::cmp::Reverse(aim.offset));
    }

    /// Meets each of `aims`, unless an earlier field is in its way or the format cannot reach it.
    pub fn aim_in_input(&mut self, aims: &[InputAim]) {
        let mut aims = aims.to_vec();
        aims.sort_by_key(|aim| aim.offset);
        for InputAim { offset, byte } in aims {
            let Some(start) = offset.checked_sub(byte.index) else { continue };
            let ends_in_time = start + byte.field.lengths.input < self.arrangement.len;
            if ends_in_time && self.pad_to(TestFile::Input, start) {
                self.push(&byte.field, 1);
            }
        }
    }

    /// Adds fields so that the next one starts at `offset`. If that cannot be done exactly, it
    /// stops short and returns false.
    pub fn pad_to(&mut self, file: TestFile, offset: u64) -> bool {
        let goal = Goal { file, offset };
        while let Some(&aim) = self.answer_aims.last() {
            self.fill_towards(&[goal, self.goal_of(aim)]);
            let is_goal_nearer = self.gap_to(goal) < self.gap_to(self.goal_of(aim));
            if is_goal_nearer && self.gap_to(goal) <= MAX_EXACT_LEN {
                break;
            }
            self.answer_aims.pop();
            self.meet_unless_in_the_way(aim, goal);
        }

        self.fill_towards(&[goal]);
        let Some(fields) = self.exact_fields(goal) else { return false };
        self.push_each(&fields);
        true
    }

    fn push(&mut self, field: &Arc<SharedField>, count: u64) {
        self.fields.push(field, count);
        self.cursor = self.cursor.after(field.lengths, count);
    }

    fn push_each(&mut self, fields: &[Arc<SharedField>]) {
        for field in fields {
            self.push(field, 1);
        }
    }

    fn gap_to(&self, goal: Goal) -> u64 {
        goal.offset.saturating_sub(self.cursor.offset(goal.file))
    }

    /// Where a field's answer must start to meet `aim`.
    fn goal_of(&self, aim: AnswerAim) -> Goal {
        let answer = &self.fields.shape.description().answer;
        let heading_len = answer.heading_len(self.cursor.fields + 2) as u64;
        Goal { file: TestFile::Answer, offset: aim.byte.start_for(aim.offset, heading_len) }
    }

    /// Meets `aim`, unless that would leave too little room to reach `goal` exactly.
    fn meet_unless_in_the_way(&mut self, aim: AnswerAim, goal: Goal) {
        let Some(fields) = self.exact_fields(self.goal_of(aim)) else { return };
        let mut end = self.cursor;
        for field in &fields {
            end = end.after(field.lengths, 1);
        }
        if end.offset(goal.file) + EXACT_LEN / 2 <= goal.offset {
            self.push_each(&fields);
        }
    }

    /// Adds fields for as long as one fits, with [`EXACT_LEN`] to spare before each of `goals`.
    fn fill_towards(&mut self, goals: &[Goal]) {
        let pool = self.arrangement.pool;
        loop {
            let (mut field, wanted) = self.draw_filler();
            let mut count = self.fitting_count(&field, wanted, goals);
            if count == 0 {
                let fits = |field: &&Arc<SharedField>| self.fitting_count(field, 1, goals) == 1;
                let fitting = pool.all().filter(fits);
                let Some(longest) = fitting.max_by_key(|field| field.lengths.input) else { return };
                field = Arc::clone(longest);
                count = 1;
            }
            self.push(&field, count);
        }
    }

    /// The next field of the filler, and how many times it may be repeated.
    fn draw_filler(&mut self) -> (Arc<SharedField>, u64) {
        let Arrangement { pool, filler, len, .. } = *self.arrangement;
        if let Filler::Only(field) = filler {
            return (Arc::clone(field), len.max(1));
        }

        let is_far = self.cursor.offset(TestFile::Input) > MIN_NARROW_OFFSET;
        let mut choices = if is_far && self.random.between(1, 100) <= NARROW_PERCENT {
            &pool.narrow[..]
        } else if self.random.between(1, FIELDS_PER_LARGE_FIELD) == 1 {
            &pool.large[..]
        } else {
            &pool.small[..]
        };
        if let Some(min_len) = self.min_filler_len()
            && choices[choices.len() - 1].lengths.input < min_len
        {
            let long_enough = pool.large.partition_point(|field| field.lengths.input >= min_len);
            if long_enough == 0 {
                return (Arc::clone(&pool.largest), 1);
            }
            choices = &pool.large[..long_enough];
        }
        let field = &choices[self.random.between(0, choices.len() - 1)];
        (Arc::clone(field), (len / LEN_PER_REPEAT).max(1))
    }

    /// Under a bound on the fields, the length that a filler field needs. Half of the fields that
    /// are left are kept for the exact searches.
    fn min_filler_len(&self) -> Option<u64> {
        let fields_left = self.fields.shape.max_fields?.saturating_sub(self.cursor.fields);
        let bytes_left = self.arrangement.len.saturating_sub(self.cursor.offset(TestFile::Input));
        Some(2 * bytes_left / fields_left.max(1))
    }

    /// How many of `field` to add: `wanted`, halved until they fit before each of `goals`.
    fn fitting_count(&self, field: &SharedField, wanted: u64, goals: &[Goal]) -> u64 {
        let mut count = wanted;
        while count > 0 {
            let end = self.cursor.after(field.lengths, count);
            if goals.iter().all(|goal| end.offset(goal.file) + EXACT_LEN <= goal.offset) {
                break;
            }
            count /= 2;
        }
        count
    }

    /// Small fields that fill the gap before `goal` exactly, if there are any.
    fn exact_fields(&self, goal: Goal) -> Option<Vec<Arc<SharedField>>> {
        if self.gap_to(goal) > MAX_EXACT_LEN {
            return None;
        }
        let choices = &self.arrangement.pool.small;
        let mut search = ExactSearch { choices, goal, dead_ends: HashSet::new() };
        let mut fields = search.from(self.cursor)?;
        fields.reverse();
        Some(fields)
    }
}

/// A depth-first search for fields that end exactly at a goal. It tries long fields first, and so
/// needs few.
struct ExactSearch<'a> {
    choices: &'a [Arc<SharedField>],
    goal: Goal,
    /// The offsets that have been tried already.
    dead_ends: HashSet<u64>,
}

impl ExactSearch<'_> {
    /// The fields that lead from `cursor` to the goal, with the last one first.
    fn from(&mut self, cursor: Cursor) -> Option<Vec<Arc<SharedField>>> {
        let offset = cursor.offset(self.goal.file);
        if offset == self.goal.offset {
            return Some(Vec::new());
        }
        if offset > self.goal.offset || !self.dead_ends.insert(offset) {
            return None;
        }
        for field in self.choices {
            if let Some(mut later) = self.from(cursor.after(field.lengths, 1)) {
                later.push(Arc::clone(field));
                return Some(later);
            }
        }
        None
    }
}
