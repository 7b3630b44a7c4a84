//! The commands that build and run a program in each language.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::java;
use super::language::{JAVA, Language, words};
use super::project::{Project, Source};
use crate::output::{cleanup, folder_of};
use crate::programs::run::runner::DEFAULT_STACK;

/// The standards to try in turn. Of each list, only the first that the compiler knows is tried. An
/// empty one is the compiler's default, and the last is for old programs, which call `gets`.
const CPP_STANDARDS: [&[&str]; 3] =
    [&["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"], &[""], &["-std=gnu++11"]];
/// The newest C changes the meaning of some old programs, so it comes after the default.
const C_STANDARDS: [&[&str]; 3] = [&[""], &["-std=gnu2x"], &["-std=gnu99"]];
/// It prints the warnings of the source too.
const PYTHON_CHECK: &str =
    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

type Words = Vec<OsString>;

fn command<const N: usize>(parts: [&dyn AsRef<OsStr>; N]) -> Words {
    parts.iter().map(|part| part.as_ref().to_owned()).collect()
}

/// How to build and run one entry point.
#[derive(Default)]
pub(super) struct Recipe {
    /// The arguments of a step that comes first, where there is one.
    pub preparation: Option<Words>,
    /// The ways to build it, which are tried in turn. Each has one or more forms, of which only the first that
    /// the compiler understands is tried.
    pub attempts: Vec<Vec<BuildStep>>,
    /// The folder to build in, if it matters.
    pub build_folder: Option<PathBuf>,
    pub environment: Vec<(OsString, OsString)>,
    pub run: Words,
    /// Any more folders that building or running reads.
    pub folders: Vec<PathBuf>,
}

pub(super) struct BuildStep {
    pub arguments: Words,
    /// A flag that an older compiler would complain of.
    pub standard: &'static str,
}

fn one_way(arguments: Words) -> Vec<BuildStep> {
    vec![BuildStep { arguments, standard: "" }]
}

/// What a recipe is made from.
pub(super) struct Ingredients<'a> {
    pub project: &'a Project,
    pub entry: &'a Source,
    /// An empty folder for what is built.
    pub output: &'a Path,
    pub sanitize: bool,
    pub memory: Option<u64>,
}

