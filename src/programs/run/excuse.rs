//! Recognising a failure that this machine's tools or the sandbox caused, and not the program.
//!
//! Such a failure gives no score. A program can print these messages itself, but gains no points by
//! that.

use crate::model::text::escape;

/// A line is quoted up to this many characters.
const MAX_QUOTED_CHARS: usize = 160;

const INSTALL: &str = "install what it needs, and judge it again";

/// Why a failure is not the program's fault.
#[derive(Clone, Debug)]
pub(crate) struct Excuse {
    pub reason: String,
    /// What the user can do about it.
    pub remedy: &'static str,
}

impl Excuse {
    /// The excuse of a program that needs something which this machine lacks.
    pub fn of_machine(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: INSTALL }
    }
}

/// A cause, and the texts by which tools report it.
struct Cause {
    reason: &'static str,
    remedy: &'static str,
    texts: &'static [&'static str],
}

const MISSING_LIBRARY: Cause = Cause {
    reason: "it needs a library or a file that is not here",
    remedy: "if that is a library, install it, and otherwise grade it by hand",
    texts: &[
        "ModuleNotFoundError",
        "Cannot find module",
        "Cannot find package",
        "no required module provides package",
        "missing go.sum entry",
        "module lookup disabled",
        "is not in GOROOT",
        "is not in std",
        "error while loading shared libraries",
    ],
};

/// A program that cannot open a file prints the same, so these count only from a compiler.
const MISSING_HEADER: Cause = Cause {
    texts: &[
        ": No such file or directory",
        "' file not found",
        // Java says the same of a mistyped name, but then quotes no import.
        " does not exist\nimport ",
        "unresolved import",
        "unlinked crate",
        "not defined at compile time",
    ],
    ..MISSING_LIBRARY
};

const MISSING_DATA: Cause = Cause {
    reason: "it opens a file that is not in the empty folder where it runs",
    remedy: "run it by hand, or give `--ignore-exit-code` if its answer is written by then",
    texts: &["No such file or directory", "no such file or directory", "NoSuchFileException"],
};

const OLD_TOOLCHAIN: Cause = Cause {
    reason: "it needs a newer version of its language's tools",
    remedy: INSTALL,
    texts: &[
        "UnsupportedClassVersionError",
        "preview feature",
        "go.mod requires go",
        "module requires Go",
        "errors parsing go.mod",
        "argument for `--edition` must be",
        "is unstable and only available with -Z",
    ],
};

/// Features that many students have, and that an older or another compiler reports as mistakes.
const OTHER_COMPILER: Cause = Cause {
    reason: "it may be written for a newer compiler, or for one on Windows or a Mac",
    remedy: "build it by hand, or with a newer version",
    texts: &[
        "scanf_s",
        "fopen_s",
        "freopen_s",
        "gets_s",
        "printf_s",
        "strcpy_s",
        // Compilers and linkers quote a function's name, which tells it from `my_itoa`.
        "'itoa'",
        "`itoa'",
        "undefined reference to `max'",
        "undefined reference to `min'",
        // Another library's headers include each other, and C23 needs none for `bool`.
        "is defined in header '<",
        // Python 3.12 allows more within the braces.
        "SyntaxError: f-string",
        "after line continuation character",
        // Go 1.22 can range over a number.
        "cannot range over",
        // Java 21 gives these methods to every list, and Java 25 has the class `IO`.
        "method addLast(",
        "method getFirst()",
        "method getLast()",
        "method removeLast()",
        "variable IO",
    ],
};

const PYTHON_2: Cause = Cause {
    reason: "it may be written for Python 2",
    remedy: "grade it by hand",
    texts: &[
        "Missing parentheses in call to 'print'",
        "name 'raw_input' is not defined",
        "name 'xrange' is not defined",
    ],
};

const SPARE_COPY: Cause = Cause {
    reason: "two of its files define the same name",
    remedy: "if one is a spare copy, remove it, and otherwise grade it by hand",
    texts: &["multiple definition of", "duplicate symbol"],
};

const NO_MAIN: Cause = Cause {
    reason: "this version of Java finds no `main` in it",
    remedy: "look at its `main`, which may need Java 25",
    texts: &["Main method not found", "Main method is not static"],
};

const SANDBOX: Cause = Cause {
    reason: "it does something that the sandbox does not allow",
    remedy: "read it, and if it is harmless, judge it with `--no-sandbox`",
    texts: &[
        "Permission denied",
        "permission denied",
        "Operation not permitted",
        "operation not permitted",
        "AccessDeniedException",
        // Before Linux 5.19, Landlock lets no file be moved to another folder.
        "cross-device link",
    ],
};

/// Why a compiler's `report` is not the fault of the source, if it is not.
pub(crate) fn for_compiler(report: &[u8], is_confined: bool) -> Option<Excuse> {
    find(report, &[MISSING_HEADER, OTHER_COMPILER, SPARE_COPY])
        .or_else(|| for_program(report, is_confined))
}

/// Why a program that failed with `stderr` is not at fault, if it is not.
pub(crate) fn for_program(stderr: &[u8], is_confined: bool) -> Option<Excuse> {
    if is_confined && let Some(refusal) = find(stderr, &[SANDBOX]) {
        return Some(refusal);
    }
    find(stderr, &[OLD_TOOLCHAIN, PYTHON_2, MISSING_LIBRARY, NO_MAIN])
}

