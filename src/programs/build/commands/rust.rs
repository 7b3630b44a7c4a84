//! Building Rust with `rustc` alone. A Cargo package's own library is built too, but no other
//! crate is fetched.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Arguments, BuildPlan, Planner, argument_list};
use crate::programs::build::language::Language;

/// The newest comes first.
const EDITIONS: [&str; 4] = ["2024", "2021", "2018", "2015"];
/// The edition of a package that names none.
const DEFAULT_EDITION: &str = "2015";

/// A package is built in its own edition. Any other source gets the newest that builds it.
pub(super) fn plan(planner: &Planner) -> BuildPlan {
    let package =
        planner.folders_above_entry().iter().find_map(|folder| Package::in_folder(folder));
    let editions = match package.as_ref().and_then(Package::edition) {
        Some(own) => vec![own],
        None => known_editions(),
    };

    let executable = planner.executable_path();
    let mut program =
        argument_list(&[&"--crate-name=program", &planner.entry_path(), &"-o", &executable]);
    let mut plan = BuildPlan { run_command: vec![executable.into()], ..BuildPlan::default() };

    if let Some(package) = &package {
        if !package.manifest.dependencies.is_empty() {
            plan.excuse = Some("it depends on other crates, which are not fetched");
        }
        if let Some(source) = package.library_source() {
            let name = package.library_name();
            let built = planner.output.join("libown.rlib");
            program.push(format!("--extern={name}={}", built.display()).into());

            let name_flag = format!("--crate-name={name}");
            let library =
                argument_list(&[&"--crate-type=rlib", &name_flag, &source, &"-o", &built]);
            plan.preparation = Some(with_flags(planner, editions[0], &library));
        }
    }
    plan.strategies =
        editions.iter().map(|edition| with_flags(planner, edition, &program)).collect();
    plan
}

/// The editions that the compiler knows, the newest first. There is always one.
fn known_editions() -> Vec<&'static str> {
    let tool = Language::Rust.facts().tool;
    let is_known = |edition: &&str| tool.accepts(&["--edition", edition, "--print", "sysroot"]);
    let newest = EDITIONS.iter().position(is_known).unwrap_or(0);
    EDITIONS[newest..].to_vec()
}

fn with_flags(planner: &Planner, edition: &str, arguments: &[OsString]) -> Arguments {
    let mut all = argument_list(&[&"-O", &format!("--edition={edition}"), &"--cfg=ONLINE_JUDGE"]);
    all.extend(planner.flags.of_variable("RUSTFLAGS"));
    all.extend_from_slice(&planner.flags.typed);
    all.extend_from_slice(arguments);
    all
}

/// The parts of a `Cargo.toml` that are needed here.
#[derive(Deserialize)]
struct CargoManifest {
    package: CargoPackage,
    #[serde(default)]
    lib: CargoLibrary,
    #[serde(default)]
    dependencies: toml::Table,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
    /// It is a table in a package that takes its workspace's.
    edition: Option<toml::Value>,
}

#[derive(Default, Deserialize)]
struct CargoLibrary {
    name: Option<String>,
}

struct Package {
    folder: PathBuf,
    manifest: CargoManifest,
}

impl Package {
    fn in_folder(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        Some(Self { folder: folder.to_owned(), manifest: toml::from_str(&text).ok()? })
    }

    /// Its edition, unless that is stated somewhere else.
    fn edition(&self) -> Option<&str> {
        match &self.manifest.package.edition {
            Some(stated) => stated.as_str(),
            None => Some(DEFAULT_EDITION),
        }
    }

    fn library_source(&self) -> Option<PathBuf> {
        let source = self.folder.join("src/lib.rs");
        if source.is_file() { Some(source) } else { None }
    }

    fn library_name(&self) -> String {
        let CargoManifest { package, lib, .. } = &self.manifest;
        lib.name.as_ref().unwrap_or(&package.name).replace('-', "_")
    }
}
