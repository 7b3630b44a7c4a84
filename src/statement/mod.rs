//! The texts that go with a problem in any format: its statement, its reference solutions and its
//! input validator. All are rendered from the files in `templates/`.

mod dialect;
mod document;
mod facts;
mod html;
pub(crate) mod lang;
mod latex;
mod literal;
mod markdown;
mod maths;
mod pdf;
mod picture;
pub(crate) mod problem;
mod sample;
mod sections;
mod solution;
mod story;
mod template;
mod validator;

pub(crate) use document::Statement;
pub(crate) use markdown::{markdown_block, markdown_code, markdown_text};
pub(crate) use picture::{Picture, PictureLinks};
pub(crate) use sections::{SampleSections, StatementStyle};
pub(crate) use solution::{SolutionLanguage, partial_solution, solution};
pub(crate) use story::Story;
pub(crate) use validator::validator;
