//! `stress` on a fast solver: as it is shipped, and with mistakes planted in it.

use std::fs::{self, File};

use serde::Deserialize;

use crate::support::{Folder, Ran, project, wait_until};

/// These flags skip the small inputs, and leave the boundary tests all the time that they need.
const ONLY_BOUNDARIES: &str = "--runs 1 --budget 280";

#[derive(Deserialize)]
struct Mistakes {
    mistake: Vec<Mistake>,
}

#[derive(Deserialize)]
struct Mistake {
    name: String,
    edits: Vec<[String; 2]>,
    report: String,
    #[serde(default)]
    needs_sanitizers: bool,
}

pub fn right_source() -> String {
    fs::read_to_string(project("data/solutions/fast.c")).unwrap()
}

fn mistakes() -> Vec<Mistake> {
    toml::from_str::<Mistakes>(include_str!("planted_mistakes.toml")).unwrap().mistake
}

impl Mistake {
    /// Each edit applies to the last place that has its text.
    fn source(&self) -> String {
        let mut source = right_source();
        for [old, new] in &self.edits {
            let start = source.rfind(old).unwrap_or_else(|| panic!("{}: no {old}", self.name));
            source.replace_range(start..start + old.len(), new);
        }
        source
    }
}

/// The solver with a mistake that shows once its answer has exactly 64 KiB.
pub fn source_that_loses_a_full_buffer() -> String {
    mistakes().iter().find(|mistake| mistake.name.contains("exactly full")).unwrap().source()
}

/// The report on one line, so that a sentence is found wherever it is broken.
fn unwrapped(ran: &Ran) -> String {
    ran.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "slow"]
