//! Takes over the problem of another dataset, as far as the user's settings leave it open, and
//! names what cannot be taken over.

use std::collections::HashSet;

use super::own_tests::MAX_SAMPLE_BYTES;
use super::planned::{GivenInput, joining_options};
use super::settings::{DatasetBuilder, SampleSetting, StorySetting};
use super::source::Source;
use crate::corpus::manifest::{PresentationRecord, StoryRecord};
use crate::corpus::score::{Rule, ScoredSubtask};
use crate::corpus::{Entry, ScoredSet, TestSet};
use crate::model::bounds::Subtask;
use crate::model::error::Error;
use crate::model::text::{escape, first_few};
use crate::statement::Story;

/// Fills in `settings` from `source`. Returns a sentence for each thing that is not kept.
pub(super) fn inherit(
    settings: &mut DatasetBuilder,
    source: &Source,
) -> Result<Vec<String>, Error> {
    let not_kept = fill_in(settings, source)?;
    let mut notes: Vec<String> = not_kept.iter().map(|what| format!("not kept: {what}")).collect();

    if let Some(pdf) = presentation_of(source).and_then(|record| record.pdf.as_ref()) {
        let mut original = DatasetBuilder { pdf: Some(pdf.0.clone()), ..DatasetBuilder::new() };
        fill_in(&mut original, source)?;
        notes.extend(settings.take_pdf_from(&original));
    }
    Ok(notes)
}

fn presentation_of(source: &Source) -> Option<&PresentationRecord> {
    source.scored.set.problem()?.presentation.as_ref()
}

/// Fills in all but the PDF, and returns the things that are not kept.
fn fill_in(settings: &mut DatasetBuilder, source: &Source) -> Result<Vec<String>, Error> {
    let scored = &source.scored;
    let mut not_kept = Vec::new();

    inherit_limits(settings, source, &mut not_kept);
    if settings.subtasks.is_empty() && source.has_subtasks() {
        settings.subtasks = subtasks_of(scored, &mut not_kept);
    }
    if settings.samples.is_empty() {
        settings.samples = samples_of(source)?;
    }

    match presentation_of(source) {
        Some(record) => inherit_presentation(settings, record, &mut not_kept)?,
        None => inherit_metadata(settings, &scored.set, &mut not_kept)?,
    }
    Ok(not_kept)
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
    fill(&mut settings.named_files, &scored.files);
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
    if let Some(record) = presentation_of(source) {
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

/// Gives `setting` the source's value, unless the user has given it one.
fn fill<T: Clone>(setting: &mut Option<T>, of_source: &Option<T>) {
    if setting.is_none() {
        setting.clone_from(of_source);
    }
}

/// Takes what a manifest says of the statement.
fn inherit_presentation(
    settings: &mut DatasetBuilder,
    record: &PresentationRecord,
    not_kept: &mut Vec<String>,
) -> Result<(), Error> {
    fill(&mut settings.name, &record.name);
    fill(&mut settings.author, &record.author);
    fill(&mut settings.license, &record.license);
    if settings.story.is_none() {
        settings.story = record.story.as_ref().map(story_of).transpose()?;
    }

    let lang = Some(record.lang.parse()?);
    fill(&mut settings.lang, &lang);
    if settings.words.is_empty() && !record.words.is_empty() {
        if settings.lang == lang {
            settings.words = record.words.clone();
        } else {
            not_kept.push("the statement's nouns, which are in another language".to_owned());
        }
    }

    // A manifest may be handed to contestants, so it has only the names of the solutions.
    if settings.solutions.is_empty() && !record.solutions.is_empty() {
        let names = escape(first_few(&record.solutions).as_bytes());
        not_kept.push(format!("the solutions {names}, which only the problem file has"));
    }
    Ok(())
}

/// Takes what a judge's own files say of the problem.
fn inherit_metadata(
    settings: &mut DatasetBuilder,
    set: &TestSet,
    not_kept: &mut Vec<String>,
) -> Result<(), Error> {
    let metadata = set.metadata()?;
    fill(&mut settings.name, &metadata.title);
    fill(&mut settings.author, &metadata.author);
    fill(&mut settings.license, &metadata.license);
    fill(&mut settings.named_files, &metadata.files);

    let names = set.other_package_files();
    if !names.is_empty() {
        not_kept.push(format!(
            "whatever else these files hold, such as a statement, samples, limits or solutions: {}",
            first_few(&names)
        ));
    }
    Ok(())
}

fn story_of(record: &StoryRecord) -> Result<StorySetting, Error> {
    let story = Story::new("the manifest's story", &record.markdown, |link| {
        let picture = record.pictures.get(link);
        picture.map(|bytes| bytes.0.clone()).ok_or_else(|| Error::usage("the manifest lacks it"))
    })?;
    Ok(StorySetting::Checked(story))
}
