//! Which tests a dataset has, and which subtask each belongs to.

use std::collections::HashSet;

use super::DatasetBuilder;
use super::select::Selection;
use crate::bugs::designs::{self, Design};
use crate::bugs::grid::Cell;
use crate::corpus::Shape;
use crate::corpus::score::shares;
use crate::dataset::layouts::Scoring;
use crate::model::bounds::Bounds;
use crate::model::error::{Advice, Error, Setting};
use crate::model::progress::Progress;
use crate::model::text::count;
use crate::statement::problem::Problem;

/// The tests of each subtask, unless the user or the judge says otherwise.
const TESTS_IN_SUBTASK: usize = 10;

pub(super) struct PlannedTest {
    pub design: Design,
    /// The text of a test that is kept from another dataset.
    pub kept_text: Option<Vec<u8>>,
    /// From 1.
    pub subtask: Option<usize>,
    /// Its share of the subtask, on a judge that needs one.
    pub points: Option<u32>,
    pub is_sample: bool,
}

impl PlannedTest {
    pub fn new(design: Design) -> Self {
        Self { design, kept_text: None, subtask: None, points: None, is_sample: false }
    }

    pub fn bounds(&self) -> Bounds {
        let (fields, most) = (&self.design.fields, |of: fn(&_) -> usize| {
            self.design.fields.iter().map(of).max().map(|most| most as u64)
        });
        Bounds {
            rows: most(|grid| grid.rows),
            cols: most(|grid| grid.cols),
            fields: Some(fields.len() as u64),
            mines: most(|grid| grid.count(Cell::Mine)),
        }
    }
}

/// The tests of one subtask, or of a whole dataset that has none.
struct SubtaskTests {
    subtask: Option<usize>,
    shape: Shape,
    /// The judge gives each of its tests at least one of its points.
    most_tests: usize,
    kept: Vec<PlannedTest>,
    ranked: Vec<Design>,
    needed: usize,
    /// How many tests are added to those kept.
    added: usize,
}

impl DatasetBuilder {
    /// The sample first, and then each subtask's tests: those kept, and then small ones first.
    pub(super) fn plan(
        &self,
        problem: &Problem,
        kept: Vec<PlannedTest>,
    ) -> Result<Vec<PlannedTest>, Error> {
        let (judge, is_scored, is_mending) =
            (self.layout.judge(), !problem.subtasks.is_empty(), !kept.is_empty());
        let mut groups = self.groups(problem, kept)?;
        let kept_count: usize = groups.iter().map(|group| group.kept.len()).sum();

        // A sample of its own is part of no subtask. In a set without subtasks, it is the first test.
        let wants_sample = if judge.shows_sample {
            self.tests != Some(1)
        } else {
            !is_scored && !is_mending && self.tests.is_none()
        };
        let sample = designs::sample(problem.shape, self.max_bytes).filter(|_| wants_sample);
        let mut taken: HashSet<_> = sample.iter().map(|sample| sample.fields.clone()).collect();
        let cap = judge.caps.most_tests(self.time_limit, self.tests.is_some());
        let usual = if is_scored {
            TESTS_IN_SUBTASK * groups.len()
        } else {
            judge.usual_tests.unwrap_or(usize::MAX)
        };
        let set_aside = kept_count + usize::from(sample.is_some());
        let room = self
            .tests
            .unwrap_or(cap)
            .checked_sub(set_aside)
            .ok_or_else(|| too_few(set_aside, self.tests.unwrap_or(cap), self))?;
        let budget = self
            .tests
            .map_or(room.min(usual.saturating_sub(usize::from(sample.is_some()))), |_| room);

        let total = groups.len();
        for (index, group) in groups.iter_mut().enumerate() {
            self.observer.advance(Progress { done: index as u64, total: Some(total as u64) })?;
            let share = if is_mending && self.tests.is_none() {
                usize::MAX
            } else {
                (budget / total).clamp(1, group.most_tests.max(1))
            };
            let shown = sample.as_ref().filter(|_| !is_scored);
            let kept: Vec<&Design> =
                group.kept.iter().map(|test| &test.design).chain(shown).collect();
            let mut ranking =
                self.selection(group.shape, &kept, &taken, is_scored || !is_mending).rank(share)?;
            if is_mending && set_aside + ranking.needed > cap {
                ranking = self.selection(group.shape, &kept, &taken, is_scored).rank(1)?;
            }
            (group.ranked, group.needed) = (ranking.tests, ranking.needed);
            taken.extend(
                group
                    .ranked
                    .iter()
                    .take(if is_scored { share.max(group.needed) } else { 0 })
                    .map(|test| test.fields.clone()),
            );
            if group.kept.len() + group.needed > group.most_tests {
                let (number, needed) = (index + 1, count(group.kept.len() + group.needed, "test"));
                let message = format!(
                    "subtask {number} needs {needed} to catch every wrong solution, and {} gives each test at least one point",
                    judge.name
                );
                return Err(Error::bad_setting(Setting::Subtask, message));
            }
            group.added = if is_scored || is_mending { group.needed } else { 0 };
        }
        let needed: usize = groups.iter().map(|group| group.added).sum();
        if needed > room {
            return Err(too_few(needed + set_aside, room + set_aside, self));
        }
        // The remaining tests go to the subtasks that have the fewest. Random tests are added only
        // to reach a number that the user asked for.
        for _ in needed..if is_mending && self.tests.is_none() { 0 } else { budget } {
            let has_room = |group: &&mut SubtaskTests| {
                group.kept.len() + group.added < group.most_tests
                    && (self.tests.is_some() || group.added < group.ranked.len())
            };
            let rank = |group: &&mut SubtaskTests| {
                (
                    group.added >= group.ranked.len() && group.shape != problem.shape,
                    group.kept.len() + group.added,
                )
            };
            match groups.iter_mut().filter(has_room).min_by_key(rank) {
                Some(group) => group.added += 1,
                None if self.tests.is_none() => break,
                None => {
                    return Err(Error::bad_setting(
                        Setting::Tests,
                        format_args!("{} gives each test at least one point", judge.name),
                    ));
                }
            }
        }

        let mut taken: HashSet<_> = sample.iter().map(|sample| sample.fields.clone()).collect();
        let mut tests = Vec::from_iter(sample.map(|sample| PlannedTest {
            is_sample: judge.shows_sample,
            ..PlannedTest::new(sample)
        }));
        for SubtaskTests { subtask, shape, kept, mut ranked, added, .. } in groups {
            ranked.truncate(added);
            self.selection(
                shape,
                &kept.iter().map(|test| &test.design).collect::<Vec<_>>(),
                &taken,
                false,
            )
            .pad(&mut ranked, added)?;
            ranked.sort_by_cached_key(|test| test.bytes(shape));
            taken.extend(ranked.iter().filter(|_| is_scored).map(|test| test.fields.clone()));
            let points = subtask
                .filter(|_| judge.scoring != Scoring::Subtasks)
                .map(|number| problem.subtasks[number - 1].points);
            let mut shares =
                points.map(|points| shares(points, kept.len() + added)).into_iter().flatten();
            let members = kept.into_iter().chain(ranked.into_iter().map(PlannedTest::new));
            tests.extend(members.map(|test| PlannedTest {
                subtask,
                points: shares.next(),
                ..test
            }));
        }
        Ok(tests)
    }

