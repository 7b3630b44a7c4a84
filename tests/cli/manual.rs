//! The transcripts in the README and docs, and the built-in help.

use std::fs;

use crate::support::{Folder, project, tree};

/// Runs each `$` line of a page's `console` blocks in one folder, which holds a copy of `data`.
/// In what follows it, `[..]` matches within a line and `...` matches whole lines. An exit code
/// other than 0 must be shown, as a last line such as `[exit 1]`.
fn check_transcripts(page: &str) -> usize {
    let (folder, mut checked) = (Folder::new(), 0);
    for (path, bytes) in tree(&project("data")) {
        folder.write(&format!("data/{path}"), bytes);
    }
    for block in page.split("```console").skip(1).map(|rest| rest.split_once("```\n").unwrap().0) {
        for step in block.split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let ran = folder.shell(&format!("exec 2>&1; {command}"));
            let exit = Some(ran.code.unwrap())
                .filter(|&code| code != 0)
                .map(|code| format!("[exit {code}]\n"));
            assert_eq!(exit.is_some(), expected.contains("[exit "), "{command}: {}", ran.out);
            let actual = ran.out + &exit.unwrap_or_default();
            let expected = if expected.is_empty() || expected.ends_with('\n') {
                expected.to_owned()
            } else {
                format!("{expected}\n")
            };
            snapbox::Assert::new().normalize_paths(false).eq(actual, expected);
            checked += 1;
        }
    }
    checked
}

#[test]
fn every_transcript_is_true() {
    let pages = tree(&project("docs"))
        .into_iter()
        .filter(|(path, _)| path.ends_with(".md"))
        .map(|(_, bytes)| bytes);
    let pages = pages.chain([fs::read(project("README.md")).unwrap()]);
    assert!(
        pages.map(|page| check_transcripts(str::from_utf8(&page).unwrap())).sum::<usize>() > 10
    );
}

#[test]
fn every_command_has_examples_completions_and_all_its_flags_in_the_manual() {
    let (folder, manual) =
        (Folder::new(), fs::read_to_string(project("docs/commands.md")).unwrap());
    let help = folder.run("--help").ok().out;
    let listing = help.split("Usage:").nth(1).unwrap().split("Options:").next().unwrap();
    let commands: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !name.is_empty())
        .collect();
    assert_eq!(commands.len(), 16);
    let completions = folder.run("completions bash").ok().out;
    for command in commands {
        let help = folder
            .run(&format!("{command} --help"))
            .ok()
            .shows(&format!("fieldsweep {command} "))
            .shows("Examples:")
            .out;
        assert!(completions.contains(command));
        assert!(
            help.lines().all(|line| !line.starts_with("  fieldsweep") || line.len() <= 80),
            "{help}"
        );
        let words = help.split_whitespace().map(|word| word.trim_end_matches(['.', ',']));
        for flag in words.filter(|word| word.len() > 2 && word.starts_with("--")) {
            assert!(manual.contains(flag), "docs/commands.md lacks {command} {flag}");
        }
    }
}
