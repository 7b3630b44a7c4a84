//! Running Python and JavaScript. Their "build" is a check of the syntax.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{fs, io};

use super::{BuildPlan, Planner, argument_list};
use crate::output::{cleanup, folder_of};
use crate::programs::build::language::Language;

/// Compiles the file that its argument names, which prints that file's warnings too.
const PYTHON_SYNTAX_CHECK: &str =
    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub(super) fn plan_javascript(planner: &Planner) -> BuildPlan {
    let script = planner.entry_path();
    let check = argument_list(&[&"--check", &script]);
    interpreted(Language::JavaScript, check, vec![script.into()])
}

pub(super) fn plan_python(planner: &Planner) -> io::Result<BuildPlan> {
    // `-I` isolates the check, so that it does not import a `random.py` beside the source.
    let check = argument_list(&[&"-I", &"-c", &PYTHON_SYNTAX_CHECK, &planner.entry_path()]);
    let PythonStart { arguments, mut search_path } = python_start(planner)?;

    // The sandbox has another home, so the user's own packages must be named. The query
    // prints their folder before any other of that name.
    let python_folders = Language::Python.facts().tool.find().folders;
    search_path.extend(python_folders.into_iter().find(|path| path.ends_with("site-packages")));
    if let Some(inherited) = std::env::var_os("PYTHONPATH") {
        search_path.extend(std::env::split_paths(&inherited));
    }
    let search_path = std::env::join_paths(search_path).unwrap_or_default();

    let mut plan = interpreted(Language::Python, check, arguments);
    plan.environment.push(("PYTHONPATH".into(), search_path));
    plan.excuse = python_excuse(&planner.entry.text);
    Ok(plan)
}

/// An older Python reports a type alias only as invalid syntax, so no message shows that cause.
fn python_excuse(source: &str) -> Option<&'static str> {
    let has_alias =
        source.lines().any(|line| line.starts_with("type ") && !line.starts_with("type ="));
    if has_alias && !Language::Python.facts().tool.accepts(&["-I", "-c", "type Alias = int"]) {
        return Some("it has a type alias, which needs Python 3.12");
    }
    None
}

/// How Python is to start a program.
struct PythonStart {
    arguments: Vec<OsString>,
    /// The folders of the project that it may import from.
    search_path: Vec<PathBuf>,
}

fn python_start(planner: &Planner) -> io::Result<PythonStart> {
    let script = planner.entry_path();
    if planner.project.sources.len() == 1 {
        // Under its own name, a lone `random.py` would import itself.
        let copy = planner.output.join("main.py");
        cleanup::uninterrupted(|| fs::copy(&script, &copy))?;
        let arguments = argument_list(&[&"-B", &copy]);
        return Ok(PythonStart { arguments, search_path: Vec::new() });
    }

    let mut search_path = planner.folders_above_entry();
    let folder = folder_of(&script);
    let has_relative_import = planner.entry.text.lines().any(|line| line.starts_with("from ."));
    if has_relative_import && let Some(package) = folder.file_name() {
        // A relative import works only in a module that is run as part of its package.
        search_path.insert(0, folder_of(folder).to_owned());
        let module = format!("{}.{}", package.display(), planner.entry.stem());
        let arguments = argument_list(&[&"-B", &"-m", &module]);
        return Ok(PythonStart { arguments, search_path });
    }

    Ok(PythonStart { arguments: argument_list(&[&"-B", &script]), search_path })
}

/// A plan that calls the interpreter with `check_arguments` to build, and `run_arguments` to run.
fn interpreted(
    language: Language,
    check_arguments: Vec<OsString>,
    run_arguments: Vec<OsString>,
) -> BuildPlan {
    let mut run_command = language.facts().tool.find().command;
    run_command.extend(run_arguments);
    BuildPlan { strategies: vec![check_arguments], run_command, ..BuildPlan::default() }
}
