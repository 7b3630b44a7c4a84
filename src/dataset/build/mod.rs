//! Making an upload-ready dataset. All of it is made and verified in memory before any is written.

mod kattis;
mod layout;
mod manifest;
mod select;
mod store;
#[cfg(test)]
mod tests;

use bytesize::ByteSize;

use self::layout::Naming;
use self::manifest::{FileRecord, Manifest, TestRecord};
use self::select::Selection;
use self::store::DataFile;
use super::designs::{Design, SAMPLE};
use super::grid::input_text;
use super::shape::Shape;
use super::wrong::WrongSolution;
use crate::engine::Engine;
use crate::error::{Error, Warning};
use crate::format::Puzzle;
use crate::io::checksum::Checksum;
use crate::jobs::solve::Solver;
use crate::jobs::validate::validate;
use crate::progress::{Observer, Progress};
use crate::read::Input;
use crate::text::count;

pub(crate) use layout::{LAYOUTS, Layout};
pub(crate) use store::Destination;

/// These bound the memory that a dataset takes to make.
pub(crate) const MAX_TESTS: u64 = 10_000;
pub(crate) const MAX_BYTES: u64 = 1 << 30;

pub(crate) struct Request {
    pub shape: Shape,
    pub layout: &'static Layout,
    pub seed: u64,
    pub tests: Option<usize>,
    pub max_bytes: Option<u64>,
    pub name: Option<String>,
    pub author: Option<String>,
    pub license: Option<String>,
    pub threads: usize,
    pub observer: Observer,
}

/// What was written.
pub(crate) struct DatasetSummary {
    pub tests: usize,
    pub bytes: u64,
    /// The wrong solutions that this judge could catch, and those of them that these tests do not.
    pub solutions: usize,
    pub survivors: Vec<WrongSolution>,
    /// The package's own folder within the dataset, if it has one.
    pub top_folder: Option<String>,
}

impl Request {
    pub fn write(&self, destination: &Destination) -> Result<DatasetSummary, Error> {
        let (shape, limits) = (self.shape, &self.layout.limits);
        if let Some((tests, most)) =
            self.tests.zip(limits.tests).filter(|(tests, most)| tests > most)
        {
            let judge = self.layout.name;
            return Err(Error::usage(format_args!(
                "--tests: {judge} takes at most {}, not {tests}",
                count(most, "test")
            )));
        }
        if self.max_bytes.is_some_and(|bytes| bytes > MAX_BYTES) {
            return Err(Error::usage("--max-bytes: expected at most 1 GiB")
                .with_help("`fieldsweep gen` makes larger files"));
        }
        let selection = Selection {
            shape,
            seed: self.seed,
            max_bytes: self.max_bytes,
            tests: self.tests,
            most_tests: limits.tests,
            needs_sample: matches!(self.layout.naming, Naming::Package { .. }),
        };
        let designs = selection.select()?;

        let (mut files, mut tests) = (Vec::new(), Vec::new());
        for (design, [input_path, output_path]) in designs.iter().zip(self.test_paths(&designs)) {
            self.observer.advance(Progress {
                done: tests.len() as u64,
                total: Some(designs.len() as u64),
            })?;
            let input =
                DataFile { path: input_path, bytes: input_text(shape.format, &design.fields) };
            let output = DataFile { path: output_path, bytes: self.verified_answer(&input)? };
            self.check_limit("the output of a test", output.bytes.len() as u64, limits.output)?;
            let (name, purpose) = (design.name.clone(), design.purpose.clone());
            tests.push(TestRecord {
                name,
                purpose,
                input: record(&input),
                output: record(&output),
            });
            files.extend([input, output]);
        }
        let others = self.other_files(&designs, &tests);
        let manifest = Manifest {
            format_version: manifest::FORMAT_VERSION,
            fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: self.command(destination),
            format: shape.format.to_string(),
            layout: self.layout.name.to_owned(),
            tests,
            other_files: others.iter().map(record).collect(),
        };
        files.extend(others);

        let bytes = files.iter().map(|file| file.bytes.len() as u64).sum();
        self.check_limit("the dataset", bytes, limits.unzipped)?;
        let needs_zip = destination.is_zip() || limits.zipped.is_some_and(|most| bytes > most);
        let zipped = needs_zip.then(|| store::zip(&files)).transpose().map_err(Error::write)?;
        self.check_limit(
            "the zip",
            zipped.as_ref().map_or(0, |zip| zip.len() as u64),
            limits.zipped,
        )?;
        let json = serde_json::to_string_pretty(&manifest)
            .map_err(|cause| Error::write(cause.into()))?
            + "\n";
        let solutions = WrongSolution::applicable(shape, self.layout.compare);
        let (tests, top_folder) = (designs.len(), self.top_folder());
        let survivors = select::survivors(solutions.clone(), shape, &designs);
        // This is the last step, so a signal during the slow ones leaves the old dataset.
        destination.write(
            &files,
            zipped.as_deref().filter(|_| destination.is_zip()),
            json.as_bytes(),
        )?;

        Ok(DatasetSummary { tests, bytes, solutions: solutions.len(), survivors, top_folder })
    }

