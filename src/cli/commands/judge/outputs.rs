//! The files that `judge` writes: the grade sheet and the feedback pages.

use std::path::{Path, PathBuf};

use crate::cli::files;
use crate::cli::reports::class::sheet::grade_sheet;
use crate::cli::reports::feedback;
use crate::corpus::ScoredSet;
use crate::model::error::Error;
use crate::output::{Output, Overwrite, Staged};
use crate::programs::build::program::Program;
use crate::programs::grade::record::Graded;

/// The files that the user asked for, which are known to be writable.
pub(super) struct GradeFiles {
    sheet: Option<Output>,
    /// One for each program, or none.
    pages: Vec<PathBuf>,
    overwrite: Overwrite,
}

impl GradeFiles {
    pub fn create(
        sheet_path: Option<&Path>,
        page_folder: Option<&Path>,
        programs: &[Program],
        overwrite: Overwrite,
        threads: usize,
    ) -> Result<Self, Error> {
        let pages = match page_folder {
            Some(folder) => feedback::page_paths(folder, programs, overwrite)?,
            None => Vec::new(),
        };
        let sheet = match sheet_path {
            Some(path) => Some(files::create_beside_report(files::target(Some(path)), threads)?),
            None => None,
        };
        Ok(Self { sheet, pages, overwrite })
    }

    /// Puts all the files in place, or none. `all` must be in the order of the programs.
    pub fn write(self, all: &[Graded], dataset: &ScoredSet) -> Result<(), Error> {
        let mut staged = Vec::new();
        if let Some(sheet) = self.sheet {
            staged.extend(sheet.with_bytes(&grade_sheet(all, dataset)?)?.complete()?);
        }
        for (path, graded) in self.pages.iter().zip(all) {
            staged.extend(feedback::stage_page(path, graded, dataset, self.overwrite)?);
        }
        Staged::commit(&staged)
    }
}
