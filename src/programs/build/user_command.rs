//! Preparing a command line that the user typed.
//!
//! A command that is confined or uses named files runs in a folder of its own, so the files that
//! its words name must be reachable from there.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use strum::VariantArray;

use super::language::{Language, extension};
use super::toolchain::{installation_of, is_path};
use crate::compress::{SIGNATURE_LEN, packed_kind};
use crate::model::error::Error;
use crate::model::named_files::NamedFiles;
use crate::model::text::escape_path;
use crate::programs::run::executable::{Executable, Invocation};
use crate::programs::run::io::Io;

/// Makes a user's command ready to run.
pub(super) fn executable_of_command(
    mut invocation: Invocation,
    io: &Io,
) -> Result<Executable, Error> {
    if invocation.is_confined {
        add_toolchain(&mut invocation);
    }
    if let Some(program) = file_named_by(&invocation.command, 0) {
        refuse_archive(&program)?;
    }

    let runs_in_own_folder = invocation.is_confined || !io.files.is_empty();
    let mut executable = Executable { io: io.clone(), ..Executable::new(invocation) };
    if runs_in_own_folder {
        make_files_reachable(&mut executable, &io.files)?;
    }
    Ok(executable)
}

/// Lets a confined command read the installation of the program that it starts.
fn add_toolchain(invocation: &mut Invocation) {
    let Some(program) = invocation.command.first_mut() else { return };

    // An interpreter's command may be a shim, which could not find the real interpreter from within
    // the sandbox.
    let mut tools = Language::VARIANTS.iter().map(|language| language.facts().tool);
    if let Some(tool) = tools.find(|tool| *program == tool.default_command) {
        let toolchain = tool.find();
        *program = toolchain.command[0].clone();
        invocation.toolchain = toolchain.folders;
    }
    invocation.toolchain.extend(installation_of(program.as_ref()));
}

/// The existing file that the word at `index` names, if there is one.
fn file_named_by(command: &[OsString], index: usize) -> Option<PathBuf> {
    let path = PathBuf::from(command.get(index)?);
    // A bare name in the first place is looked for on the `PATH`, and not in the current folder.
    let is_on_search_path = index == 0 && !is_path(&path);
    if is_on_search_path || !path.is_file() {
        return None;
    }
    Some(path)
}

/// An archive is never executed, since the system might hand it to a shell.
fn refuse_archive(path: &Path) -> Result<(), Error> {
    let mut signature = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = file.take(SIGNATURE_LEN as u64).read_to_end(&mut signature);
    }

    let kind = match packed_kind(&signature) {
        Some(kind) => kind,
        None if extension(path) == "zip" => "a zip archive",
        None => return Ok(()),
    };
    Err(Error::usage(format_args!("found {kind}, expected a program"))
        .with_help("unpack it, and give its folder")
        .in_file(&*escape_path(path)))
}

/// Makes each file that the command names reachable from a run's own folder.
///
/// The first such file and any source are taken for the program. They stay where they are, beside
/// what they import, and get absolute paths. Any other file below the current folder is copied, so
/// that the program cannot overwrite the user's.
fn make_files_reachable(
    executable: &mut Executable,
    named_files: &NamedFiles,
) -> Result<(), Error> {
    let invocation = &mut executable.invocation;
    let mut is_first_file = true;
    for index in 0..invocation.command.len() {
        let Some(path) = file_named_by(&invocation.command, index) else { continue };
        if is_named_file(named_files, &path) {
            continue;
        }

        let is_program = is_first_file || Language::of(&path).is_some();
        is_first_file = false;
        if is_program || !is_below_current_folder(&path) {
            let absolute =
                std::path::absolute(&path).map_err(|cause| Error::io("find it", cause))?;
            invocation.command[index] = absolute.clone().into();
            invocation.own_files.push(absolute);
        } else {
            executable.copied_files.push(path);
        }
    }
    Ok(())
}

fn is_named_file(named_files: &NamedFiles, path: &Path) -> bool {
    let path = path.strip_prefix(".").unwrap_or(path);
    named_files.names().any(|name| path == Path::new(name))
}

fn is_below_current_folder(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::CurDir | Component::Normal(_)))
}
