//! The first release, used as other people's programs and scripts use it.
//!
//! If a test here fails, mend the product. These tests may be added to, but never changed.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::io;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::mpsc;

use fieldsweep::{
    Engine, Error, ErrorKind, Field, Fields, Format, Generator, Input, Pattern, Progress, Solver,
    Summary, Warning,
};
use serde_json::Value;

use crate::support::{Folder, UVA, UVA_ANSWER};

#[test]
fn the_types_keep_their_traits() {
    fn value<T: Copy + Debug + Eq + Send + Sync + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn builder<T: Clone + Debug + Send + Sync + 'static>() {}
    fn message<T: Debug + Display + Send + Sync + 'static>() {}
    fn fields<'a, T: FusedIterator<Item = Result<Field<'a>, Error>> + Debug + Send + Sync>() {}
    fn field<T: Copy + Debug + Send + Sync + UnwindSafe>() {}
    let _ = [value::<Format>, value::<Engine>, value::<Pattern>, value::<ErrorKind>];
    let _ = [value::<Progress>, value::<Summary>, builder::<Solver>, builder::<Generator>];
    let _ = [message::<Error>, message::<Warning>, fields::<Fields>, field::<Field>];

    let boxed: Box<dyn std::error::Error + Send + Sync> = "x".parse::<Format>().unwrap_err().into();
    assert!(boxed.to_string().contains("no format"));
    assert_eq!((Engine::default(), Pattern::default()), (Engine::Packed, Pattern::Random));
    assert_eq!((Progress::default().done, Progress::default().total), (0u64, None::<u64>));
    assert_eq!(format!("{} {:>6}", Engine::Packed, Engine::Naive), "packed  naive");
}

#[test]
fn the_solver_keeps_its_methods() {
    let (sender, warnings) = mpsc::channel::<Option<u64>>();
    let solver = Solver::default()
        .format(None)
        .format(Format::Uva)
        .engine(Engine::Naive)
        .threads(2usize)
        .strict(false)
        .on_warning(move |warning: &Warning| sender.send(warning.line()).unwrap())
        .on_progress(|_: Progress| ControlFlow::Continue(()));
    let (folder, input) = (Folder::new(), format!("Title\n{UVA}"));
    let mut answer = Vec::new();
    let summaries: [Summary; 3] = [
        solver.solve_slice(input.as_bytes(), &mut answer).unwrap(),
        solver.solve(Input::reader(input.as_bytes()), &mut answer).unwrap(),
        solver
            .solve(Input::path(folder.write("x", &input).path("x")).unwrap(), &mut answer)
            .unwrap(),
    ];
    assert_eq!(answer, UVA_ANSWER.repeat(3).as_bytes());
    for Summary { format, fields, cells, bytes, .. } in summaries {
        assert_eq!((format, fields, cells, bytes), (Format::Uva, 2u64, 7u64, 28u64));
    }
    assert_eq!(warnings.try_iter().collect::<Vec<_>>(), [Some(1); 3]);
}

#[test]
fn errors_keep_their_kinds_and_places() {
    let error = Solver::new().solve_slice(b"1 2\n.x\n", io::sink()).unwrap_err();
    assert_eq!(
        (error.kind(), error.line(), error.column(), error.field()),
        (ErrorKind::Input, Some(2u64), Some(2u64), Some(1u64))
    );
    let error = Input::path("no/such/file").unwrap_err();
    assert_eq!(
        (error.kind(), error.io_error().map(io::Error::kind)),
        (ErrorKind::Io, Some(io::ErrorKind::NotFound))
    );
    let generator = Generator::new(Format::Uva);
    let kind = |generator: Generator| generator.write(io::sink()).unwrap_err().kind();
    assert_eq!(kind(generator.clone().density(2.0)), ErrorKind::Usage);
    assert_eq!(kind(generator.on_progress(|_| ControlFlow::Break(()))), ErrorKind::Cancelled);
}

#[test]
fn the_generator_and_fields_keep_their_methods() {
    let _ = [Pattern::Empty, Pattern::Full, Pattern::Border, Pattern::Clusters, Pattern::Mixed];
    let generator = Generator::new(Format::Detector)
        .size(1u64)
        .fields(1u64)
        .rows(2u64..=2)
        .cols(3u64..=3)
        .density(0.5)
        .density_range(0.1..=0.2)
        .detectors(0.0)
        .pattern(Pattern::Checker)
        .seed(1u64)
        .threads(1usize);
    let (mut input, mut answer) = (Vec::new(), Vec::new());
    assert_eq!(generator.write_with_answer(&mut input, &mut answer).unwrap().bytes, 16);
    assert_eq!((&*input, &*answer), (&b"2 3\n1 0 1\n0 1 0\n"[..], &b"0 3\n"[..]));

    assert!(Fields::new(&input, None).next().unwrap().is_err());
    let mut fields = Fields::new(&input, Format::Detector);
    assert_eq!(fields.format(), Format::Detector);
    let field = fields.next().unwrap().unwrap();
    assert_eq!((field.number(), field.rows(), field.cols()), (1u64, 2usize, 3usize));
    let rows: Vec<Cow<[u8]>> = field.cells().collect();
    assert_eq!(rows, [&b"101"[..], b"010"]);
    let plain = Fields::new(UVA.as_bytes(), Format::Uva).next().unwrap().unwrap();
    assert!(plain.cells().all(|row| matches!(row, Cow::Borrowed(_))));
}

