//! Building and running Java, whatever the names and places of its source files.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::java_names::JavaNames;
use super::{BuildPlan, Planner, Strategy, argument_list};
use crate::output::{cleanup, folder_of};
use crate::programs::build::project::SourceFile;
use crate::programs::build::toolchain::Tool;
use crate::programs::run::runner::DEFAULT_STACK;

const JAVA_RUNTIME: Tool = Tool { variable: "JAVA", default_command: "java", probe: &[] };

const COMPILER_FLAGS: [&str; 5] =
    ["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-encoding", "UTF-8"];
const RUNTIME_FLAGS: [&str; 6] = [
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-DONLINE_JUDGE=true",
];

const MIN_STACK_BYTES: u64 = 1 << 20;
const MAX_STACK_BYTES: u64 = 1 << 30;
const MIN_HEAP_BYTES: u64 = 8 << 20;
const MIN_YOUNG_GENERATION_KIB: u64 = 1024;
/// The heap is this many times the size of its young generation. That is kept small, so that one
/// array can fill most of the heap.
const HEAP_PER_YOUNG_GENERATION: u64 = 16;

/// First gives the compiler only the entry point, so that it finds the sources that are needed.
/// Failing that, it is also given every source that is not a program itself.
pub(super) fn plan(planner: &Planner) -> io::Result<BuildPlan> {
    let tree = planner.output.join("sources");
    let classes = planner.output;
    let sources = arrange_sources(planner, &tree)?;

    let mut flags = COMPILER_FLAGS.map(OsString::from).to_vec();
    flags.extend(argument_list(&[&"-cp", &classes, &"-sourcepath", &tree, &"-d", &classes]));
    let compile = |sources: &[OsString]| Strategy::single([&flags, sources].concat());

    let mut strategies = Vec::new();
    if sources.len() > 1 {
        strategies.push(compile(&sources[..1]));
    }
    strategies.push(compile(&sources));

    let runtime = JAVA_RUNTIME.find();
    let mut run_command = runtime.command;
    run_command.extend(runtime_arguments(planner));
    Ok(BuildPlan {
        strategies,
        run_command,
        readable_folders: runtime.folders,
        ..BuildPlan::default()
    })
}

/// Copies each source to the place in `tree` where the compiler expects it. Returns the copy of the
/// entry point, followed by those of the sources that are not programs themselves.
fn arrange_sources(planner: &Planner, tree: &Path) -> io::Result<Vec<OsString>> {
    let entry = planner.entry;
    // Of two sources that belong in the same place, the one nearer to the entry point is taken.
    let mut sources: Vec<&SourceFile> = planner.project.others(entry).collect();
    sources.sort_by_key(|other| Reverse(shared_depth(&other.path, &entry.path)));
    sources.insert(0, entry);

    let mut copies = Vec::new();
    for source in sources {
        let copy = place_in_tree(source, tree);
        if copy.exists() {
            continue;
        }
        cleanup::uninterrupted(|| {
            fs::create_dir_all(folder_of(&copy))?;
            fs::write(&copy, &source.text)
        })?;
        if source.path == entry.path || !source.has_main {
            copies.push(copy.into());
        }
    }
    Ok(copies)
}

/// The number of leading components that two paths have in common.
fn shared_depth(first: &Path, second: &Path) -> usize {
    first.iter().zip(second).take_while(|(one, other)| one == other).count()
}

/// The path that a source's package and public class demand.
fn place_in_tree(source: &SourceFile, tree: &Path) -> PathBuf {
    let names = JavaNames::of(&source.text);
    let mut path = tree.to_owned();
    if let Some(package) = names.package {
        path.extend(package.split('.'));
    }
    match names.public_class {
        Some(class) => path.join(format!("{class}.java")),
        None => path.join(format!("{}.java", source.stem())),
    }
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

    let main_class = JavaNames::of(&planner.entry.text).qualified_main_class();
    arguments.extend(argument_list(&[&"-cp", &planner.output, &main_class]));
    arguments
}
