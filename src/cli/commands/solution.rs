//! `fieldsweep solution`

use crate::cli::args::WriteFormat;
use crate::cli::console::{Console, Status};
use crate::dataset::templates::{SolutionLanguage, solution};
use crate::error::Error;

/// Print a plain, right solution in C, C++, Python or Java
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep solution --lang c >sol.c
  fieldsweep solution --format mine.toml --lang java >Main.java")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    format: WriteFormat,
    /// The programming language
    #[arg(long, value_enum)]
    lang: LanguageName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LanguageName {
    C,
    Cpp,
    Python,
    Java,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let language = match self.lang {
            LanguageName::C => SolutionLanguage::C,
            LanguageName::Cpp => SolutionLanguage::Cpp,
            LanguageName::Python => SolutionLanguage::Python,
            LanguageName::Java => SolutionLanguage::Java,
        };
        console.print(solution(self.format.get(console)?, language)?).map(|()| Status::Success)
    }
}
