//! Building a source file once, with the compiler on the PATH. Compilers run under the same
//! supervision as programs, since a source can make one loop or fill the memory too.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::java;
use super::program::{Kind, Language, Program, split_words};
use super::runner::{DEFAULT_STACK, Executable, Runner, temporary_folder};
use super::supervisor::{Exit, Limits};
use crate::error::Error;
use crate::io::cleanup::{self, Temporary};
use crate::text::{escape, escape_path};

const LIMITS: Limits = Limits {
    wall_time: Duration::from_secs(120),
    cpu_time: Some(Duration::from_secs(60)),
    memory: Some(4 << 30),
};
/// The sanitizers keep about this many bytes for each that a program uses.
const SANITIZER_OVERHEAD: u64 = 4;
/// Checks the syntax, and prints the interpreter's own path, which may start faster than a shim.
const PYTHON_CHECK: &str = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); sys.stdout.buffer.write(sys.executable.encode())";

/// A program that can be run. Its files last as long as this does.
#[derive(Debug)]
pub(crate) struct Built {
    pub executable: Executable,
    /// The `NAME` of a file `NAME.in` that the source mentions.
    pub opens_file: Option<String>,
    _folder: Option<Temporary>,
}

/// The compiler's report, where it refused the source.
pub(crate) type Compiled = Result<Built, Vec<u8>>;

#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub runner: &'a Runner,
    pub sanitize: bool,
}

/// The words of an environment variable, or else those of `usual`.
fn words(variable: &str, usual: &str) -> Vec<OsString> {
    let text = std::env::var(variable)
        .ok()
        .filter(|text| !text.trim().is_empty())
        .unwrap_or_else(|| usual.to_owned());
    split_words(&text).unwrap_or_else(|| vec![text]).into_iter().map(OsString::from).collect()
}

fn command<const N: usize>(parts: [&dyn AsRef<std::ffi::OsStr>; N]) -> Vec<OsString> {
    parts.iter().map(|part| part.as_ref().to_owned()).collect()
}