    /// The answer that both engines give, to an input that is valid.
    fn verified_answer(&self, input: &DataFile) -> Result<Vec<u8>, Error> {
        let open = || Input::slice(&input.bytes).named(&input.path);
        let options = self.shape.read_options(self.threads);
        validate(open(), &options)?;
        let (mut answer, mut naive) = (Vec::new(), Checksum::default());
        Solver { options: options.clone(), engine: Engine::Packed }.solve(open(), &mut answer)?;
        Solver { options, engine: Engine::Naive }.solve(open(), &mut naive)?;
        if naive.hex() != Checksum::of(&answer) {
            return Err(Error::engines_disagree().in_file(&*input.path));
        }
        Ok(answer)
    }

    fn check_limit(&self, what: &str, bytes: u64, limit: Option<u64>) -> Result<(), Error> {
        let Some(limit) = limit.filter(|&limit| bytes > limit) else { return Ok(()) };
        let (judge, bytes, limit) = (self.layout.name, ByteSize(bytes), ByteSize(limit));
        let error = Error::usage(format_args!(
            "{what} would be {bytes}, and the limit of {judge} is {limit}"
        ));
        Err(error.with_help("lower --max-bytes or --tests"))
    }

    fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(self.default_title())
    }

    fn default_title(&self) -> &'static str {
        match self.shape.format.puzzle() {
            Puzzle::Hints { .. } => "Minesweeper",
            Puzzle::Detection => "Bomb Detectors",
        }
    }

    /// The title's lower-case letters and digits, which are safe in any file name.
    fn short_name(&self) -> String {
        let short = |title: &str| {
            title
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .take(64)
                .collect::<String>()
                .to_lowercase()
        };
        Some(short(self.title()))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| short(self.default_title()))
    }

    fn top_folder(&self) -> Option<String> {
        (self.layout.naming == Naming::Package { top_folder: true }).then(|| self.short_name())
    }

    fn in_package(&self, path: &str) -> String {
        self.top_folder().map_or_else(|| path.to_owned(), |folder| format!("{folder}/{path}"))
    }

    /// The paths of each test's input and output.
    fn test_paths(&self, designs: &[Design]) -> Vec<[String; 2]> {
        let digits = designs.len().to_string().len().max(2);
        let mut secrets = 0;
        let mut paths = |(design, index): (&Design, usize)| {
            let (stem, extension) = match self.layout.naming {
                Naming::Numbered | Naming::NumberedWithInit => ((index + 1).to_string(), "out"),
                Naming::Prefixed => (format!("{}_{index:02}", self.short_name()), "out"),
                Naming::Package { .. } if design.name == SAMPLE && designs.len() > 1 => {
                    (self.in_package("data/sample/1"), "ans")
                }
                Naming::Package { .. } => {
                    secrets += 1;
                    (
                        self.in_package(&format!("data/secret/{secrets:0digits$}-{}", design.name)),
                        "ans",
                    )
                }
            };
            [format!("{stem}.in"), format!("{stem}.{extension}")]
        };
        designs.iter().zip(0..).map(&mut paths).collect()
    }

    fn other_files(&self, designs: &[Design], tests: &[TestRecord]) -> Vec<DataFile> {
        match self.layout.naming {
            Naming::Numbered | Naming::Prefixed => Vec::new(),
            Naming::NumberedWithInit => {
                let case = |test: &TestRecord| {
                    format!("- {{in: {}, out: {}, points: 1}}\n", test.input.path, test.output.path)
                };
                let text = "test_cases:\n".to_owned() + &tests.iter().map(case).collect::<String>();
                vec![DataFile { path: "init.yml".to_owned(), bytes: text.into_bytes() }]
            }
            Naming::Package { .. } => {
                let (author, license) = (self.author.as_deref(), self.license.as_deref());
                let package =
                    kattis::Package { shape: self.shape, title: self.title(), author, license };
                if let Some(doubt) = package.license_doubt() {
                    self.observer.warn(&Warning(Error::usage(doubt)));
                }
                package
                    .files(designs)
                    .into_iter()
                    .map(|file| DataFile { path: self.in_package(&file.path), ..file })
                    .collect()
            }
        }
    }

    /// It names the dataset without its folder, so that the manifest does not depend on where it is.
    fn command(&self, destination: &Destination) -> String {
        let Shape { format, limit, single_case } = self.shape;
        let name = destination.path.file_name().unwrap_or_default().to_string_lossy();
        let options = [
            ("--format", Some(format.to_string())),
            ("--layout", Some(self.layout.name.to_owned())),
            ("--seed", Some(self.seed.to_string())),
            ("--tests", self.tests.map(|tests| tests.to_string())),
            ("--max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
            ("--max-rows", Some(limit.rows.to_string())),
            ("--max-cols", Some(limit.cols.to_string())),
            ("--name", self.name.clone()),
            ("--author", self.author.clone()),
            ("--license", self.license.clone()),
            ("-o", Some(name.into_owned())),
        ];
        let mut command = String::from(if single_case {
            "fieldsweep dataset --single-case"
        } else {
            "fieldsweep dataset"
        });
        for (flag, value) in
            options.iter().filter_map(|(flag, value)| Some((flag, value.as_ref()?)))
        {
            // Quoting fails only on a NUL, which no argument can hold.
            let gap = if value.starts_with('-') { '=' } else { ' ' };
            command += &format!(" {flag}{gap}{}", shlex::try_quote(value).unwrap_or_default());
        }
        command
    }
}

fn record(file: &DataFile) -> FileRecord {
    FileRecord {
        path: file.path.clone(),
        bytes: file.bytes.len() as u64,
        sha256: Checksum::of(&file.bytes),
    }
}