    fn selection<'a>(
        &self,
        shape: Shape,
        kept: &'a [&'a Design],
        taken: &'a HashSet<Vec<crate::bugs::grid::Grid>>,
        must_reach_bounds: bool,
    ) -> Selection<'a> {
        Selection {
            shape,
            seed: self.seed,
            max_bytes: self.max_bytes,
            compare: self.layout.judge().compare,
            kept,
            taken,
            must_reach_bounds,
        }
    }

    /// Puts each of `kept` in its own group, or else in the first that allows it.
    fn groups(
        &self,
        problem: &Problem,
        kept: Vec<PlannedTest>,
    ) -> Result<Vec<SubtaskTests>, Error> {
        let group = |subtask, shape, most_tests| SubtaskTests {
            subtask,
            shape,
            most_tests,
            kept: Vec::new(),
            ranked: Vec::new(),
            needed: 0,
            added: 0,
        };
        let mut groups = Vec::from_iter(
            problem.subtasks.is_empty().then(|| group(None, problem.shape, usize::MAX)),
        );
        for (subtask, number) in problem.subtasks.iter().zip(1..) {
            let most_tests = if self.layout.judge().scoring == Scoring::Subtasks {
                usize::MAX
            } else {
                subtask.points as usize
            };
            groups.push(group(Some(number), subtask.shape(problem.shape)?, most_tests));
        }
        for test in kept {
            let fitting =
                groups.iter_mut().filter(|group| group.shape.bounds().contain(test.bounds()));
            let Some(group) = fitting.min_by_key(|group| group.subtask != test.subtask) else {
                let found: Vec<String> =
                    test.bounds().given().map(|(key, most)| format!("{key}={most}")).collect();
                let bounds = if problem.subtasks.is_empty() {
                    "the problem's bounds"
                } else {
                    "the bounds of every subtask"
                };
                let error = Error::usage(format_args!(
                    "it has {}, which is past {bounds}",
                    found.join(", ")
                ));
                return Err(error.in_file(&*test.design.name).with_advice(Advice::RaiseLimits));
            };
            group.kept.push(test);
        }
        Ok(groups)
    }
}

fn too_few(needed: usize, allowed: usize, builder: &DatasetBuilder) -> Error {
    let (needed, judge) = (count(needed, "test"), builder.layout.judge().name);
    match builder.tests {
        Some(_) => Error::bad_setting(
            Setting::Tests,
            format_args!("this dataset needs at least {needed}, not {allowed}"),
        ),
        None => Error::usage(format_args!(
            "this dataset needs at least {needed}, and {judge} takes {allowed} at this time limit"
        )),
    }
}
