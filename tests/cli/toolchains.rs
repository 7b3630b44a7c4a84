//! A toolchain's faults are not a student's. `scripts/check-programs.sh` adds C++, Java and Go.

use crate::submissions::{CALL_SOLVER, rows, with_solver};
use crate::support::Folder;

/// Writes an executable shell script.
fn write_tool(folder: &Folder, name: &str, script: &str) {
    folder.write(name, format!("#!/bin/sh\n{script}\n"));
    folder.shell(&format!("chmod +x {name}")).ok();
}

#[test]
fn rust_is_built_in_its_packages_edition_or_the_newest_that_builds_it() {
    let folder = Folder::new();
    folder.write("d/1.in", "1 1\n*\n0 0\n");
    let with_main =
        |statement: &str| format!("fn main() {{ {statement} println!(\"Field #1:\\n*\"); }}");
    let needs_2024 = with_main("if let Some(a) = Some(1) && a > 1 { return; }");
    let needs_older = with_main("let gen = 1; assert_eq!(gen, 1);");
    let package = |rest: &str| format!("[package]\nname = 'mines'\n{rest}");

    folder.write("class/a/Cargo.toml", package("edition = '2024'"));
    folder.write("class/a/src/main.rs", &needs_2024);
    folder.write("class/b/Cargo.toml", package("edition = '2021'"));
    folder.write("class/b/src/main.rs", &needs_2024);
    folder.write("class/c/Cargo.toml", package("edition = '2021'\n[dependencies]\nrand = '0.9'"));
    folder.write("class/c/src/main.rs", with_main("rand::random::<u8>();"));
    folder.write("class/d.rs", &needs_2024).write("class/e.rs", needs_older);

    let report = folder.run("judge d class --json").exits(1).json();
    let expected = [
        "a|100.0|accepted|1",
        "b|0.0|compile error|0",
        "c|null|not run|0",
        "d.rs|100.0|accepted|1",
        "e.rs|100.0|accepted|1",
    ];
    assert_eq!(rows(&report, "passed"), expected);
}

#[test]
fn a_capital_c_is_cpp_whose_standard_is_asked_for_once_and_whose_messages_are_english() {
    let (folder, solver) = with_solver();
    folder.write("class/a.C", format!("{solver}{CALL_SOLVER}"));
    folder.write("class/b.C", format!("{solver}{CALL_SOLVER}"));

    // This stands for a C++ compiler that knows only C++20, and refuses the rest in Chinese.
    let log = folder.path("log");
    let script = format!(
        r#"case "$*" in
            *" -E "*) echo "$1" >>{}; [ "$1" = -std=gnu++2a ] && exit 0;;
            *-std=gnu++2a*)
                as_c=$(echo "$@" | sed 's/-std=gnu++2a//; s/-x c++/-x c/')
                [ "$LC_ALL" = C ] && exec cc $as_c;;
        esac
        echo 错误 >&2; exit 1"#,
        log.display()
    );
    write_tool(&folder, "tools/cxx", &script);

    folder.shell("CXX=tools/cxx fieldsweep judge d class").ok();
    assert_eq!(folder.text("log").matches("-std=gnu++2c").count(), 1);
}

#[test]
fn what_this_machines_tools_lack_gives_no_score() {
    let (folder, solver) = with_solver();
    folder.write("class/a.c", format!("#include <no-such-header.h>\n{solver}{CALL_SOLVER}"));
    folder.write("class/b.go", "package main");
    folder.write("class/c.java", "class Main { public static void main(String[] a) {} }");
    folder.write("class/d.java", "void main() {}");

    write_tool(&folder, "tools/go", "echo 'go: go.mod requires go >= 1.24' >&2; exit 1");
    write_tool(&folder, "tools/javac", r#"case "$*" in *--release* | */d.java) exit 1;; esac"#);
    write_tool(
        &folder,
        "tools/java",
        "printf '\\tjava.lang.UnsupportedClassVersionError' >&2; exit 1",
    );

    let tools = "GO=tools/go JAVAC=tools/javac JAVA=tools/java";
    let rows =
        rows(&folder.shell(&format!("{tools} fieldsweep judge d class --json")).json(), "note");
    let reasons = ["no-such-header.h", "requires go", "UnsupportedClassVersionError", "Java 25"];
    assert_eq!(rows.len(), reasons.len());
    for (row, reason) in rows.iter().zip(reasons) {
        assert!(row.contains("|null|not run|") && row.contains(reason), "{row}");
    }
}
