//! Fields that stand on one line: any header, and then all the cells.

use super::{Completed, Grammar};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Header;
use crate::model::text::count;
use crate::read::text::diagnose;
use crate::read::text::lines::{Line, LineEnd};
use crate::read::text::syntax::{self, NotRow, Numbers};

impl Grammar {
    /// Reads a field into [`Grammar::new_cells`]. The line may also be the terminator.
    pub(super) fn read_one_line_field(&mut self, line: Line) -> Result<Option<Completed>, Error> {
        let format = self.rules.format;
        let wanted = &format.header.numbers[..];
        let text = syntax::content(line);
        let (header_text, rest) = text.split_at(syntax::end_of_numbers(text, wanted.len()));
        let field = self.fields_begun + 1;
        let numbers = syntax::read_numbers(header_text, wanted.len()).map_err(|why| {
            diagnose::bad_header(line, why, format, wanted, self.preceding).in_field(field)
        })?;
        if !wanted.is_empty() && numbers.are_all_zero() && syntax::is_blank(rest) {
            self.read_one_line_terminator(line)?;
            return Ok(None);
        }

        let size =
            self.check_one_line_field(line, &numbers).map_err(|error| error.in_field(field))?;
        self.accept_fields(1, size.cells(), size);
        Ok(Some(Completed::OneLineField(size)))
    }

    /// Checks the field whose header has these `numbers`, reads its cells, and returns its size.
    fn check_one_line_field(&mut self, line: Line, numbers: &Numbers) -> Result<Size, Error> {
        let format = self.rules.format;
        let header = self.check_one_line_header(line, numbers)?;
        self.read_all_cells(line, header.size)?;
        self.require_canonical(line, |text| {
            format.header.write(header, text);
            format.rows.write(&self.new_cells, text);
        })?;
        Ok(header.size)
    }

    fn read_one_line_terminator(&mut self, line: Line) -> Result<(), Error> {
        // The line end of a field comes with its cells. The terminator has none, so even canonical
        // text may leave its line end out.
        let end = if line.end == LineEnd::None { LineEnd::Lf } else { line.end };
        self.require_canonical(Line { end, ..line }, |text| {
            text.extend(self.rules.format.header.terminator().unwrap_or_default());
            text.push(b'\n');
        })?;
        self.read_terminator(line)
    }

    /// Checks the `numbers` at the start of a line, and returns the header that they make.
    fn check_one_line_header(&self, line: Line, numbers: &Numbers) -> Result<Header, Error> {
        let header_format = &self.rules.format.header;
        let limit = self.rules.limit;
        self.require_room(line)?;
        if let Some(fault) = diagnose::out_of_range(line, &header_format.numbers, numbers, limit) {
            return Err(fault);
        }

        let mut partial = header_format.start();
        for (number, value) in header_format.numbers.iter().zip(numbers.values) {
            partial.push(number.quantity, value);
        }
        diagnose::check_header(line, partial.header, limit)?;
        Ok(partial.header)
    }

    /// Reads the cells after the header into [`Grammar::new_cells`], and checks their number.
    fn read_all_cells(&mut self, line: Line, size: Size) -> Result<(), Error> {
        let format = self.rules.format;
        let text = syntax::content(line);
        let expected = usize::try_from(size.cells()).unwrap_or(usize::MAX);
        match self.read_cells(line, syntax::start_of_cells(text, format), expected) {
            Ok(()) => {}
            Err(NotRow::TooLong { at }) => {
                let cells = count(expected, "cell");
                let message = format!("found more than the {cells} of a field of {size}");
                return Err(line.fault(at, message));
            }
            Err(why) => return Err(diagnose::bad_row(line, why, format, size, 0)),
        }

        self.fill_with_spaces(line, expected)?;
        if self.new_cells.len() < expected {
            let found = count(self.new_cells.len(), "cell");
            let message = format!("found {found}, expected {expected} for a field of {size}");
            return Err(line.fault(text.len(), message));
        }
        Ok(())
    }
}
