//! The languages that programs can be written in, and what is known of each.

use std::path::Path;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::toolchain::Tool;
use crate::model::text::escape;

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

impl Language {
    /// The language that the extension of `path` stands for.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        // Only here does the letter case matter, as it does to compilers.
        if path.as_ref().extension().is_some_and(|extension| extension == "C") {
            return Some(Self::Cpp);
        }
        let extension = extension(path);
        let has_extension = |language: &Self| language.facts().extensions.contains(&&*extension);
        Self::VARIANTS.iter().copied().find(has_extension)
    }

    /// Whether judges often give it more time than C.
    pub fn is_slow(self) -> bool {
        self.facts().is_slow
    }

    /// Whether it is built with the address and undefined-behaviour sanitizers, if those are wanted.
    pub fn has_sanitizers(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether a compiler builds its programs. The others are scripts.
    pub fn is_compiled(self) -> bool {
        self.facts().main_tokens.is_some()
    }

    /// The first line in which its compiler or interpreter states its version.
    pub fn tool_version(self) -> Option<String> {
        let argument = if self == Self::Go { "version" } else { "--version" };
        let printed = self.facts().tool.ask(&[argument])?;
        Some(escape(printed.lines().next()?.trim().as_bytes()))
    }

    pub(super) fn facts(self) -> &'static LanguageFacts {
        match self {
            Self::C => &C,
            Self::Cpp => &CPP,
            Self::Python => &PYTHON,
            Self::Java => &JAVA,
            Self::Rust => &RUST,
            Self::JavaScript => &JAVASCRIPT,
            Self::Go => &GO,
        }
    }
}

/// Whether `path` is named like a source in a language that cannot be run.
pub(crate) fn is_in_other_language(path: impl AsRef<Path>) -> bool {
    const EXTENSIONS: [&str; 10] =
        ["cs", "hs", "ipynb", "kt", "pas", "php", "rb", "scala", "swift", "ts"];
    EXTENSIONS.contains(&extension(path).as_str())
}

/// Whether `path` is named like an archive, of which only a zip can be opened.
pub(crate) fn is_archive(path: impl AsRef<Path>) -> bool {
    const EXTENSIONS: [&str; 7] = ["7z", "gz", "jar", "rar", "tar", "tgz", "zip"];
    EXTENSIONS.contains(&extension(path).as_str())
}

/// Whether `path` is named like an archive of sources that cannot be opened, such as a `.rar`.
pub(super) fn is_closed_archive(path: &str) -> bool {
    matches!(extension(path).as_str(), "7z" | "rar" | "tar" | "tgz") || path.ends_with(".tar.gz")
}

/// A file's extension, in lower case. It is empty if the file has none.
pub(crate) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// How to recognise the sources of one language, and what its programs need.
pub(super) struct LanguageFacts {
    extensions: &'static [&'static str],
    /// Its compiler or interpreter.
    pub tool: Tool,
    /// The tokens that define the function at which a program starts. A language of scripts has
    /// none, and there any file can be run.
    pub main_tokens: Option<&'static [&'static str]>,
    /// The bytes that its runtime may use beside the memory limit.
    pub runtime_memory: u64,
    is_slow: bool,
}

const C: LanguageFacts = LanguageFacts {
    extensions: &["c"],
    tool: Tool {
        variable: "CC",
        default_command: if cfg!(windows) { "gcc" } else { "cc" },
        query: &[],
    },
    main_tokens: Some(&["main", "("]),
    runtime_memory: 0,
    is_slow: false,
};

const CPP: LanguageFacts = LanguageFacts {
    extensions: &["cpp", "cc", "cxx", "c++"],
    tool: Tool {
        variable: "CXX",
        default_command: if cfg!(windows) { "g++" } else { "c++" },
        query: &[],
    },
    ..C
};

/// A virtual environment's own folder is not among these paths, since it may be the course's too.
const PYTHON_QUERY: &str = "import site, sys; \
    paths = [sys.executable, site.getusersitepackages(), sys.base_prefix]; \
    paths += [sys.prefix + '/pyvenv.cfg'] + sys.path; \
    sys.stdout.buffer.write('\\n'.join(paths).encode())";

const PYTHON: LanguageFacts = LanguageFacts {
    extensions: &["py"],
    tool: Tool {
        variable: "PYTHON",
        default_command: if cfg!(windows) { "python" } else { "python3" },
        query: &["-I", "-c", PYTHON_QUERY],
    },
    main_tokens: None,
    runtime_memory: 0,
    is_slow: true,
};

const JAVA: LanguageFacts = LanguageFacts {
    extensions: &["java"],
    tool: Tool { variable: "JAVAC", default_command: "javac", query: &[] },
    main_tokens: Some(&["void", "main", "("]),
    runtime_memory: 128 << 20,
    is_slow: true,
};

const RUST: LanguageFacts = LanguageFacts {
    extensions: &["rs"],
    tool: Tool { variable: "RUSTC", default_command: "rustc", query: &["--print", "sysroot"] },
    main_tokens: Some(&["fn", "main", "("]),
    runtime_memory: 0,
    is_slow: false,
};

const JAVASCRIPT: LanguageFacts = LanguageFacts {
    extensions: &["js", "mjs", "cjs"],
    tool: Tool { variable: "NODE", default_command: "node", query: &["-p", "process.execPath"] },
    main_tokens: None,
    runtime_memory: 64 << 20,
    is_slow: true,
};

const GO: LanguageFacts = LanguageFacts {
    extensions: &["go"],
    tool: Tool { variable: "GO", default_command: "go", query: &["env", "GOROOT"] },
    main_tokens: Some(&["func", "main", "("]),
    runtime_memory: 0,
    is_slow: false,
};
