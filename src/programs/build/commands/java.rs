//! Building and running Java, whatever the names and places of its source files.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{BuildPlan, Planner, argument_list};
use crate::output::{cleanup, folder_of};
use crate::programs::build::java_names::JavaNames;
use crate::programs::build::language::Language;
use crate::programs::build::source_file::{SourceFile, reached_through};
use crate::programs::build::toolchain::{Tool, Toolchain};
use crate::programs::run::excuse::{Excuse, for_two_versions};
use crate::programs::run::runner::DEFAULT_STACK;

const JAVA_RUNTIME: Tool = Tool { variable: "JAVA", default_command: "java", query: &[] };

const COMPILER_FLAGS: [&str; 6] = [
    "-J-XX:-UsePerfData",
    "-J-XX:TieredStopAtLevel=1",
    "-J-Duser.language=en",
    "-proc:none",
    "-encoding",
    "UTF-8",
];
const RUNTIME_FLAGS: [&str; 7] = [
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
    "-DONLINE_JUDGE=true",
];

const MIN_STACK_BYTES: u64 = 1 << 20;
const MAX_STACK_BYTES: u64 = 1 << 30;
const MIN_HEAP_BYTES: u64 = 8 << 20;
const MIN_YOUNG_GENERATION_KIB: u64 = 1024;
/// The heap is this many times the size of its young generation. That is kept small, so that one
/// array can fill most of the heap.
const HEAP_PER_YOUNG_GENERATION: u64 = 16;

/// First gives the compiler only the entry point, so that it finds the sources that are needed by
/// their names. That misses a class in a file of another name, so it is then given every source
/// whose classes are mentioned.
pub(super) fn plan(planner: &Planner) -> io::Result<BuildPlan> {
    let tree = planner.output.join("sources");
    let classes = planner.output;
    let sources = in_order_of_precedence(planner);
    let mentioned = mentioned_from_first(&sources);
    copy_to_tree(&sources, &tree)?;

    let mut flags = COMPILER_FLAGS.map(OsString::from).to_vec();
    flags.extend(argument_list(&[&"-cp", &classes, &"-sourcepath", &tree, &"-d", &classes]));
    flags.extend_from_slice(&planner.flags.typed);
    let compile = |sources: &[&SourceFile]| {
        let copies = sources.iter().map(|source| place_in_tree(source, &tree).into());
        flags.iter().cloned().chain(copies).collect::<Vec<OsString>>()
    };
    let mut strategies = vec![compile(&[planner.entry]), compile(&mentioned)];
    strategies.dedup();

    let Toolchain { command: mut run_command, folders } = runtime();
    run_command.extend(runtime_arguments(planner));
    Ok(BuildPlan {
        strategies,
        refusal: refusal_for_two_versions(planner.entry, &mentioned, &sources),
        excuse: excuse(planner.entry),
        run_command,
        readable_folders: folders,
        ..BuildPlan::default()
    })
}

fn excuse(entry: &SourceFile) -> Option<&'static str> {
    let is_java_25 = || Language::Java.facts().tool.accepts(&["--release", "25", "--version"]);
    if JavaNames::of(&entry.text).is_compact && !is_java_25() {
        return Some("it has a `main` outside any class, which needs Java 25");
    }
    None
}

/// The `java` that the user names, or else the one beside the compiler, since an older one could
/// not run what that builds.
fn runtime() -> Toolchain {
    let compiler = Language::Java.facts().tool.find();
    if !JAVA_RUNTIME.is_named()
        && let [javac] = &compiler.command[..]
        && let Some(javac) = which::which(javac).ok().and_then(|path| path.canonicalize().ok())
        && let Ok(java) = which::which(javac.with_file_name("java"))
    {
        return Toolchain { command: vec![java.into()], ..compiler };
    }
    JAVA_RUNTIME.find()
}

/// Of two sources that have one class, that with the greater precedence is taken.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Precedence {
    /// The number of folders that its path shares with the entry point's.
    shared_depth: usize,
    /// A source in a subfolder, such as `backup`, gives way to one above it.
    own_depth: Reverse<usize>,
    /// The compiler itself would take `Board.java`, and never `Board - Copy.java`.
    is_named_after_class: bool,
}