fn every_planted_mistake_is_found_and_its_saved_input_fails_again() {
    for mistake in mistakes() {
        let folder = Folder::new();
        folder.write("wrong.c", mistake.source()).compile("wrong", &mistake.source());
        let program = if mistake.needs_sanitizers {
            "wrong.c --runs 60"
        } else {
            &format!("./wrong {ONLY_BOUNDARIES}")
        };

        let ran = folder.run(&format!("stress {program} --timeout 3 --save bug.in"));
        assert_eq!(ran.code, Some(1), "{}: {}{}", mistake.name, ran.out, ran.err);
        assert!(unwrapped(&ran).contains(&mistake.report), "{}: {}", mistake.name, ran.out);

        folder.run("validate bug.in").exits(0);
        if !mistake.needs_sanitizers {
            folder.write("set/1.in", folder.read("bug.in"));
            folder.run("judge set ./wrong --timeout 1").exits(1);
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_shipped_solver_passes_every_test() {
    let folder = Folder::new();
    folder.write("fast.c", right_source());
    let ran = folder.run("stress fast.c --budget 280").ok();
    ran.shows("It also passed with -O0 and the sanitizers.").shows("of up to 32.0 MiB.");
}

#[test]
fn a_failure_names_its_offset_whether_it_is_found_or_given() {
    let folder = Folder::new();
    folder.compile("wrong", &source_that_loses_a_full_buffer());
    let ran = folder.run(&format!("stress ./wrong {ONLY_BOUNDARIES} --save bug.in")).exits(1);

    assert!(ran.out.starts_with("The boundary test "), "{}", ran.out);
    assert!(unwrapped(&ran).contains("the answer has exactly 65,536 bytes"), "{}", ran.out);
    ran.fits_a_terminal();
    assert_eq!(folder.run("solve bug.in").ok().bytes.len(), 65_536);

    // Given as a file, the same failure has the same cause.
    let again = folder.run("stress ./wrong --from bug.in").exits(1);
    assert!(unwrapped(&again).contains("exactly 65,536 bytes"), "{}", again.out);

    folder.write("least.in", "1 1\n.\n0 0\n");
    folder.run("stress --from least.in -- true").exits(1).shows("It stays at 1 cell in 1 field");
}

#[test]
fn a_failure_that_needs_many_fields_points_to_the_bound_on_fields() {
    let folder = Folder::new();
    let source = right_source().replace("(out, number++)", "(out, number++ % 2000)");
    folder.compile("wrong", &source);
    let stress = format!("stress ./wrong {ONLY_BOUNDARIES} --max-bytes 20KB");

    let ran = folder.run(&stress).exits(1);
    assert!(unwrapped(&ran).contains("If your problem has one, give --max-fields."), "{}", ran.out);
    folder.run(&format!("{stress} --max-fields 1000")).ok();
}

#[test]
fn the_tabs_that_indent_a_stack_trace_are_shown_as_spaces() {
    let folder = Folder::new();
    folder.write("crash.sh", "printf 'Exception\\n\\tat Main\\n' >&2; exit 1");
    folder.run("stress -- sh crash.sh").exits(1).shows("  Exception\n    at Main\n");
}

#[test]
fn max_bytes_bounds_the_boundary_tests_and_the_report_says_how_far_they_went() {
    let folder = Folder::new();
    folder.compile("wrong", &source_that_loses_a_full_buffer());
    folder
        .run(&format!("stress ./wrong {ONLY_BOUNDARIES} --max-bytes 4KiB"))
        .ok()
        .shows("up to 4.0 KiB.");
    folder.run("stress ./wrong --runs 1 --budget 0.001").ok().shows("The budget of 0.001 s ended");
}

#[test]
fn a_failure_is_printed_and_saved_at_once_and_an_interrupt_keeps_the_smallest_so_far() {
    // It fails on any input. Its first run is slow, so that later ones get a long time limit. It
    // waits at its fifth, by when one smaller input has been kept.
    let script =
        "echo >>runs; case $(wc -l <runs) in *1) sleep 1;; *5) touch waiting; sleep 300;; esac";
    let folder = Folder::new();
    let given = "2 2\n**\n**\n".repeat(8) + "0 0\n";
    folder.write("given.in", &given);
    let flags = ["stress", "--from", "given.in", "--timeout", "300", "--save", "bug.in"];
    let mut command = folder.command(flags.into_iter().chain(["--", "sh", "-c", script]));
    let mut child = command.stdout(File::create(folder.path("report")).unwrap()).spawn().unwrap();

    wait_until(|| folder.path("waiting").exists());
    assert!(folder.text("report").starts_with("It fails on given.in"));
    let saved = folder.text("bug.in");
    assert!(saved.len() < given.len(), "{saved}");

    folder.shell(&format!("kill -INT {}", child.id())).ok();
    assert_eq!(child.wait().unwrap().code(), None);
    assert!(folder.text("report").contains("Interrupted at"));
    assert_eq!(folder.text("bug.in"), saved);
}

#[test]
fn the_extra_build_finds_what_optimisation_hides_and_is_left_out_if_it_is_refused() {
    let folder = Folder::new();
    let flags = "--runs 1 --max-bytes 0";
    let overflow = right_source()
        .replace("size_t kept = 0;", "size_t kept = 0; volatile int n = 1 << 30; n = n * 4;");
    folder.write("overflow.c", overflow);
    let ran = folder.run(&format!("stress overflow.c {flags}"));
    if ran.err.contains("does not build with -O0") {
        // This compiler has no sanitizers.
        ran.exits(0);
    } else {
        ran.exits(1).shows("signed integer overflow");
    }

    folder.write("picky.c", format!("#ifndef __OPTIMIZE__\n#error\n#endif\n{}", right_source()));
    folder.run(&format!("stress picky.c {flags}")).exits(0).says("does not build with -O0");
}

#[test]
#[ignore = "slow"]
fn boundary_tests_give_way_to_a_judges_limit_on_size() {
    let dataset = |max_bytes| {
        Folder::new().run(&format!("dataset -o set --layout luogu --max-bytes {max_bytes}"))
    };
    dataset("20MB").exits(0).says("the boundary tests stop at 2.0 MiB");
    dataset("48MB").exits(0).says("the boundary tests are left out");
}

#[test]
fn a_dataset_of_few_tests_still_has_its_longest_input() {
    // Hydro allows 60 seconds for all tests together, and 12 MB would be given 24 for each.
    for flags in ["--layout hydro", "--layout hydro --subtask 30:rows=1 --subtask 70", "--tests 5"]
    {
        let folder = Folder::new();
        folder.run(&format!("dataset -o set --max-bytes 12MB {flags}")).ok();
        let manifest = folder.json("set.manifest.json");
        let tests = manifest["tests"].as_array().unwrap();
        let longest = tests.iter().map(|test| test["input"]["bytes"].as_u64().unwrap()).max();
        assert!(longest > Some(11_900_000), "{flags}: {longest:?}");
    }
    let ran = Folder::new().run("dataset -o set --max-bytes 3MB --tests 2");
    ran.exits(0).says("no room for the input of 2.9 MiB");
}

#[test]
fn a_dataset_of_longer_inputs_catches_a_header_that_a_longer_buffer_cuts() {
    let folder = Folder::new();
    let mistakes = mistakes();
    let mistake = mistakes.iter().find(|mistake| mistake.name.contains("4 MiB buffer")).unwrap();
    folder.compile("wrong", &mistake.source());
    folder.compile("right", &right_source());

    folder.run("dataset -o set --max-bytes 4400KiB --tests 10").exits(0);
    folder.run("judge set ./right").exits(0);
    folder.run("judge set ./wrong").exits(1).shows("9 of 10 tests accepted");
}

#[test]
fn a_default_dataset_catches_a_header_that_a_buffer_cuts_and_audit_names_its_boundaries() {
    let folder = Folder::new();
    folder.compile("wrong", &mistakes()[0].source());
    folder.run("dataset -o set --layout luogu").exits(0).shows("20 tests");
    let manifest = folder.json("set.manifest.json");
    let tests = manifest["tests"].as_array().unwrap();
    let aimed = tests.iter().find(|test| test["name"] == "boundary-offsets-1").unwrap();
    folder.write(
        "aimed/1.in",
        folder.read(&format!("set/{}", aimed["input"]["path"].as_str().unwrap())),
    );
    folder.run("judge aimed ./wrong").exits(1);

    let occurs = |set: &str, kind: &str| {
        let report = folder.run(&format!("audit {set} --json")).exits(0).json();
        let kinds = report["coverage"]["boundaries"].as_array().unwrap().clone();
        kinds.iter().find(|entry| entry["name"] == kind).unwrap()["occurs"] == true
    };
    folder.run("solve aimed/1.in -o aimed/1.out").ok();
    assert!(occurs("aimed", "split header"));
    assert!(!occurs("aimed", "few large fields"));

    // Other line ends move every offset, so the fields no longer show where the boundaries are.
    folder.write("aimed/1.in", folder.text("aimed/1.in").replace('\n', "\r\n"));
    let report = folder.run("audit aimed").exits(1);
    assert!(
        unwrapped(&report).contains("boundaries: none; missing split header"),
        "{}",
        report.out
    );
}
