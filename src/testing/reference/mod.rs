//! The input rules, one line at a time and with no thought for speed. It shares no code with the
//! real reader or engines.

mod lines;
mod write;

use self::lines::{Line, lines};
use crate::model::format::{Format, Framing, Quantity};

pub(super) use write::{answer, canonical};

/// A header of a few bytes can describe a field of positions that takes hours to answer.
const MOST_CELLS: u64 = 100_000;

pub(super) type Grid = Vec<Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub line: Option<u64>,
    pub column: Option<u64>,
    pub field: Option<u64>,
}

pub(super) struct Reading {
    pub format: Format,
    /// The fields before any fault.
    pub fields: Vec<Grid>,
    /// The mines of each, in the order given.
    orders: Vec<Vec<[usize; 2]>>,
    pub fault: Option<Place>,
    pub warnings: usize,
    pub is_too_large: bool,
    /// No format was given, and the input is digits without a detector, so nothing may be answered.
    pub needs_choice: bool,
}

type Rest<'a> = std::iter::Peekable<std::slice::Iter<'a, Line>>;

#[derive(Clone, Copy, Default)]
struct Header {
    rows: u64,
    cols: u64,
    mines: u64,
}

/// The format, and whether it rests on mines alone. `lines` start at the first header.
fn detect(lines: &[Line]) -> (Format, bool) {
    let is_terminator = |line: &Line| {
        line.numbers(2, false).ok().map(|numbers| numbers.iter().all(|number| number.value == 0))
    };
    if lines.len() < 2 || is_terminator(&lines[0]) != Some(false) {
        return (Format::Uva, false);
    } else if "015".contains(lines[1].words[0][0].character) {
        return (Format::Detector, false);
    }
    for (index, line) in lines.iter().enumerate().skip(1) {
        match (
            is_terminator(line).filter(|_| index > 1),
            line.marks().iter().find(|mark| mark.character != '*'),
        ) {
            (Some(true), _) => return (Format::Uva, false),
            (Some(_), _) | (None, None) => {}
            (None, Some(mark)) => {
                return (if mark.character == '?' { Format::Noip } else { Format::Uva }, false);
            }
        }
    }
    (Format::Noip, true)
}

/// Whether a `5` stands in a line that the headers make a row. `lines` start at the first header.
fn has_detector(lines: &[Line]) -> bool {
    let mut lines = lines.iter();
    let mut is_first = true;
    while let Some(Ok(header)) = lines.next().map(|line| line.numbers(2, false)) {
        if header[0].value == 0 && !is_first {
            break;
        }
        is_first = false;
        let mut rows = lines.by_ref().take(header[0].value.max(1) as usize);
        if rows.any(|row| row.marks().iter().any(|mark| mark.character == '5')) {
            return true;
        }
    }
    false
}

pub(super) fn read(input: &[u8], given: Option<Format>) -> Reading {
    let all = lines(input);
    let description = given.unwrap_or(Format::Uva).description();
    let cells = description.rows.kinds();
    let most_titles = if description.header.is_empty() { 0 } else { 10 };
    let titles = all.iter().take(most_titles).take_while(|line| line.is_title(&cells)).count();
    let (titles, lines) = all.split_at(titles);
    let (detected, only_mines) = detect(lines);
    let format = given.unwrap_or(detected);
    let mut reading = Reading {
        format,
        fields: Vec::new(),
        orders: Vec::new(),
        fault: None,
        warnings: 0,
        is_too_large: false,
        needs_choice: given.is_none() && detected == Format::Detector && !has_detector(lines),
    };
    reading.fault = match all.first() {
        Some(first) if first.is_archive && first.number == 1 => Some(first.at(1, None)),
        _ => reading.read_fields(&mut lines.iter().peekable(), titles.first()).err(),
    };
    reading.warnings += usize::from(given.is_none() && only_mines);
    reading
}

impl Reading {
    fn read_fields(&mut self, lines: &mut Rest, mut title: Option<&Line>) -> Result<(), Place> {
        let format = self.format.description();
        let mut count = None;
        if let Some(line) = lines.next_if(|_| format.framing == Framing::Count) {
            count = Some((
                line.numbers(1, false).map_err(|column| line.at(column, None))?[0].value,
                line,
            ));
        }
        let most = if format.framing == Framing::One {
            1
        } else {
            count.map_or(u64::MAX, |count| count.0)
        };
        let mut is_terminated = false;
        while let Some(&first) = lines.peek() {
            let Some(header) = self.read_header(lines, most, title)? else {
                is_terminated = true;
                break;
            };
            self.warnings += usize::from(title.take().is_some());
            self.read_field(lines, first, header)?;
        }
        if let Some(line) =
            title.or(count.filter(|count| count.0 > self.fields.len() as u64).map(|count| count.1))
        {
            return Err(line.at(1, None));
        }
        if is_terminated {
            return self.read_after_terminator(lines);
        }
        if self.fields.is_empty() && count.is_none() {
            return Err(Place { line: None, column: None, field: None });
        }
        self.warnings += usize::from(format.framing == Framing::Zeros);
        Ok(())
    }