impl Compiler<'_> {
    /// A missing compiler is an error, and not the program's fault.
    pub fn build(self, program: &Program) -> Result<Compiled, Error> {
        let (path, language) = match &program.kind {
            Kind::Command(words) => {
                return Ok(Ok(Built {
                    executable: Executable::new(words.clone()),
                    opens_file: None,
                    _folder: None,
                }));
            }
            Kind::Unclear(why) => return Ok(Err(format!("error: {why}").into_bytes())),
            Kind::Source(path, language) => (path, *language),
        };
        let read = || Ok((fs::read(path)?, std::path::absolute(path)?));
        let (text, path) =
            read().map_err(|cause| Error::io("read", cause).in_file(&*escape_path(path)))?;
        let folder = temporary_folder()?;
        let built = match language {
            Language::C | Language::Cpp => self.c_family(&path, language, folder.path()),
            Language::Python => self.python(&path, folder.path()),
            Language::Java => self.java(&text, folder.path()),
            Language::Rust => self.rust(&path, folder.path()),
        };
        let ready = |command| {
            let mut executable = Executable { own_folder: true, ..Executable::new(command) };
            executable.environment = vec![
                ("ONLINE_JUDGE".into(), "1".into()),
                ("ASAN_OPTIONS".into(), "detect_leaks=0".into()),
            ];
            executable.memory_factor =
                if self.sanitize && matches!(language, Language::C | Language::Cpp) {
                    SANITIZER_OVERHEAD
                } else {
                    1
                };
            Built { executable, opens_file: file_mentioned(&text), _folder: Some(folder) }
        };
        Ok(built.map_err(|error| error.in_file(&*program.name))?.map(ready))
    }

    /// Runs a compiler, and returns its standard output or its report.
    fn run(
        self,
        command: Vec<OsString>,
        folder: &Path,
        variable: &str,
    ) -> Result<Result<Vec<u8>, Vec<u8>>, Error> {
        let name = escape(command.first().map_or(b"", |word| word.as_encoded_bytes()));
        let environment =
            vec![("TMPDIR".into(), folder.into()), ("ONLINE_JUDGE".into(), "1".into())];
        let runner = Runner { limits: LIMITS, files: None, ..self.runner.clone() };
        let run = runner
            .run(&Executable { environment, ..Executable::new(command) }, |_| Ok(()), 1 << 20)
            .map_err(|error| {
                let message = format!(
                    "cannot build it with `{name}`: {}",
                    error.io_error().map_or(String::new(), ToString::to_string)
                );
                Error::usage(message)
                    .with_help(format_args!("install `{name}`, or name another in {variable}"))
            })?;
        Ok(match run.usage.exit {
            Exit::Success => Ok(run.output_start(4096)),
            Exit::Failure(_) => Err(run.stderr()),
            _ => Err(b"error: the compiler ran past its limits of time or memory".to_vec()),
        })
    }

    fn c_family(
        self,
        source: &Path,
        language: Language,
        folder: &Path,
    ) -> Result<Result<Vec<OsString>, Vec<u8>>, Error> {
        let (variable, usual, flags, name, old_standard) = match language {
            Language::C => {
                ("CC", if cfg!(windows) { "gcc" } else { "cc" }, "CFLAGS", "c", "-std=gnu99")
            }
            _ => (
                "CXX",
                if cfg!(windows) { "g++" } else { "c++" },
                "CXXFLAGS",
                "c++",
                "-std=gnu++11",
            ),
        };
        let program = folder.join("program").with_extension(std::env::consts::EXE_EXTENSION);
        let sanitizers = if self.sanitize {
            command([&"-g", &"-fsanitize=address,undefined", &"-fno-sanitize-recover=all"])
        } else {
            Vec::new()
        };
        let compile = |standard: Vec<OsString>| {
            let own = [command([&"-O2", &"-DONLINE_JUDGE"]), standard, sanitizers.clone()].concat();
            let files = command([&"-x", &name, &source, &"-o", &program, &"-lm"]);
            self.run(
                [
                    words(variable, usual),
                    own,
                    words("CPPFLAGS", ""),
                    words(flags, ""),
                    files,
                    words("LDFLAGS", ""),
                ]
                .concat(),
                folder,
                variable,
            )
        };
        let compiled = match compile(Vec::new())? {
            // Old programs call `gets`, which only the old standards have.
            Err(report) if memchr::memmem::find(&report, b"gets").is_some() => {
                compile(command([&old_standard]))?.or(Err(report))
            }
            compiled => compiled,
        };
        Ok(compiled.map(|_| command([&program])))
    }

    fn python(self, source: &Path, folder: &Path) -> Result<Result<Vec<OsString>, Vec<u8>>, Error> {
        let mut python = words("PYTHON", if cfg!(windows) { "python" } else { "python3" });
        // Isolated, so that a classmate's `random.py` next to the source is not imported.
        let checked = self.run(
            [python.clone(), command([&"-I", &"-c", &PYTHON_CHECK, &source])].concat(),
            folder,
            "PYTHON",
        )?;
        if let (Ok(Ok(path)), [first]) = (checked.as_deref().map(str::from_utf8), &mut python[..])
            && Path::new(path).is_file()
        {
            *first = path.into();
        }
        let copy = folder.join("main.py");
        cleanup::uninterrupted(|| fs::copy(source, &copy))
            .map_err(|cause| Error::io("copy it", cause))?;
        Ok(checked.map(|_| [python, command([&"-B", &copy])].concat()))
    }

    fn java(self, text: &[u8], folder: &Path) -> Result<Result<Vec<OsString>, Vec<u8>>, Error> {
        // Comments in another encoding would stop the compiler.
        let (text, ..) = encoding_rs::UTF_8.decode(text);
        let names = java::names(&text);
        let source = folder.join(format!("{}.java", names.file));
        if cleanup::uninterrupted(|| fs::write(&source, &*text)).is_err() {
            return Ok(Err(b"error: the name of the public class cannot name a file".to_vec()));
        }
        let compile = [
            words("JAVAC", "javac"),
            command([&"-J-XX:-UsePerfData", &"-encoding", &"UTF-8", &"-d", &folder, &source]),
        ]
        .concat();
        let memory = self.runner.limits.memory;
        let stack =
            format!("-Xss{}k", memory.unwrap_or(DEFAULT_STACK).clamp(1 << 20, 1 << 30) >> 10);
        let heap = Vec::from_iter(
            memory.map(|bytes| OsString::from(format!("-Xmx{}k", bytes.max(8 << 20) >> 10))),
        );
        let options = command([
            &"-XX:+UseSerialGC",
            &"-XX:-UsePerfData",
            &"-Dfile.encoding=UTF-8",
            &"-DONLINE_JUDGE=true",
            &stack,
            &"-cp",
            &folder,
            &names.main_class,
        ]);
        Ok(self
            .run(compile, folder, "JAVAC")?
            .map(|_| [words("JAVA", "java"), heap, options].concat()))
    }

    fn rust(self, source: &Path, folder: &Path) -> Result<Result<Vec<OsString>, Vec<u8>>, Error> {
        let program = folder.join("program").with_extension(std::env::consts::EXE_EXTENSION);
        let own = command([
            &"-O",
            &"--edition=2021",
            &"--cfg=ONLINE_JUDGE",
            &"--crate-name=program",
            &source,
            &"-o",
            &program,
        ]);
        Ok(self
            .run([words("RUSTC", "rustc"), own, words("RUSTFLAGS", "")].concat(), folder, "RUSTC")?
            .map(|_| command([&program])))
    }
}

/// The `NAME` of the first quoted `NAME.in` in a source.
fn file_mentioned(source: &[u8]) -> Option<String> {
    let quoted =
        source.split(|byte| b"\"'".contains(byte)).filter_map(|text| text.strip_suffix(b".in"));
    quoted
        .into_iter()
        .find(|name| !name.is_empty() && name.iter().all(u8::is_ascii_alphanumeric))
        .map(escape)
}
