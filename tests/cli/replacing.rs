//! Which files a command may replace.
//!
//! A file that the user names may be replaced, unless it is read-only. A file whose name the
//! command chose may be replaced only if the command wrote it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Folder, Ran, UVA, UVA_ANSWER, program, program_in_shell};

/// A command, and one file that it writes under a name of its own choice.
struct ChosenName {
    command: &'static str,
    file: &'static str,
}

const CHOSEN_NAMES: [ChosenName; 6] = [
    ChosenName { command: "split in --parts 2 -o out/{}.in", file: "out/2.in" },
    ChosenName { command: "split in --parts 2 -o out/{}.in.gz", file: "out/1.in.gz" },
    ChosenName { command: "solve set --out-dir out", file: "out/1.ans" },
    ChosenName { command: "solve set --out-ext ans.zst", file: "set/1.ans.zst" },
    ChosenName { command: "gen --recipe recipe.toml -o out", file: "out/a/1.in" },
    ChosenName { command: "judge set ./right.sh --feedback out", file: "out/right.sh.md" },
];

/// A folder with everything that the commands in [`CHOSEN_NAMES`] read.
fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("in", UVA).write("set/1.in", UVA);
    folder.write("recipe.toml", "version = 1\n[[set]]\nname = 'a'");
    folder.write("right.sh", format!("#!/bin/sh\nexec {} solve\n", program_in_shell()));
    folder.shell("chmod +x right.sh && mkdir out").ok();
    folder
}

#[test]
fn a_file_whose_name_was_chosen_is_replaced_only_by_force_once_it_has_changed() {
    for ChosenName { command, file } in CHOSEN_NAMES {
        let folder = with_inputs();
        folder.run(command).exits(0);
        let made = folder.read(file);

        // While the file is as the command left it, the command can be run again.
        folder.run(command).exits(0);

        let appended = [&made[..], b"A comment.\n"].concat();
        let truncated = made[..made.len() - 2].to_vec();
        let prefixed = [b"#", &made[..]].concat();
        for edited in [appended, truncated, prefixed] {
            folder.write(file, edited);
            let before = folder.tree(".");
            folder.run(command).exits(2).says(file).says("--force").prints("");
            assert!(folder.tree(".") == before, "{command}");
        }

        folder.run(&format!("{command} --force")).exits(0);
        assert_eq!(folder.read(file), made, "{command}");
    }
}

#[test]
fn a_link_under_a_chosen_name_is_never_followed() {
    for ChosenName { command, file } in CHOSEN_NAMES {
        let folder = with_inputs();
        folder.write("mine", "mine");
        // Writing the file makes its folders, before the link replaces it.
        folder.write(file, "");

        folder.shell(&format!("ln -sf \"$PWD/mine\" {file}")).ok();
        folder.run(command).exits(2).says(file).says("--force");
        folder.run(&format!("{command} --force")).exits(0);
        assert_eq!(folder.text("mine"), "mine", "{command}");

        folder.shell(&format!("ln -sf /dev/stdout {file}")).ok();
        folder.run(command).exits(2).says(file).prints("");
    }
}

#[test]
fn a_link_to_a_folder_is_never_followed_out_of_the_output_folder() {
    let folder = with_inputs();
    folder.write("set/x/1.in", UVA);
    folder.shell("mkdir elsewhere && ln -s ../elsewhere out/x").ok();

    let solved = folder.run("solve set --out-dir out");

    solved.exits(2).says("out/x: it is a link that leads out of out");
    assert!(folder.tree("elsewhere").is_empty());
}

#[test]
fn a_large_file_that_has_the_right_bytes_is_kept_as_it_is() {
    let folder = Folder::new();
    folder.run("gen --size 2MB -o in").ok();

    for extension in ["in", "in.zst", "in.gz"] {
        let split = format!("split in --parts 1 -o {{}}.{extension}");
        let part = format!("1.{extension}");
        let inode = || folder.path(&part).metadata().unwrap().ino();
        folder.run(&split).ok();
        let first_inode = inode();

        folder.run(&split).ok();
        assert_eq!(inode(), first_inode, "{part}");

        let mut edited = folder.read(&part);
        edited[100_000] ^= 1;
        folder.write(&part, edited);
        folder.run(&split).exits(2).says("--force");
    }
}

