//! Opening an input: finding its encoding, and settling its format.

use super::Reader;
use super::fast::Scanner;
use super::options::{ReadOptions, ReadRules, Strictness};
use super::session::Session;
use super::source::{DecodedText, FormatsOfSet, Input, MAX_LOOKAHEAD, TextSource};
use super::text::guess::{Guess, Guesser, ambiguous_format_error};
use super::text::suggest::Reread;
use crate::compress::Compression;
use crate::model::error::{Advice, Error};
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::simd::SimdLevel;

impl<'a> Reader<'a> {
    /// Settles the format of `input`. It fails if only the user can say which that is.
    pub fn open(input: Input<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let simd = match options.simd {
            Some(simd) => simd,
            None => SimdLevel::chosen()?,
        };
        let name = input.name.clone();
        let reader =
            Self::new(input, options, simd).map_err(|error| error.in_file(name.as_deref()))?;
        if reader.session.guess.needs_choice() {
            // Reading such an input always fails: at a fault in the text, or else at its end, with
            // an error that names the formats that fit.
            reader.check_all()?;
            return Err(ambiguous_format_error(Vec::new()));
        }
        Ok(reader)
    }

    fn new(input: Input<'a>, options: &ReadOptions, simd: SimdLevel) -> Result<Self, Error> {
        let name = input.name.clone();
        let reopened = input.reopen();
        let stated_format = options.format.or(input.format);
        let formats_of_set = input.formats_of_set.clone();

        let mut source = TextSource::open(input)?;
        if options.strictness == Strictness::Canonical
            && let Some(stream) = source.stream()
        {
            require_plain(stream, name.as_deref())?;
        }

        let guess = match stated_format {
            Some(format) => Guess::sure(format),
            None => {
                let own_guess = guess_format(&mut source, reopened.as_ref(), &options.observer)?;
                settle_by_set(own_guess, formats_of_set.as_ref())
            }
        };
        let rules = ReadRules::new(guess.format.description(), options);

        let mut options = options.clone();
        if guess.needs_choice() {
            // The error comes at the end of the input, so reading must not stop at some field.
            options.fields = None;
        }
        if !stops_at_terminator(&source, rules) {
            options.read_to_end = true;
        }

        let scanner = Scanner::new(rules, simd, options.tuning.chunk_len);
        let session = Session::new(name, &scanner, &options, guess, rereader(reopened, &options));
        Ok(Self { source, scanner, session, options })
    }
}

/// The format that `input` shows by itself. An input that has only mines, or only zeros and ones,
/// shows none.
pub(crate) fn shown_format(input: Input) -> Result<Option<Format>, Error> {
    let reopened = input.reopen();
    let mut source = TextSource::open(input)?;
    let guess = guess_format(&mut source, reopened.as_ref(), &Observer::default())?;
    Ok(if guess.doubt.is_none() { Some(guess.format) } else { None })
}

/// Looks ahead in `source` until its format shows. `reopened` is as for [`TextSource::look_ahead`].
fn guess_format<'a>(
    source: &mut TextSource<'a>,
    reopened: Option<&Input<'a>>,
    observer: &Observer,
) -> Result<Guess, Error> {
    let mut guesser = Guesser::new();
    let guess = source.look_ahead(reopened.and_then(Input::reopen), |text| {
        let guess = guesser.feed(text);
        if guess.is_none() {
            // This lets the observer cancel a long search.
            observer.report_or_cancel(Progress::default())?;
        }
        Ok(guess)
    })?;
    guess.ok_or_else(|| {
        let message = format!("the first {} MiB do not show the format", MAX_LOOKAHEAD >> 20);
        Error::usage(message).with_advice(Advice::NameFormat)
    })
}

/// Lets the other tests of an input's set settle a doubt about its format.
fn settle_by_set(own_guess: Guess, formats_of_set: Option<&FormatsOfSet>) -> Guess {
    let Some(doubt) = own_guess.doubt else { return own_guess };
    let Some(formats) = formats_of_set else { return own_guess };
    match formats.iter().find(|&&format| doubt.allows(format)) {
        Some(&format) => Guess::sure(format),
        None => own_guess,
    }
}

/// Somebody who types an input should not have to end it twice, so reading from a terminal may stop
/// at the terminator. Any other input is read to its end, since more fields may follow.
fn stops_at_terminator(source: &TextSource, rules: ReadRules) -> bool {
    source.is_terminal()
        && rules.strictness == Strictness::Lenient
        && !rules.join
        && !rules.terminator_may_be_row()
}

/// A function that reads `input` again in another format, to see whether that fits.
fn rereader<'a>(input: Option<Input<'a>>, options: &ReadOptions) -> Reread<'a> {
    let trial_options = ReadOptions {
        strictness: Strictness::Strict,
        bounds: options.bounds,
        threads: options.threads,
        is_trial: true,
        ..ReadOptions::default()
    };
    Box::new(move |format| {
        let input = input.as_ref()?.reopen()?;
        let options = ReadOptions { format: Some(format), ..trial_options.clone() };
        Some(Reader::open(input, &options).and_then(Reader::check_all).is_ok())
    })
}

/// Refuses text that has to be decoded. A file may be compressed for storage, if its name says so.
fn require_plain(stream: &DecodedText, name: Option<&str>) -> Result<(), Error> {
    let named_compression = name.and_then(|name| Compression::of_name(name.as_ref()));
    let found = match stream.compression {
        Some(compression) if Some(compression) != named_compression => compression.name(),
        _ if stream.is_utf16 => "UTF-16",
        _ => return Ok(()),
    };
    let error = Error::input(format!("found {found}, expected plain text"));
    Err(error.on_line(1).with_advice(Advice::Tidy))
}
