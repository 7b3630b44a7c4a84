//! Building C and C++.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use super::{Arguments, BuildPlan, Planner, argument_list};
use crate::programs::build::flags::Sanitizers;
use crate::programs::build::language::Language;
use crate::programs::build::project::Project;
use crate::programs::build::source_file::SourceFile;

/// The maximum number of a project's folders that are searched for headers.
const MAX_HEADER_FOLDERS: usize = 64;
const SANITIZER_FLAGS: [&str; 3] =
    ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
/// Fast programs load words from any address, copy nothing from a null pointer, and shift into the
/// sign bit. Compilers give all three their usual meaning.
const UNOPTIMISED_FLAGS: [&str; 2] =
    ["-O0", "-fno-sanitize=alignment,nonnull-attribute,shift-base"];

/// What differs between building C and building C++.
pub(super) struct Dialect {
    /// The environment variable that holds the user's flags.
    flags_variable: &'static str,
    /// The standards to try in turn.
    standards: [Standard; 3],
}

#[derive(Clone, Copy)]
enum Standard {
    /// No `-std=` flag, which leaves the choice to the compiler.
    Default,
    /// The first of these flags that the compiler knows.
    FirstKnown(&'static [&'static str]),
}

/// The newest C changes the meaning of some old programs, so it comes after the default.
pub(super) const C: Dialect = Dialect {
    flags_variable: "CFLAGS",
    standards: [
        Standard::Default,
        Standard::FirstKnown(&["-std=gnu2x"]),
        Standard::FirstKnown(&["-std=gnu99"]),
    ],
};

/// The last standard is for old programs, which call `gets`.
pub(super) const CPP: Dialect = Dialect {
    flags_variable: "CXXFLAGS",
    standards: [
        Standard::FirstKnown(&["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"]),
        Standard::Default,
        Standard::FirstKnown(&["-std=gnu++11"]),
    ],
};

/// Tries each standard with each choice of other sources to link.
pub(super) fn plan(planner: &Planner, dialect: &Dialect) -> BuildPlan {
    let flags = Flags::new(planner, dialect);
    let link_choices = link_choices(planner.project, planner.entry);

    let mut strategies = Vec::new();
    for standard in dialect.standards {
        let standard_flag = standard.flag(planner.entry.language);
        for linked in &link_choices {
            let arguments = arguments(planner, &flags, standard_flag, linked);
            if !strategies.contains(&arguments) {
                strategies.push(arguments);
            }
        }
    }
    BuildPlan {
        strategies,
        stops_at_duplicate_name: may_have_spare_copy(planner.project, planner.entry),
        run_command: vec![planner.executable_path().into()],
        readable_folders: flags.paths_named_by_user(),
        ..BuildPlan::default()
    }
}

impl Standard {
    fn flag(self, language: Language) -> Option<&'static str> {
        let Self::FirstKnown(flags) = self else { return None };
        let tool = language.facts().tool;
        let is_known =
            |flag: &&str| tool.accepts(&[flag, "-E", "-x", name_for_compiler(language), "-"]);
        flags.iter().copied().find(is_known)
    }
}

fn name_for_compiler(language: Language) -> &'static str {
    if language == Language::C { "c" } else { "c++" }
}

/// The flags that all steps of one plan share.
struct Flags {
    /// The flags that fieldsweep adds. They come first, so that the user's override them.
    own: Vec<OsString>,
    user_compiler: Vec<OsString>,
    /// These follow the sources, where a library must stand. The source's own flags are the last.
    user_linker: Vec<OsString>,
    /// The flags that override even the user's.
    overriding: Vec<OsString>,
}