/// The excuse of a program that failed with `stderr` for lack of a file, such as one of its own.
pub(crate) fn for_missing_data(stderr: &[u8]) -> Option<Excuse> {
    find(stderr, &[MISSING_DATA])
}

/// The excuse of a confined program that calls `tmpfile`. That fails without a message.
pub(crate) fn for_tmpfile() -> Excuse {
    Excuse { reason: format!("{} (tmpfile)", SANDBOX.reason), remedy: SANDBOX.remedy }
}

/// The excuse of a source that has no `main`, and may be meant to be called by other code.
pub(crate) fn for_only_functions() -> Excuse {
    Excuse { reason: "it has no `main`".to_owned(), remedy: "grade it by hand" }
}

/// The excuse of a program that could be built with either of two files, which have these names.
pub(crate) fn for_two_versions(first: &str, second: &str) -> Excuse {
    let reason = format!("{first} and {second} may be two versions of one source");
    Excuse { reason, remedy: SPARE_COPY.remedy }
}

/// Whether a linker's `report` says that a name is defined twice.
pub(crate) fn reports_duplicate_name(report: &[u8]) -> bool {
    find(report, &[SPARE_COPY]).is_some()
}

/// The first of `causes` that `stderr` shows, with the line that shows it.
fn find(stderr: &[u8], causes: &[Cause]) -> Option<Excuse> {
    let stderr = String::from_utf8_lossy(stderr);
    let messages = messages_in(&stderr).collect::<Vec<_>>().join("\n");

    for Cause { reason, remedy, texts } in causes {
        let Some(offset) = texts.iter().find_map(|text| messages.find(text)) else { continue };
        let line_start = messages[..offset].rfind('\n').map_or(0, |line_feed| line_feed + 1);
        let line = messages[line_start..].lines().next().unwrap_or_default();
        return Some(Excuse { reason: format!("{reason} ({})", quote(line)), remedy });
    }
    None
}

/// The lines of `stderr` that are a tool's own messages. Tools indent a trace, and the lines that
/// they quote from a source.
pub(crate) fn messages_in(stderr: &str) -> impl Iterator<Item = &str> {
    let is_indented = |line: &str| line.starts_with(' ') || line.starts_with("\tat ");
    // Java's compiler also indents the name that it cannot find.
    let is_message = move |line: &&str| !is_indented(line) || line.starts_with("  symbol:");
    stderr.lines().filter(|line| !line.is_empty()).filter(is_message)
}

/// The start of a `line` that a program printed, escaped for a note.
pub(crate) fn quote(line: &str) -> String {
    let start: String = line.trim().chars().take(MAX_QUOTED_CHARS).collect();
    escape(start.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_own_limits_are_told_from_a_fault_in_the_source() {
        for (report, expected) in [
            ("a.c:1:10: fatal error: conio.h: No such file or directory", Some("a library")),
            ("A.java:1: error: package a.b does not exist\nimport a.b.C;", Some("a library")),
            ("A.java:3: error: package system does not exist\n    system.out.print(1);", None),
            ("error[E0432]: unresolved import `itertools`", Some("a library")),
            ("go: go.mod requires go >= 1.24 (running go 1.22.2)", Some("a newer version")),
            ("a.c:(.text+0x1): undefined reference to `scanf_s'", Some("on Windows")),
            ("a.cpp:9:1: error: 'itoa' was not declared in this scope", Some("on Windows")),
            ("a.c:(.text+0x1): undefined reference to `itoa'", Some("on Windows")),
            ("a.c:(.text+0x1): undefined reference to `max'", Some("on Windows")),
            ("a.cpp:2:1: note: 'memset' is defined in header '<cstring>'", Some("a Mac")),
            ("itoa.c:2:1: error: conflicting types for 'my_itoa'", None),
            ("NameError: name 'xrange' is not defined", Some("Python 2")),
            ("NameError: name 'raw_input' is not defined", Some("Python 2")),
            ("SyntaxError: unexpected character after line continuation character", Some("newer")),
            ("SyntaxError: f-string: unmatched '['", Some("a newer compiler")),
            ("error: cannot find symbol\n  symbol:   method getFirst()", Some("a newer compiler")),
            ("SyntaxError: Missing parentheses in call to 'print'.", Some("Python 2")),
            ("error: cannot find symbol\n  symbol:   method prnt()", None),
            ("ms_old.c:(.text+0x0): multiple definition of `solve'", Some("the same name")),
            ("error: failed to write lib.rmeta: Invalid cross-device link", Some("the sandbox")),
            ("a.c:3:1: error: expected ';'\n    3 | puts(\"Permission denied\")", None),
        ] {
            let excuse = for_compiler(report.as_bytes(), true).map(|excuse| excuse.reason);
            match expected {
                Some(part) => assert!(excuse.unwrap().contains(part), "{report}"),
                None => assert_eq!(excuse, None),
            }
        }
    }

    #[test]
    fn only_a_confined_program_can_blame_the_sandbox() {
        let stderr = b"PermissionError: [Errno 13] Permission denied: '/x'";
        assert!(for_program(stderr, true).unwrap().reason.ends_with("Permission denied: '/x')"));
        assert!(for_program(stderr, false).is_none());
        assert!(for_program(b"mines.txt: No such file or directory", true).is_none());
    }
}
