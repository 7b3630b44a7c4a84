//! Building Rust with `rustc` alone. A Cargo package's own library is built too, but no other
//! crate is fetched.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{BuildPlan, Planner, Strategy, argument_list};
use crate::programs::build::shell_words::words_of_variable;

pub(super) fn plan(planner: &Planner) -> BuildPlan {
    let mut flags = argument_list(&[&"-O", &"--edition=2021", &"--cfg=ONLINE_JUDGE"]);
    flags.extend(words_of_variable("RUSTFLAGS"));

    let source = planner.entry_path();
    let executable = planner.executable_path();
    let mut arguments = flags.clone();
    arguments.extend(argument_list(&[&"--crate-name=program", &source, &"-o", &executable]));

    let mut preparation = None;
    let folders = planner.folders_above_entry();
    if let Some(library) = folders.iter().find_map(|folder| Library::of_package(folder)) {
        let built = planner.output.join("libown.rlib");
        arguments.push(format!("--extern={}={}", library.name, built.display()).into());

        let name_flag = format!("--crate-name={}", library.name);
        let library_arguments =
            argument_list(&[&"--crate-type=rlib", &name_flag, &library.source, &"-o", &built]);
        preparation = Some([flags, library_arguments].concat());
    }

    BuildPlan {
        preparation,
        strategies: vec![Strategy::single(arguments)],
        run_command: vec![executable.into()],
        ..BuildPlan::default()
    }
}

/// The part of a `Cargo.toml` that is needed here.
#[derive(Deserialize)]
struct CargoManifest {
    package: CargoPackage,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
}

/// The library of a Cargo package.
struct Library {
    /// The name of its crate.
    name: String,
    source: PathBuf,
}

impl Library {
    /// The library of the package in `folder`, if there is a package and it has one.
    fn of_package(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        let manifest: CargoManifest = toml::from_str(&text).ok()?;
        let source = folder.join("src/lib.rs");
        if !source.is_file() {
            return None;
        }
        Some(Self { name: manifest.package.name.replace('-', "_"), source })
    }
}
