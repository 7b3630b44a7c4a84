//! The manual is true: its transcripts run as shown, its links work, and it has every flag.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, project, tree};

/// The README, the changelog and the pages under `docs`.
fn pages() -> Vec<PathBuf> {
    let mut pages = vec![project("README.md"), project("CHANGELOG.md")];
    for name in tree(&project("docs")).into_keys() {
        if name.ends_with(".md") {
            pages.push(project("docs").join(name));
        }
    }
    pages
}

/// A `$` line of a transcript, and the text that follows it.
struct Step<'a> {
    command: &'a str,
    /// `[..]` matches within a line, and `...` matches whole lines. An exit code other than 0 is
    /// shown as a last line such as `[exit 1]`.
    expected: String,
}

/// The steps of all the `console` blocks on a page, in order.
fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    for rest in page.split("```console\n").skip(1) {
        let (block, _) = rest.split_once("```\n").unwrap();
        for line in block.lines() {
            if let Some(command) = line.strip_prefix("$ ") {
                steps.push(Step { command, expected: String::new() });
            } else {
                steps.last_mut().unwrap().expected += &format!("{line}\n");
            }
        }
    }
    steps
}

fn check_step(folder: &Folder, step: Step) {
    let ran = folder.shell(&format!("exec 2>&1; {}", step.command));
    let code = ran.code.unwrap();
    // A `...` at the end would hide a failure, so the exit code is checked by itself.
    let is_meant_to_fail = step.expected.contains("[exit ");
    assert_eq!(code != 0, is_meant_to_fail, "{}: {}", step.command, ran.out);

    let mut actual = ran.out;
    if code != 0 {
        actual += &format!("[exit {code}]\n");
    }
    snapbox::Assert::new().normalize_paths(false).eq(actual, step.expected);
}

/// The steps of one page share a folder, which starts with a copy of `data`.
#[test]
#[ignore = "slow"]
fn every_transcript_is_true() {
    let mut steps_checked = 0;
    for path in pages() {
        let folder = Folder::new();
        folder.copy_from_project("data", "data");
        for step in steps(&fs::read_to_string(path).unwrap()) {
            check_step(&folder, step);
            steps_checked += 1;
        }
    }
    assert!(steps_checked > 50, "only {steps_checked} steps were found");
}

/// The anchor that a Markdown viewer gives each heading of the page at `path`.
fn anchors(path: &Path) -> Vec<String> {
    let page = fs::read_to_string(path).unwrap();
    let mut anchors = Vec::new();
    for heading in page.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || letter == '-');
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut links_checked = 0;
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for rest in page.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?} links to {link}");
            if !anchor.is_empty() {
                assert!(anchors(&target).contains(&anchor.to_owned()), "{path:?} links to {link}");
            }
            links_checked += 1;
        }
    }
    assert!(links_checked > 50, "only {links_checked} links were found");
}

/// The names of the commands that `fieldsweep --help` lists.
fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").ok().out;
    let (_, after_usage) = help.split_once("Usage:").unwrap();
    let (listing, _) = after_usage.split_once("Options:").unwrap();
    let mut names = Vec::new();
    for line in listing.lines() {
        // A line with more indentation continues the description above it.
        if line.starts_with("  ") && !line.starts_with("   ") {
            names.push(line.split_whitespace().next().unwrap().to_owned());
        }
    }
    assert_eq!(names.len(), 16);
    names
}

/// Every whole word of `text` that is a long flag, so that `--sizes` does not count as `--size`.
fn flags_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.filter(|word| word.starts_with("--") && !word.ends_with('-')).collect()
}

#[test]
fn every_command_has_completions_and_examples_that_fit_a_terminal() {
    let folder = Folder::new();
    let completions = folder.run("completions bash").ok().out;
    for command in commands(&folder) {
        assert!(completions.contains(&format!("fieldsweep,{command})")), "{command}");

        let help = folder.run(&format!("{command} --help")).ok().out;
        let (_, examples) = help.split_once("Examples:").unwrap();
        assert!(examples.contains(&format!("fieldsweep {command}")), "{help}");
        for line in help.lines().filter(|line| line.starts_with("  fieldsweep")) {
            assert!(line.len() <= 80, "{line}");
        }
    }
}

/// The text of `page` from the heading that has the word `word` to the next heading of that level.
fn section_about<'a>(page: &'a str, word: &str) -> &'a str {
    let is_about_it = |section: &&str| {
        let heading = section.lines().next().unwrap();
        heading.split([' ', ',']).any(|each| each == word)
    };
    let section = page.split("\n## ").skip(1).find(is_about_it);
    section.unwrap_or_else(|| panic!("no heading has the word {word}"))
}

#[test]
fn every_flag_is_in_the_manuals_section_on_its_command() {
    let folder = Folder::new();
    let manual = fs::read_to_string(project("docs/commands.md")).unwrap();
    let shared_flags = flags_in(section_about(&manual, "every"));
    for command in commands(&folder) {
        let own_flags = flags_in(section_about(&manual, &command));
        let help = folder.run(&format!("{command} --help")).ok().out;
        let (options, _) = help.split_once("Examples:").unwrap();
        for flag in flags_in(options) {
            let is_documented = own_flags.contains(flag) || shared_flags.contains(flag);
            assert!(is_documented, "docs/commands.md lacks {command} {flag}");
        }
    }
}
