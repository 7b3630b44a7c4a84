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

/// The solver with the first mistake whose name has these `words`.
pub fn source_with_mistake(words: &str) -> String {
    mistakes().iter().find(|mistake| mistake.name.contains(words)).unwrap().source()
}

/// The solver with a mistake that shows once its answer has exactly 64 KiB.
pub fn source_that_loses_a_full_buffer() -> String {
    source_with_mistake("exactly full")
}

/// The report on one line, so that a sentence is found wherever it is broken.
pub fn unwrapped(ran: &Ran) -> String {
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