#[test]
#[cfg(unix)]
fn every_flag_keeps_its_exit_codes() {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", UVA_ANSWER).write("bad", "1 1\nx\n");
    let shape = "--single-case --max-rows 3 --max-cols 3";
    let runs = [
        (0, "--version".to_owned()),
        (0, "--threads 1 --quiet solve t/1.in --output a --format auto --strict".into()),
        (0, "solve - -j 0 -q -o a.gz -f e605 --engine naive --stats <t/1.in".into()),
        (0, "solve a.gz --help".into()),
        (0, "solve t/1.in --out-ext x --force --engine packed".into()),
        (1, "solve bad".into()),
        (2, "solve missing".into()),
        (2, "solve t/1.in bad".into()),
        (0, "tidy t/1.in -o b.zst --format uva --strict".into()),
        (1, "tidy bad".into()),
        (
            0,
            "gen -f f149 --fields 2 --rows 2..3 --cols 4 --density 0.1..0.2 --detectors 0.1".into(),
        ),
        (0, "gen --size 1KiB --pattern mixed --seed 1 --output g --answer h".into()),
        (2, "gen --rows 0".into()),
        (0, "validate t/1.in g --format 10189 --max-rows 100 --max-cols 100".into()),
        (1, "validate t/1.in --max-rows 1".into()),
        (0, "check t/1.in t/1.out --format uva --compare exact".into()),
        (0, "check t/1.in --compare trailing <t/1.out".into()),
        (1, "check t/1.in bad --compare lines".into()),
        (2, "check bad t/1.out".into()),
        (0, "bench --format p2670 --size 1KB --json".into()),
        (
            0,
            format!(
                "dataset -o d -f noip --layout kattis --seed 1 --tests 3 --max-bytes 99 {shape}"
            ),
        ),
        (2, "dataset -o d".into()),
        (0, format!("dataset --output d --force --name N --author A --license cc0 {shape}")),
        (0, format!("audit d --format uva --compare exact {shape} --strict --json")),
        (1, "audit t --strict".into()),
        (0, "judge t --format uva --compare exact --timeout 99 -- cat t/1.out".into()),
        (1, "judge t -- true".into()),
        (2, "judge t -- ./missing".into()),
        (
            1,
            format!(
                "stress -f uva --compare lines --timeout 9 --seed 1 --runs 2 {shape} --save s -- true"
            ),
        ),
        (0, "completions zsh".into()),
    ];
    for (code, args) in runs {
        let ran = folder.shell(&format!("fieldsweep {args}"));
        assert_eq!(ran.code, Some(code), "{args}: {}", ran.err);
    }
}

/// `keys` has paths within `json`, each with the JSON type of its value after a colon.
fn assert_keys(json: &Value, keys: &str) {
    for (path, kind) in keys.split_whitespace().map(|key| key.split_once(':').unwrap()) {
        let found = match json.pointer(&format!("/{path}")) {
            Some(Value::String(_)) => "string",
            Some(Value::Number(_)) => "number",
            Some(Value::Bool(_)) => "boolean",
            Some(Value::Array(_)) => "array",
            Some(Value::Null) => "null",
            _ => "missing",
        };
        assert_eq!(found, kind, "{path}");
    }
}

#[test]
fn json_keeps_its_keys() {
    let folder = Folder::new();
    let bench = folder.write("t/1.in", UVA).run("bench t/1.in --json").json();
    let cpu = bench["machine"].get("cpu").unwrap();
    assert!(cpu.is_string() || !cfg!(all(target_os = "linux", target_arch = "x86_64")));
    assert_keys(
        &bench,
        "fieldsweep_version:string machine/os:string machine/arch:string machine/threads:number
         machine/simd:string workloads/0/name:string workloads/0/format:string
         workloads/0/fields:number workloads/0/bytes:number",
    );
    assert_keys(
        &bench["workloads"][0]["results"][0],
        "name:string threads:number runs:number median_seconds:number min_seconds:number
         max_seconds:number bytes_per_second:number speedup:number",
    );

    folder.write("t/2.in", UVA).write("t/2.out", "x").write("t/3.out", "").write("t/4.in", "x");
    let audit = folder.run("audit t --json").exits(1).json();
    assert_keys(
        &audit,
        "format:string compare:string max_rows:number max_cols:number single_case:boolean
         tests/0/name:string tests/0/faults/0/message:string tests/0/duplicate_of:null
         tests/1/duplicate_of:string tests/0/rated:boolean answers_without_input/0:string
         coverage/fields:number coverage/most_fields_in_a_test:number coverage/digits:array
         coverage/missing_digits:array coverage/bounds/0/name:string
         coverage/bounds/0/occurs:boolean coverage/patterns/0/name:string
         coverage/patterns/0/seen:number coverage/patterns/0/of:number models/0/name:string
         models/0/mistake:string models/0/would_be_caught_by:string models/0/status:string
         models/0/not_applicable_because:null models/0/caught_by:array",
    );
    let kinds = [0, 1, 2].map(|test| audit["tests"][test]["faults"][0]["kind"].clone());
    assert_eq!(kinds, ["missing-answer", "wrong-answer", "invalid-input"]);

    folder.run("dataset -o d --layout dmoj --tests 2 --max-bytes 99 -q").ok();
    assert_keys(
        &folder.json("d.manifest.json"),
        "format_version:number fieldsweep_version:string command:string format:string layout:string
         tests/0/name:string tests/0/purpose:string tests/0/input/path:string
         tests/0/input/bytes:number tests/0/output/sha256:string other_files/0/path:string",
    );
}
