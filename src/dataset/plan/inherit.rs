//! Takes over the problem of another dataset, as far as the user's settings leave it open, and
//! names what cannot be taken over.

use std::collections::HashSet;

use super::own_tests::MAX_SAMPLE_BYTES;
use super::planned::{GivenInput, joining_options};
use super::settings::{DatasetBuilder, SampleSetting, StorySetting};
use super::source::Source;
use crate::corpus::manifest::{PresentationRecord, StoryRecord};
use crate::corpus::score::{Rule, ScoredSubtask};
use crate::corpus::{Entry, ScoredSet};
use crate::model::bounds::Subtask;
use crate::model::error::Error;
use crate::model::text::{escape, first_few};
use crate::statement::Story;

/// Fills in `settings` from `source`. Returns a sentence for each thing that is not kept.
pub(super) fn inherit(
    settings: &mut DatasetBuilder,
    source: &Source,
) -> Result<Vec<String>, Error> {
    let scored = &source.scored;
    let mut not_kept = Vec::new();

    inherit_limits(settings, source, &mut not_kept);
    if settings.subtasks.is_empty() && source.has_subtasks() {
        settings.subtasks = subtasks_of(scored, &mut not_kept);
    }
    if settings.samples.is_empty() {
        settings.samples = samples_of(source)?;
    }

    match scored.set.problem().and_then(|problem| problem.presentation.as_ref()) {
        Some(record) => {
            inherit_presentation(settings, record)?;
            not_kept.extend(note_on_solutions(settings, record));
        }
        None => {
            if settings.name.is_none() {
                settings.name = scored.set.stated_title();
            }
            not_kept.extend(note_on_package_files(scored));
        }
    }
    Ok(not_kept.into_iter().map(|what| format!("not kept: {what}")).collect())
}

fn inherit_limits(settings: &mut DatasetBuilder, source: &Source, not_kept: &mut Vec<String>) {
    let scored = &source.scored;
    let times: HashSet<_> = scored.rules.iter().map(|rules| rules.time_limit).collect();
    if settings.time_limit.is_none() && times.len() > 1 {
        not_kept.push("each test's own time limit, so all have the greatest".to_owned());
    }
    let memories: HashSet<_> = scored.rules.iter().map(|rules| rules.memory_limit).collect();
    if settings.memory_limit.is_none() && memories.len() > 1 {
        not_kept.push("each test's own memory limit, so all have the greatest".to_owned());
    }

    settings.time_limit = settings.time_limit.or(scored.overall.time_limit);
    settings.memory_limit = settings.memory_limit.or(scored.overall.memory_limit);
    settings.files = settings.files.take().or_else(|| scored.files.clone());
    // The same fields take other numbers of bytes in another format.
    if !source.is_converted() {
        let of_source = scored.set.problem().and_then(|problem| problem.max_bytes);
        settings.max_bytes = settings.max_bytes.or(of_source);
    }
}

fn subtasks_of(scored: &ScoredSet, not_kept: &mut Vec<String>) -> Vec<Subtask> {
    // A manifest also has the dependencies that its own judge ignores.
    if let Some(problem) = scored.set.problem()
        && problem.subtasks.len() == scored.scheme.subtasks.len()
    {
        return problem.subtasks.clone();
    }
    let numbered = scored.scheme.subtasks.iter().zip(1..);
    numbered.map(|(subtask, number)| stated_subtask(subtask, number, not_kept)).collect()
}

/// Converts the subtask of a judge's config that has this `number`.
fn stated_subtask(scored: &ScoredSubtask, number: usize, not_kept: &mut Vec<String>) -> Subtask {
    let mut subtask = scored.stated();
    if scored.rule != Rule::Min && scored.cases.len() > 1 {
        not_kept.push(format!("the points that each test of subtask {number} earns by itself"));
    }
    if scored.points != f64::from(subtask.points) {
        not_kept.push(format!("the fraction of the {} points of subtask {number}", scored.points));
    }
    for &needed in &scored.requires {
        if needed >= number || subtask.needs.insert(needed).is_err() {
            not_kept.push(format!("that subtask {number} needs subtask {needed}"));
        }
    }
    subtask
}

/// The setter's own samples in the manifest of `source`, or else those of a Kattis package.
fn samples_of(source: &Source) -> Result<Vec<SampleSetting>, Error> {
    let set = &source.scored.set;
    let mut entries = Vec::new();
    if let Some(record) = set.problem().and_then(|problem| problem.presentation.as_ref()) {
        entries.extend(record.samples.iter().map(|text| Entry::in_memory("sample", text.clone())));
    } else if !set.has_manifest() {
        let samples = set.tests.iter().filter(|test| test.is_kattis_sample());
        entries.extend(samples.map(|test| test.input.clone()));
    }

    let options = joining_options(source.scored.overall.shape.format);
    let mut samples = Vec::new();
    for entry in entries {
        let input = GivenInput::read(&entry, entry.name(), &options, source.shape.format)?;
        // A longer one stays an ordinary test.
        if input.text.len() <= MAX_SAMPLE_BYTES {
            samples.push(SampleSetting::Text(input.text));
        }
    }
    Ok(samples)
}

fn inherit_presentation(
    settings: &mut DatasetBuilder,
    record: &PresentationRecord,
) -> Result<(), Error> {
    // The setter's PDF tells the old story, and would hide a new one.
    if settings.story.is_none() {
        settings.story = record.story.as_ref().map(story_of).transpose()?;
        settings.pdf = settings.pdf.take().or_else(|| record.pdf.clone().map(|pdf| pdf.0));
    }
    if settings.lang.is_none() {
        settings.lang = Some(record.lang.parse()?);
    }
    if settings.words.is_empty() {
        settings.words = record.words.clone();
    }
    settings.name = settings.name.take().or_else(|| record.name.clone());
    settings.author = settings.author.take().or_else(|| record.author.clone());
    settings.license = settings.license.take().or_else(|| record.license.clone());
    Ok(())
}

fn story_of(record: &StoryRecord) -> Result<StorySetting, Error> {
    let story = Story::new("the manifest's story", &record.markdown, |link| {
        let picture = record.pictures.get(link);
        picture.map(|bytes| bytes.0.clone()).ok_or_else(|| Error::usage("the manifest lacks it"))
    })?;
    Ok(StorySetting::Checked(story))
}

/// A manifest may be handed to contestants, so it has only the names of the setter's solutions.
fn note_on_solutions(settings: &DatasetBuilder, record: &PresentationRecord) -> Option<String> {
    if record.solutions.is_empty() || !settings.solutions.is_empty() {
        return None;
    }
    let names: Vec<String> = record.solutions.iter().map(|name| escape(name.as_bytes())).collect();
    Some(format!("the solutions {}, which only the problem file has", first_few(&names)))
}

fn note_on_package_files(scored: &ScoredSet) -> Option<String> {
    let names = scored.set.statement_files();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "the statement in {}; a new one is made, with any story that you give",
        first_few(&names)
    ))
}
