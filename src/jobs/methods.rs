//! The jobs other than solving, as methods of a [`Solver`], whose settings they share.

use std::io::Write;

use super::check::{Compare, Reporting, Verdict, WrongFieldOutputs, check_with};
use super::fields::FieldReader;
use super::solve::Solver;
use super::split::{Division, WrittenPart, split};
use super::stats::{Stats, stats};
use super::tidy::{Merger, Sampling, merge, tidy};
use super::validate::validate;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::summary::Summary;
use crate::output::Output;
use crate::read::{Input, Reader};

impl Solver {
    /// Judges `output` against the right answer to `input`.
    ///
    /// A wrong output is not an error: the verdict describes it.
    ///
    /// ```
    /// use fieldsweep::{Compare, Input, Solver};
    ///
    /// let input = Input::slice(b"1 3\n*??\n");
    /// let output = Input::slice(b"*11\r\n");
    /// let verdict = Solver::new().check(input, output, Compare::Trailing)?;
    /// assert!(!verdict.is_accepted());
    /// assert_eq!((verdict.row(), verdict.column()), (Some(1), Some(3)));
    /// assert_eq!(
    ///     verdict.to_string(),
    ///     "wrong answer: field 1, row 1, column 3: expected 0, got 1"
    /// );
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails with an error of kind [`Input`](crate::ErrorKind::Input) if `input` is malformed, or
    /// if `output` cannot be decompressed. It also fails if either cannot be read.
    pub fn check(&self, input: Input, output: Input, compare: Compare) -> Result<Verdict, Error> {
        check_with(self.engine, input, output, &self.options, compare, Reporting::FirstFault)
    }

    /// As [`check`](Self::check), but it goes on past the first wrong field, counts the wrong
    /// ones, and writes them to any `outputs`.
    pub(crate) fn check_every_field(
        &self,
        input: Input,
        output: Input,
        compare: Compare,
        outputs: WrongFieldOutputs,
    ) -> Result<Verdict, Error> {
        let reporting = Reporting::EveryField(outputs);
        check_with(self.engine, input, output, &self.options, compare, reporting)
    }

    /// Checks that `input` is exactly what a judge would give: canonical text, within the limits of
    /// its format.
    ///
    /// ```
    /// use fieldsweep::{Input, Solver};
    ///
    /// let summary = Solver::new().validate(Input::path("data/samples/uva.in")?)?;
    /// assert_eq!(summary.fields, 2);
    ///
    /// let error = Solver::new().validate(Input::slice(b"1 1\r\n?\r\n")).unwrap_err();
    /// assert_eq!(error.message(), "found a carriage return, expected a line feed");
    /// assert_eq!(error.help().unwrap(), "tidying rewrites the input as canonical text");
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails at the first place where `input` is not canonical or breaks a limit, and the error
    /// says where. It also fails if `input` cannot be read.
    pub fn validate(&self, input: Input) -> Result<Summary, Error> {
        validate(input, &self.options)
    }

    /// Rewrites `input` as canonical text in the format `to`. With `None`, it keeps its own format.
    ///
    /// ```
    /// use fieldsweep::{Format, Input, Solver};
    ///
    /// let mut text = Vec::new();
    /// Solver::new().tidy(Input::slice(b"1,2\r\n*,?"), Format::Uva, &mut text)?;
    /// assert_eq!(text, b"1 2\n*.\n0 0\n");
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails at the first fault in the input, at a field that `to` cannot hold, or if reading or
    /// writing fails.
    pub fn tidy(
        &self,
        input: Input,
        to: impl Into<Option<Format>>,
        mut output: impl Write + Send,
    ) -> Result<Summary, Error> {
        tidy(input, &self.options, to.into(), &mut output)
    }

    /// As [`tidy`](Self::tidy), for several inputs that become one. `add_inputs` gives each of them
    /// to the [`Merger`]. With `sampling`, only that many of their fields are written.
    pub(crate) fn merge(
        &self,
        to: Option<Format>,
        sampling: Option<Sampling>,
        output: &mut (dyn Write + Send),
        add_inputs: impl FnOnce(&mut Merger) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        merge(&self.options, to, sampling, output, add_inputs)
    }

    /// Cuts `input` into parts of whole fields. `create` opens the output for a part, given its
    /// number from 1.
    pub(crate) fn split(
        &self,
        input: Input,
        division: Division,
        create: &mut (dyn FnMut(u64) -> Result<Output, Error> + Send),
    ) -> Result<Vec<WrittenPart>, Error> {
        split(input, &self.options, division, create)
    }

    /// The format of `input`, as it was set or detected. Only the start of the input is read.
    pub(crate) fn format_of(&self, input: Input) -> Result<Format, Error> {
        Ok(Reader::open(input, &self.options)?.format())
    }

    /// Counts the fields, mines and hints of `input`.
    ///
    /// ```
    /// use fieldsweep::{Input, Solver};
    ///
    /// let stats = Solver::new().stats(Input::slice(b"1 4\n*???\n"))?;
    /// assert_eq!(stats.mines, 1);
    /// assert_eq!(stats.density(), 0.25);
    /// assert_eq!(stats.cols, 4..=4);
    /// assert_eq!(stats.hints, Some([2, 1, 0, 0, 0, 0, 0, 0, 0, 0]));
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails at the first fault in the input, or if it cannot be read. The error says where a fault
    /// is.
    pub fn stats(&self, input: Input) -> Result<Stats, Error> {
        stats(input, &self.options)
    }

    /// Reads the fields of `input` one at a time.
    ///
    /// The memory that it needs depends on the largest field, and not on the length of the input.
    ///
    /// ```
    /// use fieldsweep::{Input, Solver};
    ///
    /// let mut fields = Solver::new().fields(Input::reader(&b"2 2\n*.\n..\n0 0\n"[..]))?;
    /// let field = fields.next().unwrap()?;
    /// assert_eq!(field.number(), 1);
    /// assert_eq!((field.rows(), field.cols()), (2, 2));
    /// assert_eq!(field.cells(), [1, 0, 0, 0]);
    /// assert!(fields.next().is_none());
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if reading cannot start. A fault in the text is returned later, by the iterator.
    pub fn fields<'a>(&self, input: Input<'a>) -> Result<FieldReader<'a>, Error> {
        let reader = Reader::open(input, &self.options)?;
        Ok(FieldReader::new(reader))
    }
}