    /// Notes may follow the terminator, but no header, row or other file.
    fn read_after_terminator(&mut self, lines: &mut Rest) -> Result<(), Place> {
        let format = self.format.description();
        let cells = format.rows.kinds();
        let terminator_may_be_row =
            format.positions.is_none() && cells.contains(&b'0') && format.framing != Framing::Zeros;
        let header = &format.header.numbers;
        let in_first_line = header.iter().position(|number| number.ends_line).unwrap() + 1;
        let mut has_warned = false;
        for line in lines {
            let belongs_to_field = match line.numbers(in_first_line, false) {
                Ok(numbers) => {
                    in_first_line < header.len() || numbers.iter().any(|number| number.value > 0)
                }
                Err(_) => line
                    .row(&cells, line.marks().len())
                    .is_ok_and(|row| row.contains(&format.rows.safe)),
            };
            if terminator_may_be_row || belongs_to_field || line.is_archive || line.is_encoded {
                return Err(line.at(1, None));
            }
            if !has_warned {
                has_warned = true;
                self.warnings += 1;
            }
        }
        Ok(())
    }

    /// It is `None` for the terminator.
    fn read_header(
        &self,
        lines: &mut Rest,
        most_fields: u64,
        title: Option<&Line>,
    ) -> Result<Option<Header>, Place> {
        let (format, field, first) = (
            &self.format.description().header,
            Some(self.fields.len() + 1),
            *lines.peek().unwrap(),
        );
        let size = format.fixed_size.unwrap_or_default();
        let mut header = Header { rows: size.rows, cols: size.cols as u64, mines: 0 };
        let is_too_many = self.fields.len() as u64 == most_fields;
        let (mut only_zeros, mut fault, mut last) = (format.fixed_size.is_none(), None, first);
        for wanted in format.numbers.split_inclusive(|number| number.ends_line) {
            last =
                lines.next().ok_or(title.map_or(first.at(1, field), |title| title.at(1, None)))?;
            let numbers =
                last.numbers(wanted.len(), false).map_err(|column| last.at(column, field))?;
            for (wanted, number) in wanted.iter().zip(numbers) {
                let value = number.value;
                let range;
                (header, range) = match wanted.quantity {
                    Quantity::Rows => (Header { rows: value, ..header }, 1..=10u64.pow(12)),
                    Quantity::Cols => (Header { cols: value, ..header }, 1..=10_000_000),
                    Quantity::Size => {
                        (Header { rows: value, cols: value, ..header }, 1..=10_000_000)
                    }
                    Quantity::Mines => {
                        (Header { mines: value, ..header }, 0..=crate::model::field::MAX_POSITIONS)
                    }
                };
                only_zeros &= value == 0;
                fault = fault.or((!range.contains(&value)).then(|| last.at(number.column, field)));
            }
            if let Some(fault) =
                is_too_many.then(|| last.at(1, field)).or(fault).filter(|_| !only_zeros)
            {
                return Err(fault);
            }
        }
        if !only_zeros && (is_too_many || header.mines > header.rows.saturating_mul(header.cols)) {
            return Err(last.at(1, field));
        }
        Ok((!only_zeros).then_some(header))
    }

    fn read_field(&mut self, lines: &mut Rest, first: &Line, header: Header) -> Result<(), Place> {
        let (format, field) = (self.format.description(), Some(self.fields.len() + 1));
        let cut_short = first.at(1, field);
        let in_header = format
            .header
            .numbers
            .split_inclusive(|number| number.ends_line)
            .next()
            .map_or(0, <[_]>::len);
        let fault = |line: &Line, column, may_be_header| {
            if may_be_header && line.numbers(in_header, false).is_ok() {
                cut_short
            } else {
                line.at(column, field)
            }
        };
        let (mut grid, mut order, cells) = (Grid::new(), Vec::new(), format.rows.kinds());
        if let Some(positions) = &format.positions {
            self.is_too_large = header.rows.saturating_mul(header.cols) > MOST_CELLS;
            if self.is_too_large {
                return Err(cut_short);
            }
            grid = vec![vec![format.rows.safe; header.cols as usize]; header.rows as usize];
            for _ in 0..header.mines {
                let line = lines.next().ok_or(cut_short)?;
                let numbers = line.numbers(2, true).map_err(|column| fault(line, column, true))?;
                let mut cell = [0, 0];
                for (number, axis) in
                    numbers.iter().zip(if positions.col_first { [1, 0] } else { [0, 1] })
                {
                    let index = number
                        .value
                        .checked_sub(positions.origin)
                        .filter(|&index| index < [header.rows, header.cols][axis]);
                    cell[axis] = index.ok_or(line.at(number.column, field))? as usize;
                }
                if std::mem::replace(&mut grid[cell[0]][cell[1]], format.rows.mine)
                    == format.rows.mine
                {
                    return Err(line.at(numbers[0].column, field));
                }
                order.push(cell);
            }
        }
        while (grid.len() as u64) < header.rows {
            let line = lines.next().ok_or(cut_short)?;
            let row = line.row(&cells, header.cols as usize);
            grid.push(
                row.map_err(|column| fault(line, column, !cells.iter().any(u8::is_ascii_digit)))?,
            );
        }
        self.fields.push(grid);
        self.orders.push(order);
        Ok(())
    }

    pub fn is_valid(&self) -> bool {
        let format = self.format.description();
        let fits = |grid: &Grid| {
            !format.limits_are_confirmed
                || (grid.len() as u64 <= format.limit.rows && grid[0].len() <= format.limit.cols)
        };
        let is_single = format.single_case && format.limits_are_confirmed;
        let most_fields = if is_single { 1 } else { usize::MAX };
        self.fault.is_none()
            && (1..=most_fields).contains(&self.fields.len())
            && self.fields.iter().all(fits)
    }

    pub fn canonical(&self) -> Vec<u8> {
        write::in_order(self.format, &self.fields, &self.orders)
    }

    pub fn answer(&self) -> String {
        answer(self.format, &self.fields)
    }
}