impl Ingredients<'_> {
    pub fn recipe(&self) -> std::io::Result<Recipe> {
        match self.entry.language {
            Language::C => Ok(self.c_family("CFLAGS", &C_STANDARDS)),
            Language::Cpp => Ok(self.c_family("CXXFLAGS", &CPP_STANDARDS)),
            Language::Python => self.python(),
            Language::Java => self.java(),
            Language::Rust => Ok(self.rust()),
            Language::JavaScript => {
                Ok(self
                    .interpreted(command([&"--check", &self.source()]), command([&self.source()])))
            }
            Language::Go => Ok(self.go()),
        }
    }

    fn source(&self) -> PathBuf {
        self.project.folder.join(&self.entry.path)
    }

    fn executable(&self) -> PathBuf {
        self.output.join("program").with_extension(std::env::consts::EXE_EXTENSION)
    }

    fn interpreted(&self, check: Words, arguments: Words) -> Recipe {
        Recipe {
            attempts: vec![one_way(check)],
            run: [self.entry.language.row().tool.find().command, arguments].concat(),
            ..Recipe::default()
        }
    }

    /// The other sources are linked in: all of them, or else those whose headers it includes, or else none.
    fn c_family(&self, flags: &str, standards: &[&[&'static str]]) -> Recipe {
        let Self { project, entry, .. } = *self;
        let is_included = |other: &Source| {
            let name = format!("{}\"", other.path.file_name().unwrap_or_default().display());
            project.sources.iter().any(|source| {
                source.text.lines().any(|line| line.contains("#include") && line.contains(&name))
            })
        };
        let all: Vec<&Source> = project
            .others(entry)
            .filter(|other| !other.has_main() && !is_included(other))
            .collect();
        let by_header = all.iter().copied().filter(|other| entry.imports(&other.stem())).collect();
        let mut choices = vec![all, by_header, Vec::new()];
        choices.dedup_by_key(|choice| choice.len());

        let (user_flags, linker_flags) =
            ([words("CPPFLAGS"), words(flags)].concat(), words("LDFLAGS"));
        let mut own = command([&"-O2", &"-DONLINE_JUDGE"]);
        own.extend(user_flags.is_empty().then(|| "-Wall".into()));
        own.extend(
            ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
                .iter()
                .filter(|_| self.sanitize)
                .map(OsString::from),
        );
        own.extend(
            project
                .folders
                .iter()
                .take(64)
                .filter(|_| project.folders.len() > 1)
                .flat_map(|folder| command([&"-idirafter", folder])),
        );
        let step = |others: &[&Source], standard: &'static str| {
            let file = |source: &&Source| {
                command([
                    &"-x",
                    &if source.language == Language::C { "c" } else { "c++" },
                    &project.folder.join(&source.path),
                ])
            };
            let files = [entry].iter().chain(others).flat_map(file).collect();
            let chosen = standard.split_whitespace().map(OsString::from).collect();
            let arguments = [
                own.clone(),
                chosen,
                user_flags.clone(),
                files,
                command([&"-o", &self.executable(), &"-lm"]),
                linker_flags.clone(),
            ];
            BuildStep { arguments: arguments.concat(), standard }
        };
        let attempts = standards.iter().flat_map(|forms| {
            choices.iter().map(|others| forms.iter().map(|form| step(others, form)).collect())
        });
        let named = user_flags.iter().chain(&linker_flags).filter_map(|flag| flag.to_str());
        let folders = named
            .map(|flag| PathBuf::from(flag.trim_start_matches("-I").trim_start_matches("-L")))
            .filter(|path| path.exists())
            .collect();
        Recipe {
            attempts: attempts.collect(),
            run: command([&self.executable()]),
            folders,
            ..Recipe::default()
        }
    }

    fn python(&self) -> std::io::Result<Recipe> {
        // It is isolated, so that a `random.py` beside the source is not imported by the check.
        let (source, check) =
            (self.source(), command([&"-I", &"-c", &PYTHON_CHECK, &self.source()]));
        let mut search: Vec<PathBuf> = source
            .ancestors()
            .skip(1)
            .take(self.entry.path.components().count())
            .map(Path::to_owned)
            .collect();
        let package = folder_of(&source)
            .file_name()
            .filter(|_| self.entry.text.lines().any(|line| line.starts_with("from .")));
        let arguments = if self.project.sources.len() == 1 {
            // Under its own name, a lone `random.py` would import itself.
            let copy = self.output.join("main.py");
            search.clear();
            cleanup::uninterrupted(|| fs::copy(&source, &copy)).map(|_| command([&"-B", &copy]))?
        } else if let Some(package) = package {
            search.insert(0, folder_of(folder_of(&source)).to_owned());
            command([&"-B", &"-m", &format!("{}.{}", package.display(), self.entry.stem())])
        } else {
            command([&"-B", &source])
        };
        // The sandbox has another home, so the user's own packages are named.
        search.extend(
            Language::Python
                .row()
                .tool
                .find()
                .folders
                .into_iter()
                .filter(|folder| folder.ends_with("site-packages")),
        );
        search.extend(std::env::var_os("PYTHONPATH").iter().flat_map(std::env::split_paths));
        let environment =
            vec![("PYTHONPATH".into(), std::env::join_paths(search).unwrap_or_default())];
        Ok(Recipe { environment, ..self.interpreted(check, arguments) })
    }

    /// Each source is copied to where its package and public class say that it belongs. The compiler then finds
    /// those that are needed. Failing that, it is given all that are no programs of their own.
    fn java(&self) -> std::io::Result<Recipe> {
        let (tree, mut others, mut placed) = (
            self.output.join("sources"),
            Vec::from_iter(self.project.others(self.entry)),
            Vec::new(),
        );
        let shared_folders = |other: &Source| {
            other.path.iter().zip(&self.entry.path).take_while(|(a, b)| a == b).count()
        };
        others.sort_by_key(|other| std::cmp::Reverse(shared_folders(other)));
        for source in [self.entry].into_iter().chain(others) {
            let java::Names { public_class, package, .. } = java::names(&source.text);
            let name = public_class.unwrap_or_else(|| source.stem());
            let path = package
                .split('.')
                .fold(tree.clone(), |path, part| path.join(part))
                .join(format!("{name}.java"));
            if !path.exists() {
                cleanup::uninterrupted(|| {
                    fs::create_dir_all(folder_of(&path))
                        .and_then(|()| fs::write(&path, &source.text))
                })?;
                placed.extend(
                    (placed.is_empty() || !source.has_main()).then(|| OsString::from(path)),
                );
            }
        }
        let classes = self.output;
        let flags = command([
            &"-J-XX:-UsePerfData",
            &"-J-XX:TieredStopAtLevel=1",
            &"-proc:none",
            &"-encoding",
            &"UTF-8",
            &"-cp",
            &classes,
            &"-sourcepath",
            &tree,
            &"-d",
            &classes,
        ]);
        let mut attempts = vec![one_way([&flags, &placed[..1]].concat())];
        attempts.extend((placed.len() > 1).then(|| one_way([flags, placed].concat())));

        let stack =
            format!("-Xss{}k", self.memory.unwrap_or(DEFAULT_STACK).clamp(1 << 20, 1 << 30) >> 10);
        // The heap is the limit. Its young generation is small, so that one array can fill most of it.
        let heap = self.memory.map(|bytes| bytes.max(8 << 20) >> 10);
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
            &classes,
            &java::names(&self.entry.text).main_class,
        ]);
        let runtime = JAVA.find();
        Ok(Recipe {
            attempts,
            run: [runtime.command, heap, options].concat(),
            folders: runtime.folders,
            ..Recipe::default()
        })
    }

    /// A Cargo package's own library is built first. Other crates are not fetched.
    fn rust(&self) -> Recipe {
        let (source, flags) = (
            self.source(),
            [command([&"-O", &"--edition=2021", &"--cfg=ONLINE_JUDGE"]), words("RUSTFLAGS")]
                .concat(),
        );
        let library =
            source.ancestors().skip(1).take(self.entry.path.components().count()).find_map(
                |folder| {
                    let manifest: toml::Table =
                        fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
                    let name = manifest.get("package")?.get("name")?.as_str()?.replace('-', "_");
                    Some((name, folder.join("src/lib.rs"))).filter(|(_, path)| path.is_file())
                },
            );
        let (built, mut arguments) = (
            self.output.join("libown.rlib"),
            command([&"--crate-name=program", &source, &"-o", &self.executable()]),
        );
        arguments.extend(
            library.iter().map(|(name, _)| format!("--extern={name}={}", built.display()).into()),
        );
        let preparation = library.map(|(name, path)| {
            [
                flags.clone(),
                command([
                    &"--crate-type=rlib",
                    &format!("--crate-name={name}"),
                    &path,
                    &"-o",
                    &built,
                ]),
            ]
            .concat()
        });
        Recipe {
            preparation,
            attempts: vec![one_way([flags, arguments].concat())],
            run: command([&self.executable()]),
            ..Recipe::default()
        }
    }

    /// The files of its folder are built together, within any module that holds them. Nothing is fetched.
    fn go(&self) -> Recipe {
        let beside = self
            .project
            .others(self.entry)
            .filter(|other| other.path.parent() == self.entry.path.parent() && !other.has_main());
        let files = [self.entry]
            .into_iter()
            .chain(beside)
            .map(|source| self.project.folder.join(&source.path).into());
        let arguments =
            command([&"build", &"-o", &self.executable()]).into_iter().chain(files).collect();
        let places = [("GOCACHE", "cache"), ("GOPATH", "modules")]
            .map(|(name, folder)| (name.into(), self.output.join(folder).into()));
        let settings = [
            ("GOPROXY", "off"),
            ("GOTOOLCHAIN", "local"),
            ("GOFLAGS", "-buildvcs=false"),
            ("CGO_ENABLED", "0"),
        ]
        .map(|(name, value)| (name.into(), value.into()));
        Recipe {
            attempts: vec![one_way(arguments)],
            build_folder: Some(folder_of(&self.source()).to_owned()),
            environment: places.into_iter().chain(settings).collect(),
            run: command([&self.executable()]),
            ..Recipe::default()
        }
    }
}
