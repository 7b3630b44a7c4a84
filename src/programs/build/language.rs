//! The languages that programs can be written in, and finding their toolchains.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use strum::{EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Language {
    C,
    #[strum(to_string = "cpp", serialize = "c++")]
    Cpp,
    #[strum(to_string = "python", serialize = "py")]
    Python,
    Java,
    Rust,
    #[strum(to_string = "javascript", serialize = "js")]
    JavaScript,
    Go,
}

/// A compiler or an interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::programs) struct Tool {
    /// The environment variable that names it, and its usual command.
    pub variable: &'static str,
    pub usual: &'static str,
    /// Arguments that make it print where it is really installed, since its command may be only a version
    /// manager's shim. The first line is the executable or its home, and the others are folders that it reads.
    probe: &'static [&'static str],
}

pub(in crate::programs) struct Row {
    extensions: &'static [&'static str],
    pub tool: Tool,
    /// The words that define where a program starts. Without them, any file that no other imports can be run.
    pub main: &'static [&'static str],
    /// Text that shows that a file is a unit test, and text that shows that it takes an argument.
    pub test_marks: &'static [&'static str],
    pub argument_marks: &'static [&'static str],
    /// The memory that its runtime may use, beside the limit.
    pub runtime_memory: u64,
    /// Whether judges often give it more time than C.
    pub is_slower: bool,
}

pub(in crate::programs) const JAVA: Tool = Tool { variable: "JAVA", usual: "java", probe: &[] };
const C_TESTS: &[&str] = &[
    "gtest/gtest.h",
    "catch.hpp",
    "catch2/",
    "doctest.h",
    "CUnit/",
    "unity.h",
    "<check.h>",
    "boost/test",
];
const PYTHON_PROBE: &str = "import site, sys; sys.stdout.buffer.write('\\n'.join([sys.executable, sys.prefix, sys.base_prefix, site.getusersitepackages()]).encode())";

/// One row for each [`Language`], in its order.
#[rustfmt::skip]
const TABLE: [Row; 7] = [
    Row {
        extensions: &["c"], tool: Tool { variable: "CC", usual: if cfg!(windows) { "gcc" } else { "cc" }, probe: &[] },
        main: &["main", "("], test_marks: C_TESTS, argument_marks: &["argv[1]"], runtime_memory: 0, is_slower: false,
    },
    Row {
        extensions: &["cpp", "cc", "cxx", "c++"], tool: Tool { variable: "CXX", usual: if cfg!(windows) { "g++" } else { "c++" }, probe: &[] },
        main: &["main", "("], test_marks: C_TESTS, argument_marks: &["argv[1]"], runtime_memory: 0, is_slower: false,
    },
    Row {
        extensions: &["py"], tool: Tool { variable: "PYTHON", usual: if cfg!(windows) { "python" } else { "python3" }, probe: &["-I", "-c", PYTHON_PROBE] },
        main: &[], test_marks: &["import unittest", "from unittest", "import pytest", "def test_", "setuptools"],
        argument_marks: &["argv[1]", "argparse"], runtime_memory: 0, is_slower: true,
    },
    Row {
        extensions: &["java"], tool: Tool { variable: "JAVAC", usual: "javac", probe: &[] },
        main: &["void", "main", "("], test_marks: &["junit.", "org.testng"], argument_marks: &["rgs[0]"], runtime_memory: 128 << 20, is_slower: true,
    },
    Row {
        extensions: &["rs"], tool: Tool { variable: "RUSTC", usual: "rustc", probe: &["--print", "sysroot"] },
        main: &["fn", "main", "("], test_marks: &[], argument_marks: &["env::args"], runtime_memory: 0, is_slower: false,
    },
    Row {
        extensions: &["js", "mjs", "cjs"], tool: Tool { variable: "NODE", usual: "node", probe: &["-p", "process.execPath"] },
        main: &[], test_marks: &["describe(", "node:test", "expect("], argument_marks: &["argv[2]"], runtime_memory: 64 << 20, is_slower: true,
    },
    Row {
        extensions: &["go"], tool: Tool { variable: "GO", usual: "go", probe: &["env", "GOROOT"] },
        main: &["func", "main", "("], test_marks: &["*testing.T"], argument_marks: &["os.Args[1]"], runtime_memory: 0, is_slower: false,
    },
];

/// A file's extension, in lower case.
pub(in crate::programs) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Language {
    pub(in crate::programs) fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = extension(path);
        Self::VARIANTS
            .iter()
            .copied()
            .find(|language| language.row().extensions.contains(&&*extension))
    }

    pub(in crate::programs) fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

/// The words of a command line, as a shell reads them. On Windows a backslash is part of a path.
pub(in crate::programs) fn split_words(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it can stand in.
    let hidden = if cfg!(windows) { line.replace('\\', "\0") } else { line.to_owned() };
    Some(shlex::split(&hidden)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// The words of an environment variable.
pub(in crate::programs) fn words(variable: &str) -> Vec<OsString> {
    let text = std::env::var(variable).unwrap_or_default();
    split_words(&text).unwrap_or_else(|| vec![text]).into_iter().map(OsString::from).collect()
}

/// A tool as this machine has it.
#[derive(Clone, Debug)]
pub(in crate::programs) struct Toolchain {
    pub command: Vec<OsString>,
    /// The folders that a sandbox must let it read.
    pub folders: Vec<PathBuf>,
}

/// What a word of a command names, or the installation whose `bin` that lies in, unless that is the user's whole home.
pub(in crate::programs) fn installation(word: &Path) -> Option<PathBuf> {
    let executable =
        if word.components().count() > 1 { word.to_owned() } else { which::which(word).ok()? };
    let home = std::env::home_dir().unwrap_or_default();
    let is_private = |folder: &&Path| home.starts_with(folder) || **folder == home.join(".local");
    let within = |path: PathBuf| {
        let top = path
            .parent()
            .filter(|bin| bin.ends_with("bin"))
            .and_then(Path::parent)
            .filter(|top| !is_private(top));
        top.map_or_else(|| path.clone(), Path::to_owned)
    };
    executable.canonicalize().map(within).ok()
}

impl Tool {
    /// It is looked for once. Only the tool itself runs for that, and never a user's source.
    pub fn find(self) -> Toolchain {
        static FOUND: LazyLock<Mutex<HashMap<Tool, Toolchain>>> = LazyLock::new(Mutex::default);
        FOUND
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(self)
            .or_insert_with(|| self.look_for())
            .clone()
    }

    fn look_for(self) -> Toolchain {
        let mut command = Some(words(self.variable))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| vec![self.usual.into()]);
        let probe = || {
            Command::new(&command[0])
                .args(&command[1..])
                .args(self.probe)
                .stdin(Stdio::null())
                .output()
                .ok()
        };
        let printed = if self.probe.is_empty() {
            None
        } else {
            probe().filter(|output| output.status.success())
        };
        let printed = printed
            .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
            .unwrap_or_default();
        let mut folders: Vec<PathBuf> =
            printed.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
        let real = folders
            .first()
            .into_iter()
            .flat_map(|first| [first.clone(), first.join("bin").join(self.usual)])
            .find(|path| path.is_file());
        let typed = Path::new(&command[0]);
        // A relative path must be found from a run's own folder too.
        if let Some(path) = real
            && command.len() == 1
        {
            command[0] = path.into();
        } else if typed.components().count() > 1
            && let Ok(path) = std::path::absolute(typed)
        {
            command[0] = path.into();
        }
        folders.extend(command.iter().filter_map(|word| installation(word.as_ref())));
        Toolchain { command, folders }
    }
}
