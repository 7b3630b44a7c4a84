//! Writing a table with a row for each wrong field, as tab-separated values.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::sync::mpsc::Receiver;

use super::wrong_fields::WrongField;
use crate::model::error::Error;

const HEADING: &str = "field\trows\tcols\twrong_row\twrong_col\tinput_offset\toutput_offset\tfault";

pub(super) struct ListWriter<'a> {
    output: BufWriter<&'a mut (dyn Write + Send)>,
    /// The reader sends the offset of every field of the input, in order.
    offset_receiver: Receiver<Vec<u64>>,
    /// The offsets of the fields from `first_number` on, as far as they have been received.
    input_offsets: VecDeque<u64>,
    first_number: u64,
}

impl<'a> ListWriter<'a> {
    /// Starts the table, for an input whose first field has `first_number`.
    pub fn new(
        output: &'a mut (dyn Write + Send),
        offset_receiver: Receiver<Vec<u64>>,
        first_number: u64,
    ) -> Result<Self, Error> {
        let mut output = BufWriter::new(output);
        writeln!(output, "{HEADING}").map_err(Error::write)?;
        Ok(Self { output, offset_receiver, input_offsets: VecDeque::new(), first_number })
    }

    /// Writes a row for each of `wrong_fields`, which must come after those of earlier calls.
    pub fn write_rows(&mut self, wrong_fields: &[WrongField]) -> Result<(), Error> {
        self.input_offsets.extend(self.offset_receiver.try_iter().flatten());

        for WrongField { field, location, fault } in wrong_fields {
            self.forget_fields_before(field.number);
            // A fault's quotations are escaped, so it holds no tab or line end.
            writeln!(
                self.output,
                "{number}\t{rows}\t{cols}\t{row}\t{column}\t{in_input}\t{in_output}\t{fault}",
                number = field.number,
                rows = field.size.rows,
                cols = field.size.cols,
                row = or_empty(location.row),
                column = or_empty(location.column),
                in_input = or_empty(self.input_offsets.front()),
                in_output = or_empty(field.output_offset),
            )
            .map_err(Error::write)?;
        }
        Ok(())
    }

    /// Drops the offsets of the fields that can no longer turn out to be wrong.
    pub fn forget_fields_before(&mut self, number: u64) {
        while self.first_number < number && self.input_offsets.pop_front().is_some() {
            self.first_number += 1;
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.output.flush().map_err(Error::write)
    }
}

fn or_empty(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