impl Flags {
    fn new(planner: &Planner, dialect: &Dialect) -> Self {
        let mut user_compiler = planner.flags.of_variable("CPPFLAGS");
        user_compiler.extend(planner.flags.of_variable(dialect.flags_variable));

        let mut own = argument_list(&[&"-O2", &"-DONLINE_JUDGE"]);
        if user_compiler.is_empty() {
            own.push("-Wall".into());
        }
        if planner.sanitizers != Sanitizers::Off {
            own.extend(SANITIZER_FLAGS.map(OsString::from));
        }
        let header_folders = &planner.project.header_folders;
        if header_folders.len() > 1 {
            for folder in header_folders.iter().take(MAX_HEADER_FOLDERS) {
                own.extend(argument_list(&[&"-idirafter", folder]));
            }
        }

        let mut user_linker = planner.flags.of_variable("LDFLAGS");
        user_linker.extend_from_slice(&planner.flags.typed);
        let mut overriding = Vec::new();
        if planner.sanitizers == Sanitizers::Unoptimised {
            overriding.extend(UNOPTIMISED_FLAGS.map(OsString::from));
        }
        Self { own, user_compiler, user_linker, overriding }
    }

    /// The existing paths in the user's flags, whether alone or after `-I` or `-L`.
    fn paths_named_by_user(&self) -> Vec<PathBuf> {
        let flags = self.user_compiler.iter().chain(&self.user_linker);
        flags
            .filter_map(|flag| flag.to_str())
            .map(|flag| PathBuf::from(flag.trim_start_matches("-I").trim_start_matches("-L")))
            .filter(|path| path.exists())
            .collect()
    }
}

/// The sets of other sources to try linking in.
///
/// They are all those without a `main`, then those of them in the folder of `entry`, those whose
/// headers it includes, and none. Last come all the others, since a `main` may be under an `#ifdef`.
fn link_choices<'a>(project: &'a Project, entry: &'a SourceFile) -> [Vec<&'a SourceFile>; 5] {
    let others: Vec<&SourceFile> =
        project.others(entry).filter(|other| !is_included(project, other)).collect();
    let helpers = || others.iter().copied().filter(|other| !other.has_main);

    let beside = helpers().filter(|helper| helper.path.parent() == entry.path.parent());
    let referred = entry.references_among(&project.sources);
    let is_referred = |helper: &&SourceFile| {
        referred.iter().any(|&index| project.sources[index].path == helper.path)
    };
    [
        helpers().collect(),
        beside.collect(),
        helpers().filter(is_referred).collect(),
        Vec::new(),
        others,
    ]
}

/// Whether `entry` includes the header of a source such as `board.c`, and beside that lies one such
/// as `board2.c`, which has no `main` and whose header no source includes.
fn may_have_spare_copy(project: &Project, entry: &SourceFile) -> bool {
    let sources = &project.sources;
    let referred = entry.references_among(sources);
    let module_folders: Vec<_> =
        referred.iter().map(|&index| sources[index].path.parent()).collect();
    let used: HashSet<usize> =
        sources.iter().flat_map(|source| source.references_among(sources)).collect();

    sources.iter().enumerate().any(|(index, other)| {
        let is_unused = entry.can_use(other) && !other.has_main && !used.contains(&index);
        is_unused && module_folders.contains(&other.path.parent())
    })
}

/// Whether any source includes `helper` itself. Linking it too would define everything twice.
fn is_included(project: &Project, helper: &SourceFile) -> bool {
    let name_and_quote = format!("{}\"", helper.path.file_name().unwrap_or_default().display());
    let mut lines = project.sources.iter().flat_map(|source| source.text.lines());
    lines.any(|line| line.contains("#include") && line.contains(&name_and_quote))
}

fn arguments(
    planner: &Planner,
    flags: &Flags,
    standard: Option<&'static str>,
    linked: &[&SourceFile],
) -> Arguments {
    let mut arguments = flags.own.clone();
    if let Some(standard) = standard {
        arguments.push(standard.into());
    }
    arguments.extend_from_slice(&flags.user_compiler);

    for source in [planner.entry].iter().chain(linked) {
        let language = name_for_compiler(source.language);
        arguments.extend(argument_list(&[&"-x", &language, &planner.project.full_path(source)]));
    }

    arguments.extend(argument_list(&[&"-o", &planner.executable_path(), &"-lm"]));
    arguments.extend_from_slice(&flags.user_linker);
    arguments.extend_from_slice(&flags.overriding);
    arguments
}
