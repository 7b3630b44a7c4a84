//! How the search of `stress` ended: with a failure, or with all that the program passed.

use bytesize::ByteSize;

use super::counterexample::size_of;
use crate::cli::console::{BAD, GOOD, WARNING, wrap};
use crate::model::text::count;
use crate::programs::stress::boundary_search::Reach;
use crate::programs::stress::failure::{FirstFailure, Origin};
use crate::programs::stress::subject::BuildKind;
use crate::programs::stress::{Acceptance, SanitizedResult, Stress};

/// What is printed as soon as a failure is found.
pub(in crate::cli) fn first_failure(stress: &Stress, first: &FirstFailure) -> String {
    let FirstFailure { name, attempt, .. } = first;
    let seed = stress.seed;
    let size = size_of(&first.fields);
    let opening = match first.origin {
        Origin::Given => format!("It fails on {name} ({size})."),
        Origin::Run(number) => format!("Run {number} failed (seed {seed}, test {name}, {size})."),
        Origin::BoundaryTest => format!("The boundary test {name} failed (seed {seed}, {size})."),
    };

    let details = attempt.outcome.to_string();
    let summary = details.lines().next().unwrap_or_default();
    let mut lines = vec![opening, format!("{BAD}{}:{BAD:#} {summary}", attempt.outcome.verdict())];
    if first.build == BuildKind::Sanitized {
        lines.push("That is the build with -O0 and the sanitizers.".to_owned());
    }
    let wrapped: Vec<String> = lines.iter().map(|line| wrap(line, 0)).collect();
    wrapped.join("\n") + "\n"
}

/// The report on a program that did not fail.
pub(in crate::cli) fn acceptance(stress: &Stress, acceptance: &Acceptance) -> String {
    let tried = match &stress.given {
        Some(input) => input.name.clone(),
        None => format!("all {} (seed {})", count(stress.runs, "run"), stress.seed),
    };
    let mut sentences = vec![format!("{GOOD}accepted{GOOD:#} on {tried}")];

    if let Some(reach) = acceptance.reach {
        sentences.extend(describe_reach(stress, reach));
    }
    match &acceptance.sanitized {
        SanitizedResult::NotBuilt => {}
        SanitizedResult::Passed(reach) => sentences.push(describe_sanitized_reach(*reach)),
        SanitizedResult::GivenUp(failure) => sentences.push(format!(
            "{WARNING}The sanitizers were given up{WARNING:#} at the test {}, where {}. \
             They reported no fault.",
            failure.name, failure.attempt.outcome
        )),
    }

    let wrapped: Vec<String> = sentences.iter().map(|sentence| wrap(sentence, 0)).collect();
    wrapped.join("\n")
}

fn describe_sanitized_reach(reach: Reach) -> String {
    let mut sentences = "It also passed with -O0 and the sanitizers.".to_owned();
    if reach.passed_tests > 0 {
        sentences += &format!(" That build got {}.", count(reach.passed_tests, "boundary test"));
    }
    if reach.is_out_of_time {
        sentences += " Its time ended before its tests did. To give it more, raise --budget.";
    }
    sentences
}

fn describe_reach(stress: &Stress, reach: Reach) -> Vec<String> {
    let mut sentences = Vec::new();
    if reach.passed_tests > 0 {
        let tests = count(reach.passed_tests, "boundary test");
        sentences.push(format!("It passed {tests}, of up to {}.", ByteSize(reach.longest_input)));
    } else if !reach.is_out_of_time && stress.max_bytes > 0 {
        sentences.push("No boundary test fits the limits.".to_owned());
    }

    if reach.skipped_variants > 0 {
        let variants = count(reach.skipped_variants, "large variant");
        sentences
            .push(format!("A faster program gets {variants} too. To try them, raise --budget."));
    }
    if reach.oversized_tests > 0 {
        sentences.push(format!(
            "{WARNING}It needs more than its memory limit{WARNING:#} for {}. \
             To go further, raise --memory.",
            count(reach.oversized_tests, "large test")
        ));
    }
    if reach.is_out_of_time {
        sentences.push(format!(
            "{WARNING}The budget of {} s ended{WARNING:#} before the boundary tests did. \
             To go on to {}, raise --budget.",
            stress.budget.as_secs_f64(),
            ByteSize(stress.max_bytes)
        ));
    }
    sentences
}