#[test]
fn feedback_pages_that_nobody_has_changed_are_written_again() {
    let folder = with_inputs();
    let judge = "judge set ./right.sh --feedback out";
    folder.run(judge).exits(0);
    folder.write("set/2.in", UVA);

    folder.run(judge).exits(0);

    let page = folder.text("out/right.sh.md");
    assert!(page.contains("2 of 2 tests"), "{page}");
}

#[test]
fn the_manifest_of_a_dataset_that_is_gone_is_replaced_unless_it_was_edited() {
    let folder = Folder::new();
    let make = "dataset -o d.zip --tests 2 --max-rows 3 --max-cols 3 -q";
    let manifest = "d.zip.manifest.json";
    folder.run(make).ok();
    let first = folder.text(manifest);

    fs::remove_file(folder.path("d.zip")).unwrap();
    folder.run(&format!("{make} --seed 1")).ok();
    assert_ne!(folder.text(manifest), first);

    fs::remove_file(folder.path("d.zip")).unwrap();
    let edited = folder.text(manifest).replace("\"exact\"", "\"lines\"");
    folder.write(manifest, &edited);
    folder.run(make).exits(2).says("--force");
    assert_eq!(folder.text(manifest), edited);

    folder.run(&format!("{make} --force")).ok();
    assert_ne!(folder.text(manifest), edited);
}

/// Runs the command as a user to whom permissions apply. Root may write any file, so if the tests
/// run as root, the command runs as `nobody`.
struct OrdinaryUser<'a> {
    folder: &'a Folder,
    /// The words that start the command.
    program: Vec<String>,
}

impl<'a> OrdinaryUser<'a> {
    const NOBODY: u32 = 65534;

    /// Copies the command into `folder`, where any user can reach it, and opens the folder to all.
    fn new(folder: &'a Folder) -> Self {
        let mut program = program();
        let executable = program.pop().unwrap();
        // A child makes the copy. If this process had it open for writing while another test
        // forked, it could not be run.
        folder.shell(&format!("cp '{executable}' fieldsweep-copy && chmod -R a+rwX .")).ok();
        program.push(folder.path("fieldsweep-copy").to_str().unwrap().to_owned());
        Self { folder, program }
    }

    fn run(&self, args: &str) -> Ran {
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]).args(args.split(' ')).current_dir(self.folder.path("."));
        if rustix::process::geteuid().is_root() {
            command.uid(Self::NOBODY).gid(Self::NOBODY);
        }
        Ran::of(command, b"")
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = with_inputs();
    folder.write("kept", "mine").write("writable", "old");
    let user = OrdinaryUser::new(&folder);
    folder.shell("chmod a-w kept").ok();

    for command in ["gen -o kept", "gen --answer kept", "solve in -o kept", "tidy in -o kept"] {
        user.run(command).exits(2).says("kept: cannot write: the file is read-only");
        assert_eq!(folder.text("kept"), "mine", "{command}");
    }

    user.run("solve in -o writable").ok();
    assert_eq!(folder.text("writable"), UVA_ANSWER);
}

#[test]
fn a_read_only_test_is_not_replaced_when_its_recipe_changes() {
    let folder = with_inputs();
    let user = OrdinaryUser::new(&folder);
    let make = "gen --recipe recipe.toml -o out -q";
    user.run(make).ok();
    folder.shell("chmod a-w out/a/1.ans").ok();
    folder.write("recipe.toml", folder.text("recipe.toml") + "\nseed = 1\n");
    let before = folder.tree("out");

    user.run(make).exits(2).says("1.ans: cannot write: the file is read-only");

    assert!(folder.tree("out") == before);
}
