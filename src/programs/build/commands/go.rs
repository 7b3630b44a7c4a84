//! Building Go. The files of the entry point's folder are built together, within any module that
//! holds them. Nothing is fetched.

use super::{BuildPlan, Planner, Strategy, argument_list};
use crate::output::folder_of;

pub(super) fn plan(planner: &Planner) -> BuildPlan {
    let source = planner.entry_path();
    let executable = planner.executable_path();

    let mut arguments = argument_list(&[&"build", &"-o", &executable, &source]);
    for helper in planner.project.helpers(planner.entry) {
        if helper.path.parent() == planner.entry.path.parent() {
            arguments.push(planner.project.full_path(helper).into());
        }
    }

    let environment = vec![
        ("GOCACHE".into(), planner.output.join("cache").into()),
        ("GOPATH".into(), planner.output.join("modules").into()),
        ("GOPROXY".into(), "off".into()),
        ("GOTOOLCHAIN".into(), "local".into()),
        ("GOFLAGS".into(), "-buildvcs=false".into()),
        ("CGO_ENABLED".into(), "0".into()),
    ];
    BuildPlan {
        strategies: vec![Strategy::single(arguments)],
        working_folder: Some(folder_of(&source).to_owned()),
        environment,
        run_command: vec![executable.into()],
        ..BuildPlan::default()
    }
}