impl Precedence {
    fn of(source: &SourceFile, entry: &SourceFile) -> Self {
        let stem = source.stem();
        Self {
            shared_depth: shared_depth(&source.path, &entry.path),
            own_depth: Reverse(source.path.components().count()),
            is_named_after_class: JavaNames::of(&source.text).file_stem(&stem) == stem,
        }
    }
}

/// The entry point, and then the other sources, with the greatest precedence first.
fn in_order_of_precedence<'a>(planner: &Planner<'a>) -> Vec<&'a SourceFile> {
    let entry = planner.entry;
    let mut sources: Vec<&SourceFile> = planner.project.others(entry).collect();
    sources.sort_by_cached_key(|other| Reverse(Precedence::of(other, entry)));
    sources.insert(0, entry);
    sources
}

/// Refuses an `entry` if one of the sources that it has `mentioned` has a different version of the
/// same precedence among `sources`.
fn refusal_for_two_versions(
    entry: &SourceFile,
    mentioned: &[&SourceFile],
    sources: &[&SourceFile],
) -> Option<Excuse> {
    let place_and_precedence =
        |source| (place_in_tree(source, Path::new("")), Precedence::of(source, entry));
    let mut needed = HashMap::new();
    for &source in mentioned {
        needed.insert(place_and_precedence(source), source);
    }

    for &other in sources {
        if let Some(taken) = needed.get(&place_and_precedence(other))
            && taken.path != entry.path
            && taken.text != other.text
        {
            return Some(for_two_versions(&taken.name(), &other.name()));
        }
    }
    None
}

/// Copies each source to the place in `tree` where the compiler expects it, unless that is taken.
fn copy_to_tree(sources: &[&SourceFile], tree: &Path) -> io::Result<()> {
    for source in sources {
        let copy = place_in_tree(source, tree);
        if !copy.exists() {
            cleanup::uninterrupted(|| {
                fs::create_dir_all(folder_of(&copy))?;
                fs::write(&copy, &source.text)
            })?;
        }
    }
    Ok(())
}

/// The first of `sources`, and for each class that it mentions at any remove, the first source that
/// declares it.
fn mentioned_from_first<'a>(sources: &[&'a SourceFile]) -> Vec<&'a SourceFile> {
    let mut source_of_class = HashMap::new();
    for (index, source) in sources.iter().enumerate() {
        for class in JavaNames::of(&source.text).classes {
            source_of_class.entry(class).or_insert(index);
        }
    }

    let mentioned_by = |index: usize| {
        let names = sources[index].simple_names().into_iter();
        names.filter_map(|name| source_of_class.get(name).copied()).collect()
    };
    reached_through(0, mentioned_by).into_iter().map(|index| sources[index]).collect()
}

/// The number of leading components that two paths have in common.
fn shared_depth(first: &Path, second: &Path) -> usize {
    first.iter().zip(second).take_while(|(one, other)| one == other).count()
}

/// The path that a source's package and public class demand.
fn place_in_tree(source: &SourceFile, tree: &Path) -> PathBuf {
    let stem = source.stem();
    let names = JavaNames::of(&source.text);
    let mut path = tree.to_owned();
    if let Some(package) = names.package {
        path.extend(package.split('.'));
    }
    path.join(format!("{}.java", names.file_stem(&stem)))
}

fn runtime_arguments(planner: &Planner) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = Vec::new();

    // For Java, the memory limit is the size of the heap.
    if let Some(limit) = planner.memory_limit {
        let heap_kib = limit.max(MIN_HEAP_BYTES) >> 10;
        let young_kib = (heap_kib / HEAP_PER_YOUNG_GENERATION).max(MIN_YOUNG_GENERATION_KIB);
        arguments.push(format!("-Xmx{heap_kib}k").into());
        arguments.push(format!("-Xmn{young_kib}k").into());
    }
    arguments.extend(RUNTIME_FLAGS.map(OsString::from));

    let stack_bytes = planner.memory_limit.unwrap_or(DEFAULT_STACK);
    let stack_kib = stack_bytes.clamp(MIN_STACK_BYTES, MAX_STACK_BYTES) >> 10;
    arguments.push(format!("-Xss{stack_kib}k").into());

    let stem = planner.entry.stem();
    let main_class = JavaNames::of(&planner.entry.text).qualified_main_class(&stem);
    arguments.extend(argument_list(&[&"-cp", &planner.output, &main_class]));
    arguments
}
