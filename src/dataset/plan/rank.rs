//! Orders tests by how much each adds to those before it, as a greedy set cover does.
//!
//! A *goal* is a wrong solution to catch or a bound to reach. Goals are known here only by their
//! indices. Of equally good candidates the last is chosen, and a dataset's bytes depend on that.

use crate::bugs::designs::Design;
use crate::corpus::Shape;

/// The weight of a goal that no test meets yet. It is large so that dividing it loses little.
const FULL_WEIGHT: usize = 1 << 16;

/// A test that could be chosen.
pub(super) struct Candidate {
    pub design: Design,
    /// Whether it meets each goal.
    pub goals: Vec<bool>,
    /// The same input is elsewhere in the dataset.
    pub is_used: bool,
}

/// Tests, from the one that adds the most to the one that adds the least.
pub(super) struct Ranking {
    pub tests: Vec<Design>,
    /// The first `needed` tests together meet every goal that the whole list does.
    pub needed: usize,
}

impl Ranking {
    /// Puts the longest test right after the needed ones, unless it is one of them.
    pub fn prefer_longest(&mut self, shape: Shape) {
        let longest = (0..self.tests.len()).max_by_key(|&index| self.tests[index].max_bytes(shape));
        if let Some(index) = longest.filter(|&index| index > self.needed) {
            self.tests[self.needed..=index].rotate_right(1);
        }
    }
}

/// How good a candidate is as a needed test. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_unused: bool,
    new_goals: usize,
    rarity: usize,
    cells: usize,
}

/// For each goal, the number of tests that meet it so far.
struct GoalCounts(Vec<usize>);

impl GoalCounts {
    fn add(&mut self, goals: &[bool]) {
        for (count, &is_met) in self.0.iter_mut().zip(goals) {
            if is_met {
                *count += 1;
            }
        }
    }

    fn remove(&mut self, goals: &[bool]) {
        for (count, &is_met) in self.0.iter_mut().zip(goals) {
            if is_met {
                *count -= 1;
            }
        }
    }

    /// The count of each goal that `candidate` meets.
    fn of(&self, candidate: &Candidate) -> impl Iterator<Item = usize> {
        let goals = self.0.iter().zip(&candidate.goals);
        goals.filter(|&(_, &is_met)| is_met).map(|(&count, _)| count)
    }

    /// How many goals `candidate` would be the first to meet.
    fn new_goals(&self, candidate: &Candidate) -> usize {
        self.of(candidate).filter(|&count| count == 0).count()
    }

    /// The total weight of the goals that `candidate` meets. The more tests meet a goal, the less
    /// it weighs.
    fn rarity(&self, candidate: &Candidate) -> usize {
        self.of(candidate).map(|count| FULL_WEIGHT / (count + 1)).sum()
    }

    /// Whether a candidate that has been counted is the only test that meets some goal.
    fn depends_on(&self, chosen: &Candidate) -> bool {
        self.of(chosen).any(|count| count == 1)
    }
}

/// Moves candidates from `remaining` to `chosen`, the most useful first.
pub(super) struct Ranker {
    remaining: Vec<Candidate>,
    chosen: Vec<Candidate>,
    counts: GoalCounts,
}

impl Ranker {
    pub fn new(candidates: Vec<Candidate>) -> Self {
        let goal_count = candidates.first().map_or(0, |candidate| candidate.goals.len());
        Self { remaining: candidates, chosen: Vec::new(), counts: GoalCounts(vec![0; goal_count]) }
    }

    /// Counts the goals that are met by a test that the group has already.
    pub fn count_present_test(&mut self, goals: &[bool]) {
        self.counts.add(goals);
    }

    /// Ranks the candidates. The `preferred` ones come right after those that are needed. One that
    /// is not needed is left out if it is used elsewhere, or if it does not meet `required_goal`.
    pub fn rank(mut self, preferred: Vec<Candidate>, required_goal: Option<usize>) -> Ranking {
        while let Some(index) = self.best_needed() {
            self.choose(index);
        }
        self.drop_redundant();
        let needed = self.chosen.len();

        let may_be_spare = |candidate: &Candidate| {
            !candidate.is_used && required_goal.is_none_or(|goal| candidate.goals[goal])
        };
        for candidate in preferred.into_iter().filter(may_be_spare) {
            self.counts.add(&candidate.goals);
            self.chosen.push(candidate);
        }
        self.remaining.retain(may_be_spare);
        while let Some(index) = self.best_spare() {
            self.choose(index);
        }

        let tests = self.chosen.into_iter().map(|candidate| candidate.design).collect();
        Ranking { tests, needed }
    }

    fn choose(&mut self, index: usize) {
        let candidate = self.remaining.remove(index);
        self.counts.add(&candidate.goals);
        self.chosen.push(candidate);
    }

    /// The index of the best of the remaining candidates that meet a new goal.
    fn best_needed(&self) -> Option<usize> {
        let indices = 0..self.remaining.len();
        let useful = indices.filter(|&index| self.counts.new_goals(&self.remaining[index]) > 0);
        useful.max_by_key(|&index| self.merit(&self.remaining[index]))
    }

    fn merit(&self, candidate: &Candidate) -> Merit {
        Merit {
            is_unused: !candidate.is_used,
            new_goals: self.counts.new_goals(candidate),
            rarity: self.counts.rarity(candidate),
            cells: candidate.design.cells(),
        }
    }

    /// Puts back each chosen test whose goals are all met by other tests too.
    fn drop_redundant(&mut self) {
        for index in (0..self.chosen.len()).rev() {
            if !self.counts.depends_on(&self.chosen[index]) {
                let candidate = self.chosen.remove(index);
                self.counts.remove(&candidate.goals);
                self.remaining.push(candidate);
            }
        }
    }

    /// The index of the remaining candidate that meets the rarest goals, and is the largest of
    /// those. Favouring what few tests catch keeps the score of every wrong solution low.
    fn best_spare(&self) -> Option<usize> {
        (0..self.remaining.len()).max_by_key(|&index| {
            let candidate = &self.remaining[index];
            (self.counts.rarity(candidate), candidate.design.cells())
        })
    }
}
