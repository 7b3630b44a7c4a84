//! Building Go. The files of the entry point's folder are built together, within any module that
//! holds them. Nothing is fetched.

use std::fs;
use std::path::PathBuf;

use super::{BuildPlan, Planner, argument_list};
use crate::output::folder_of;
use crate::programs::build::language::Language;

pub(super) fn plan(planner: &Planner) -> BuildPlan {
    let source = planner.entry_path();
    let executable = planner.executable_path();

    let mut alone = argument_list(&[&"build", &"-o", &executable]);
    alone.extend_from_slice(&planner.flags.typed);
    alone.push(source.clone().into());
    let mut with_helpers = alone.clone();
    for helper in planner.project.others(planner.entry).filter(|other| !other.has_main) {
        let is_unit_test = helper.stem().ends_with("_test");
        if helper.path.parent() == planner.entry.path.parent() && !is_unit_test {
            with_helpers.push(planner.project.full_path(helper).into());
        }
    }
    let mut strategies = vec![with_helpers, alone];
    strategies.dedup();

    let environment = vec![
        ("GOCACHE".into(), planner.output.join("cache").into()),
        ("GOPATH".into(), planner.output.join("modules").into()),
        ("GOPROXY".into(), "off".into()),
        ("GOTOOLCHAIN".into(), "local".into()),
        ("GOFLAGS".into(), "-buildvcs=false".into()),
        ("CGO_ENABLED".into(), "0".into()),
    ];
    BuildPlan {
        strategies,
        excuse: excuse(planner),
        working_folder: Some(folder_of(&source).to_owned()),
        environment,
        run_command: vec![executable.into()],
        ..BuildPlan::default()
    }
}

/// A Go before 1.21 tries to build a module that asks for a later one, and fails on what is new.
fn excuse(planner: &Planner) -> Option<&'static str> {
    let read_module = |folder: &PathBuf| fs::read_to_string(folder.join("go.mod")).ok();
    let module = planner.folders_above_entry().iter().find_map(read_module)?;
    let wanted = module.lines().find_map(|line| minor_version(line.strip_prefix("go ")?))?;

    let installed = Language::Go.facts().tool.ask(&["env", "GOVERSION"])?;
    if minor_version(installed.strip_prefix("go")?)? < wanted {
        return Some("its go.mod asks for a newer Go");
    }
    None
}

/// The 24 in `1.24` or `1.24.3`.
fn minor_version(version: &str) -> Option<u32> {
    let after_major = version.trim().strip_prefix("1.")?;
    after_major.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
