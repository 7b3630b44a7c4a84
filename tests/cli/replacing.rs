//! Which files a command may replace: those that the user names, unless they are read-only, and of
//! those whose names it chose, only its own.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Folder, Ran, UVA, UVA_ANSWER, program, program_in_shell};

/// Each command, with a file whose name it chooses.
const COMMANDS: [(&str, &str); 6] = [
    ("split in --parts 2 -o out/{}.in", "out/2.in"),
    ("split in --parts 2 -o out/{}.in.gz", "out/1.in.gz"),
    ("solve set --out-dir out", "out/1.ans"),
    ("solve set --out-ext ans.zst", "set/1.ans.zst"),
    ("gen --recipe recipe.toml -o out", "out/a/1.in"),
    ("judge set ./right.sh --feedback out", "out/right.sh.md"),
];

fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("in", UVA).write("set/1.in", UVA);
    folder.write("recipe.toml", "version = 1\n[[set]]\nname = 'a'");
    folder.write("right.sh", format!("#!/bin/sh\nexec {} solve\n", program_in_shell()));
    folder.shell("chmod +x right.sh; mkdir out").ok();
    folder
}

#[test]
fn a_file_whose_name_was_chosen_is_replaced_only_by_force_once_it_has_changed() {
    for (command, name) in COMMANDS {
        let folder = with_inputs();
        folder.run(command).exits(0);
        let made = folder.read(name);
        folder.run(command).exits(0);

        let longer = [&made[..], b"A comment.\n"].concat();
        let shorter = made[..made.len() - 2].to_vec();
        let other = [b"#", &made[..]].concat();
        for edited in [longer, shorter, other] {
            let before = folder.write(name, edited).tree(".");
            folder.run(command).exits(2).says(name).says("--force").prints("");
            assert!(folder.tree(".") == before, "{command}");
        }
        folder.run(&format!("{command} --force")).exits(0);
        assert_eq!(folder.read(name), made, "{command}");
    }
}

#[test]
fn a_link_under_a_chosen_name_is_never_followed() {
    for (command, name) in COMMANDS {
        let folder = with_inputs();
        folder.write("mine", "mine").write(name, "");
        folder.shell(&format!("ln -sf \"$PWD/mine\" {name}")).ok();
        folder.run(command).exits(2).says(name).says("--force");
        folder.run(&format!("{command} --force")).exits(0);
        assert_eq!(folder.text("mine"), "mine", "{command}");
        folder.shell(&format!("ln -sf /dev/stdout {name}")).ok();
        folder.run(command).exits(2).says(name).prints("");
    }
    let folder = with_inputs();
    folder.write("set/x/1.in", UVA).shell("mkdir elsewhere; ln -s ../elsewhere out/x").ok();
    folder
        .run("solve set --out-dir out")
        .exits(2)
        .says("out/x: it is a link that leads out of out");
    assert!(folder.tree("elsewhere").is_empty());
}

#[test]
fn a_large_file_that_has_the_right_bytes_is_kept_as_it_is() {
    let folder = Folder::new();
    folder.run("gen --size 2MB -o in").ok();
    for name in ["1.in", "1.in.zst", "1.in.gz"] {
        let split = format!("split in --parts 1 -o {}", name.replace('1', "{}"));
        let inode = || folder.path(name).metadata().unwrap().ino();
        folder.run(&split).ok();
        let before = inode();
        folder.run(&split).ok();
        assert_eq!(inode(), before);

        let mut edited = folder.read(name);
        edited[100_000] ^= 1;
        folder.write(name, edited).run(&split).exits(2).says("--force");
    }
}

#[test]
fn feedback_pages_that_nobody_has_changed_are_written_again() {
    let folder = with_inputs();
    let judge = "judge set ./right.sh --feedback out";
    folder.run(judge).exits(0);
    folder.write("set/2.in", UVA).run(judge).exits(0);
    assert!(folder.text("out/right.sh.md").contains("2 of 2 tests"));
}

#[test]
fn the_manifest_of_a_dataset_that_is_gone_is_replaced_unless_it_was_edited() {
    let folder = Folder::new();
    let make = "dataset -o d.zip --tests 2 --max-rows 3 --max-cols 3 -q";
    folder.run(make).ok();
    folder.shell("rm d.zip").ok();
    folder.run(&format!("{make} --seed 1")).ok();
    folder.shell("rm d.zip").ok();
    let edited = folder.text("d.zip.manifest.json").replace("\"exact\"", "\"lines\"");
    folder.write("d.zip.manifest.json", &edited).run(make).exits(2).says("--force");
    assert_eq!(folder.text("d.zip.manifest.json"), edited);
    folder.run(&format!("{make} --force")).ok();
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = with_inputs();
    folder.write("hand", "mine").write("writable", "old");
    // Root may write any file, so the command runs as another user, from where that user can reach it.
    let mut words = program();
    let own_copy = folder.path("fieldsweep-copy").to_str().unwrap().to_owned();
    let original = std::mem::replace(words.last_mut().unwrap(), own_copy);
    folder
        .shell(&format!("cp '{original}' fieldsweep-copy; chmod -R a+rwX .; chmod a-w hand"))
        .ok();
    let run = |arguments: &str| {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(arguments.split(' ')).current_dir(folder.path("."));
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        Ran::of(command, b"")
    };
    for command in ["gen -o hand", "gen --answer hand", "solve in -o hand", "tidy in -o hand"] {
        run(command).exits(2).says("hand: cannot write: the file is read-only");
        assert_eq!(folder.text("hand"), "mine");
    }
    let recipe = "gen --recipe recipe.toml -o out -q";
    run(recipe).ok();
    folder.shell("chmod a-w out/a/1.ans; echo $'\\nseed = 1' >>recipe.toml").ok();
    let before = folder.tree("out");
    run(recipe).exits(2).says("1.ans: cannot write: the file is read-only");
    assert!(folder.tree("out") == before);

    run("solve in -o writable").ok();
    assert_eq!(folder.text("writable"), UVA_ANSWER);
}
