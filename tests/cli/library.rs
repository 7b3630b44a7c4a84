//! The library's public API, used as another crate would use it.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::mpsc;

use fieldsweep::{
    Engine, Error, ErrorKind, Field, Fields, Format, Generator, Input, Pattern, Progress, Solver,
    Summary, Warning,
};

use crate::support::{Folder, UVA, UVA_ANSWER};

// This compiles only while the public types can be copied, compared and sent between threads.
const _: () = {
    const fn is_plain_value<
        T: Copy + Debug + Eq + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    >() {
    }
    const fn is_key<T: Hash>() {}
    const fn is_builder<T: Clone + Debug + Send + Sync + 'static>() {}
    const fn is_message<T: Debug + Display + Send + Sync + 'static>() {}
    const fn is_field<T: Copy + Debug + Send + Sync + UnwindSafe>() {}
    const fn yields_fields<'a, T>()
    where
        T: FusedIterator<Item = Result<Field<'a>, Error>> + Debug + Send + Sync,
    {
    }

    is_plain_value::<Format>();
    is_plain_value::<Engine>();
    is_plain_value::<Pattern>();
    is_plain_value::<ErrorKind>();
    is_plain_value::<Progress>();
    is_plain_value::<Summary>();
    is_key::<Format>();
    is_builder::<Solver>();
    is_builder::<Generator>();
    is_message::<Error>();
    is_message::<Warning>();
    is_field::<Field>();
    yields_fields::<Fields>();
};

#[test]
fn settings_have_defaults_and_display_as_their_names() {
    assert_eq!(Engine::default(), Engine::Packed);
    assert_eq!(Pattern::default(), Pattern::Random);
    assert_eq!(Progress::default().done, 0u64);
    assert_eq!(Progress::default().total, None::<u64>);
    assert_eq!(format!("{} {:>6}", Engine::Packed, Engine::Naive), "packed  naive");
    assert_eq!(
        format!("{} {} {}", Format::Uva, Format::Noip, Format::Detector),
        "uva noip detector"
    );
}

#[test]
fn every_pattern_parses_from_its_name() {
    for (name, pattern) in [
        ("random", Pattern::Random),
        ("empty", Pattern::Empty),
        ("full", Pattern::Full),
        ("checker", Pattern::Checker),
        ("border", Pattern::Border),
        ("clusters", Pattern::Clusters),
        ("mixed", Pattern::Mixed),
    ] {
        assert_eq!(name.parse::<Pattern>().unwrap(), pattern);
    }
}

#[test]
fn a_slice_a_reader_and_a_file_give_the_same_answer_summary_and_warning() {
    let (sender, warning_lines) = mpsc::channel();
    let solver = Solver::default()
        .format(None)
        .format(Format::Uva)
        .engine(Engine::Naive)
        .threads(2)
        .strict(false)
        .on_warning(move |warning: &Warning| sender.send(warning.line()).unwrap())
        .on_progress(|_: Progress| ControlFlow::Continue(()));
    let text = format!("Title\n{UVA}");
    let folder = Folder::new();
    folder.write("1.in", &text);

    let inputs = [
        Input::slice(text.as_bytes()),
        Input::reader(text.as_bytes()),
        Input::path(folder.path("1.in")).unwrap(),
    ];
    for input in inputs {
        let mut answer = Vec::new();
        let summary = solver.solve(input, &mut answer).unwrap();

        assert_eq!(answer, UVA_ANSWER.as_bytes());
        assert_eq!(summary.format, Format::Uva);
        assert_eq!(summary.fields, 2u64);
        assert_eq!(summary.cells, 7u64);
        assert_eq!(summary.bytes, 28u64);
        assert_eq!(warning_lines.try_iter().collect::<Vec<_>>(), [Some(1)]);
    }
}

#[test]
fn an_error_in_the_input_has_its_place() {
    let error = Solver::new().solve_slice(b"1 2\n.x\n", io::sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(error.line(), Some(2u64));
    assert_eq!(error.column(), Some(2u64));
    assert_eq!(error.field(), Some(1u64));
}

#[test]
fn other_errors_have_their_own_kinds() {
    let missing = Input::path("no/such/file").unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io);
    assert_eq!(missing.io_error().map(io::Error::kind), Some(io::ErrorKind::NotFound));

    let too_dense = Generator::new(Format::Uva).density(2.0);
    assert_eq!(too_dense.write(io::sink()).unwrap_err().kind(), ErrorKind::Usage);

    let cancelled = Generator::new(Format::Uva).on_progress(|_| ControlFlow::Break(()));
    assert_eq!(cancelled.write(io::sink()).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn an_error_can_be_boxed() {
    let error = "x".parse::<Format>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);

    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().contains("no format is called \"x\""));
}

#[test]
fn a_later_setting_of_a_generator_replaces_an_earlier_one() {
    let generator = Generator::new(Format::Detector)
        .size(1)
        .fields(1)
        .rows(2..=2)
        .cols(3..=3)
        .density(0.5)
        .density_range(0.1..=0.2)
        .detectors(0.0)
        .pattern(Pattern::Checker)
        .seed(1)
        .threads(1);
    let mut input = Vec::new();
    let mut answer = Vec::new();
    let summary = generator.write_with_answer(&mut input, &mut answer).unwrap();

    assert_eq!(summary.bytes, 16);
    assert_eq!(input, b"2 3\n1 0 1\n0 1 0\n");
    assert_eq!(answer, b"0 3\n");
}

#[test]
fn fields_of_zeros_and_ones_need_their_format_and_lose_their_separators() {
    let input = b"2 3\n1 0 1\n0 1 0\n";
    let undetected = Fields::new(input, None).next().unwrap().unwrap_err();
    assert_eq!(undetected.kind(), ErrorKind::Usage);

    let mut fields = Fields::new(input, Format::Detector);
    assert_eq!(fields.format(), Format::Detector);
    let field = fields.next().unwrap().unwrap();
    assert_eq!(field.number(), 1u64);
    assert_eq!((field.rows(), field.cols()), (2usize, 3usize));
    assert_eq!(field.cells().collect::<Vec<_>>(), [&b"101"[..], b"010"]);
}

#[test]
fn canonical_rows_are_borrowed_from_the_input() {
    let field = Fields::new(UVA.as_bytes(), Format::Uva).next().unwrap().unwrap();
    let borrowed_rows = field.cells().filter(|row| matches!(row, Cow::Borrowed(_)));
    assert_eq!(borrowed_rows.count(), 2);
}
