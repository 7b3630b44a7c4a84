//! Building a source file once, with the compiler on the PATH. Compilers run under the same
//! supervision as programs, since a source can make one loop or fill the memory too.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::java;
use super::program::{Kind, Language, Program, split_words};
use super::runner::{DEFAULT_STACK, Executable, Runner, temporary_folder};
use super::supervisor::{Exit, RunLimits};
use crate::compress::{SIGNATURE_LEN, packed_kind};
use crate::model::error::Error;
use crate::model::text::{escape, escape_path};
use crate::output::cleanup::{self, Temporary};

const LIMITS: RunLimits = RunLimits {
    wall_time: Duration::from_secs(120),
    cpu_time: Some(Duration::from_secs(60)),
    memory: Some(4 << 30),
};
/// The sanitizers keep about this many bytes for each that a program uses.
const SANITIZER_OVERHEAD: u64 = 4;
/// What the JVM may use beside its heap.
const JVM_MEMORY: u64 = 128 << 20;
const PAST_LIMITS: &[u8] = b"error: the compiler ran past its limits of time or memory";
/// The standards to try in turn. Of each list, only the first that the compiler knows is tried. An
/// empty one is the compiler's default, and the last is for old programs, which call `gets`.
const CPP_STANDARDS: [&[&str]; 3] =
    [&["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"], &[""], &["-std=gnu++11"]];
/// The newest C changes the meaning of some old programs, so it comes after the default.
const C_STANDARDS: [&[&str]; 3] = [&[""], &["-std=gnu2x"], &["-std=gnu99"]];
/// Checks the syntax, and prints the interpreter's own path, which may start faster than a shim.
const PYTHON_CHECK: &str = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); sys.stdout.buffer.write(sys.executable.encode())";

/// A program that can be run. Its files last as long as this does.
#[derive(Debug)]
pub(crate) struct Built {
    pub executable: Executable,
    /// The `NAME` of a file `NAME.in` that the source mentions.
    pub opens_file: Option<String>,
    pub build_command: Option<String>,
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
    let mut words: Vec<OsString> =
        split_words(&text).unwrap_or_else(|| vec![text]).into_iter().map(OsString::from).collect();
    // An interpreter that is given by a relative path must be found from a run's own folder too.
    if let Some(first) = words
        .first_mut()
        .filter(|first| Path::new(first).components().count() > 1 && Path::new(first).is_file())
    {
        *first = std::path::absolute(&*first).map_or(first.clone(), OsString::from);
    }
    words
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
                    executable: self
                        .user_command(words)
                        .map_err(|error| error.in_file(&*program.name))?,
                    opens_file: None,
                    build_command: None,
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
            executable.runtime_memory = if language == Language::Java { JVM_MEMORY } else { 0 };
            Built {
                executable,
                opens_file: file_mentioned(&text),
                build_command: fs::read_to_string(folder.path().join("command")).ok(),
                _folder: Some(folder),
            }
        };
        Ok(built.map_err(|error| error.in_file(&*program.name))?.map(ready))
    }

    /// A command as the user typed it. One that reads and writes named files runs in a folder of its
    /// own, so its words must be made to work from there.
    fn user_command(self, words: &[OsString]) -> Result<Executable, Error> {
        let mut executable = Executable::new(words.to_vec());
        let mut has_program = false;
        for (index, word) in executable.command.iter_mut().enumerate() {
            let path = PathBuf::from(&*word);
            if !path.is_file() || (index == 0 && path.components().count() == 1) {
                continue;
            } else if index == 0 {
                refuse_archive(&path)?;
            }
            let Some(name) = &self.runner.files else { continue };
            let names: Vec<_> =
                path.components().filter(|part| *part != Component::CurDir).collect();
            if matches!(names[..], [only] if ["in", "out"].iter().any(|end| only.as_os_str() == &*format!("{name}.{end}")))
            {
                continue;
            }
            // The program stays where it is, beside what it imports. It gets a copy of any other
            // file, so that it cannot overwrite the user's.
            let is_program =
                !std::mem::replace(&mut has_program, true) || Language::of(&path).is_some();
            if is_program || !names.iter().all(|part| matches!(part, Component::Normal(_))) {
                *word =
                    std::path::absolute(&path).map_err(|cause| Error::io("find it", cause))?.into();
            } else {
                executable.copied_files.push(path);
            }
        }
        Ok(executable)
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
        _ = fs::write(folder.join("command"), crate::model::text::command_line(command.clone()));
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
            _ => Err(PAST_LIMITS.to_vec()),
        })
    }

    fn c_family(
        self,
        source: &Path,
        language: Language,
        folder: &Path,
    ) -> Result<Result<Vec<OsString>, Vec<u8>>, Error> {
        let (variable, usual, flags, name, standards) = match language {
            Language::C => {
                ("CC", if cfg!(windows) { "gcc" } else { "cc" }, "CFLAGS", "c", &C_STANDARDS[..])
            }
            _ => (
                "CXX",
                if cfg!(windows) { "g++" } else { "c++" },
                "CXXFLAGS",
                "c++",
                &CPP_STANDARDS[..],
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
        let mut first_report = None;
        for alternatives in standards {
            for standard in *alternatives {
                match compile(standard.split_whitespace().map(OsString::from).collect())? {
                    Ok(_) => return Ok(Ok(command([&program]))),
                    Err(report) if report == PAST_LIMITS => return Ok(Err(report)),
                    // The compiler does not know this standard.
                    Err(report)
                        if !standard.is_empty()
                            && memchr::memmem::find(
                                report.split(|&byte| byte == b'\n').next().unwrap_or_default(),
                                standard.as_bytes(),
                            )
                            .is_some() => {}
                    Err(report) => {
                        first_report.get_or_insert(report);
                        break;
                    }
                }
            }
        }
        Ok(Err(first_report.unwrap_or_default()))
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
            command([
                &"-J-XX:-UsePerfData",
                &"-encoding",
                &"UTF-8",
                &"-cp",
                &folder,
                &"-d",
                &folder,
                &source,
            ]),
        ]
        .concat();
        let memory = self.runner.limits.memory;
        let stack =
            format!("-Xss{}k", memory.unwrap_or(DEFAULT_STACK).clamp(1 << 20, 1 << 30) >> 10);
        // The heap is the limit. Its young generation is small, so that one array can fill most of it.
        let heap = memory.map(|bytes| bytes.max(8 << 20) >> 10);
        let heap = heap.map_or(Vec::new(), |kib| {
            command([&format!("-Xmx{kib}k"), &format!("-Xmn{}k", (kib / 16).max(1024))])
        });
        let options = command([
            &"-XX:+ExitOnOutOfMemoryError",
            &"-XX:+DisplayVMOutputToStderr",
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

/// An archive is never executed, since the system might hand it to a shell.
fn refuse_archive(path: &Path) -> Result<(), Error> {
    let mut start = Vec::new();
    let _ = fs::File::open(path)
        .and_then(|file| file.take(SIGNATURE_LEN as u64).read_to_end(&mut start));
    let is_named_zip = path.extension().is_some_and(|last| last.eq_ignore_ascii_case("zip"));
    match packed_kind(&start).or(is_named_zip.then_some("a zip archive")) {
        Some(kind) => Err(Error::usage(format_args!("found {kind}, expected a program"))
            .with_help("unpack it, and give its folder")),
        None => Ok(()),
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
