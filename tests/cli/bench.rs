//! `bench`. No test here depends on how fast the machine is.

use serde_json::Value;

#[cfg(unix)]
use crate::support::program_in_shell;
use crate::support::{Folder, UVA};

#[track_caller]
fn timing_of<'a>(workload: &'a Value, name: &str) -> &'a Value {
    let results = workload["results"].as_array().unwrap();
    results.iter().find(|timing| timing["name"] == name).unwrap_or_else(|| panic!("{workload}"))
}

#[test]
fn each_shape_and_size_gets_a_table() {
    Folder::new()
        .run("bench --shapes tiny,huge --sizes 10KB,20KB --format detector --runs 2")
        .ok()
        .fits_a_terminal()
        .shows("tiny, 10.0 kB: detector")
        .shows("tiny, 20.0 kB: detector")
        .shows("huge, 20.0 kB: detector")
        .shows("\n  naive ")
        .shows("\n  packed ")
        .shows("\n  copy ");
}

#[test]
fn size_is_another_name_for_sizes_and_the_default_shape_is_judge() {
    let report = Folder::new().run("bench --size 20KB,10KB --runs 1 --json").ok().json();

    let workloads = report["workloads"].as_array().unwrap();
    let names: Vec<_> = workloads.iter().map(|workload| &workload["name"]).collect();
    assert_eq!(names, ["10.0 kB", "20.0 kB"]);
    assert_eq!(workloads[0]["shape"], "judge");
}

#[test]
fn both_engines_and_the_copy_are_measured_as_processes() {
    let report = Folder::new().pipe("bench - --json --threads 3", UVA).ok().json();

    let workload = &report["workloads"][0];
    assert_eq!(workload["fields"], 2);
    let results = workload["results"].as_array().unwrap();
    assert_eq!(results.len(), 4);
    for (name, threads) in [("naive", 1), ("packed-1", 1), ("packed", 3), ("copy", 1)] {
        assert_eq!(timing_of(workload, name)["threads"], threads);
    }
    assert_eq!(timing_of(workload, "naive")["speedup"], 1.0);
    assert!(results.is_sorted_by_key(|timing| timing["median_seconds"].as_f64()), "{workload}");
    for timing in results {
        for key in ["cpu_seconds", "user_seconds", "system_seconds"] {
            assert!(timing[key].is_number(), "{timing}");
        }
        assert_eq!(timing["runs"], timing["timed_runs"].as_array().unwrap().len());
        assert!(timing["memory_bytes"].as_u64().unwrap() > 0, "{timing}");
    }
}

#[test]
fn the_process_of_the_copy_row_copies_its_input() {
    Folder::new().pipe("--copy-standard-input", UVA).ok().prints(UVA);
}

#[test]
fn the_copy_may_be_far_longer_than_the_answer() {
    let command = "bench --format detector --shapes huge --sizes 10MB --runs 1 --timeout 250";
    Folder::new().run(command).ok().shows("\n  copy ");
}

#[test]
fn a_malformed_file_is_not_timed() {
    let folder = Folder::new();
    folder.write("x.in", "1 1\nx\n");
    folder.run("bench x.in").exits(1).says("x.in:2:1").prints("");
}

/// Checks the speed-up of a `timing` of two runs against the times themselves. With so few runs,
/// its interval goes from the least ratio of any two runs to the greatest, widened by 1%.
#[cfg(unix)]
#[track_caller]
fn assert_speedup_follows_from_times(timing: &Value, baseline: &Value) {
    let number = |value: &Value| value.as_f64().unwrap();
    let ratio =
        |of_baseline: &str, own: &str| number(&baseline[of_baseline]) / number(&timing[own]);

    let interval = &timing["speedup_interval"];
    for (found, expected) in [
        (&timing["speedup"], ratio("median_seconds", "median_seconds")),
        (&interval[0], ratio("min_seconds", "max_seconds") / 1.01),
        (&interval[1], ratio("max_seconds", "min_seconds") * 1.01),
    ] {
        let relative_error = (number(found) / expected - 1.0).abs();
        assert!(relative_error < 1e-9, "found {found}, expected {expected}: {timing} {baseline}");
    }

    let leaves_out_one = number(&interval[0]) > 1.0 || number(&interval[1]) < 1.0;
    assert_eq!(timing["differs_from_baseline"], leaves_out_one);
}

#[cfg(unix)]
#[test]
fn the_baseline_is_the_one_named_and_the_record_repeats_each_input() {
    let folder = Folder::new();
    let flags = "--baseline solution --shapes column,wide --sizes 2KB,4KB,8KB --runs 2 --seed 7";
    let outputs = "--json --csv t.csv --markdown t.md --plot t.svg";
    let report = folder.run(&format!("bench {flags} {outputs}")).exits(0).json();

    let workloads = report["workloads"].as_array().unwrap();
    assert_eq!(workloads.len(), 6);
    assert_eq!(report["seed"], 7);
    assert!(report["date"].as_str().unwrap().ends_with('Z'));
    assert!(report["builds"][0]["compiler"].as_str().unwrap().contains(char::is_numeric));
    assert!(report["builds"][0]["command"].as_str().unwrap().contains("-O2"));

    for workload in workloads {
        let naive = timing_of(workload, "naive");
        let solution = timing_of(workload, "solution");
        assert_eq!(solution["speedup"], 1.0);
        assert_eq!(solution["speedup_interval"], Value::Null);
        assert_eq!(naive["runs"], 2);
        assert_speedup_follows_from_times(naive, solution);

        let command = workload["input"].as_str().unwrap().strip_prefix("fieldsweep ").unwrap();
        assert!(command.contains("--seed 7"), "{command}");
        assert_eq!(workload["bytes"], folder.run(command).ok().bytes.len());
    }

    assert!(folder.text("t.csv").contains(",speedup,steady,input,baseline,"));
    let page = folder.text("t.md");
    assert!(page.contains("| `solution` |"), "{page}");
    assert!(page.contains(flags), "{page}");
    let plot = folder.text("t.svg");
    assert!(plot.contains("column"));
    assert!(plot.contains("wide"));
}

/// Runs `bench` with `flags`, on a right program whose runs take turns to wait and not to wait.
#[cfg(unix)]
fn bench_with_uneven_program(folder: &Folder, flags: &str) -> Value {
    let wait = "if [ -e waited ]; then rm waited; else touch waited; sleep 0.5; fi";
    folder.write("uneven.sh", format!("{wait}; exec {} solve", program_in_shell()));
    let command = "fieldsweep bench --against 'sh uneven.sh' --no-stress --runs 4 --json";
    folder.shell(&format!("{command} {flags}")).ok().json()
}

#[cfg(unix)]
#[test]
fn each_error_bar_runs_from_the_slowest_run_to_the_fastest() {
    let folder = Folder::new();
    let report = bench_with_uneven_program(&folder, "--size 1KB --plot t.svg");
    let timings = report["workloads"][0]["results"].as_array().unwrap();

    // An error bar is three black lines, of which the first is the level one.
    let chart = folder.text("t.svg");
    let lines = chart.lines().filter(|line| line.starts_with("<polyline"));
    let level_lines = lines.filter(|line| line.contains("#000000")).step_by(3);
    let ends: Vec<Vec<f64>> = level_lines.map(x_coordinates).collect();
    assert_eq!(ends.len(), timings.len(), "{chart}");

    let first_bar = chart.lines().filter(|line| line.starts_with("<rect")).nth(1).unwrap();
    let left: f64 = attribute(first_bar, "x").parse().unwrap();
    let speed = |timing: &Value, key: &str| 1.0 / timing[key].as_f64().unwrap();
    let top_speed = timings.iter().map(|timing| speed(timing, "min_seconds")).fold(0.0, f64::max);
    let right = ends.iter().map(|ends| ends[1]).fold(0.0, f64::max);
    for (timing, ends) in timings.iter().zip(&ends) {
        for (key, x) in ["max_seconds", "min_seconds"].into_iter().zip(ends) {
            let expected = left + (right - left) * speed(timing, key) / top_speed;
            assert!((x - expected).abs() <= 1.0, "{key} at {x} and not {expected}: {timing}");
        }
    }
}

#[cfg(unix)]
fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    let (_, rest) = element.split_once(&format!(" {name}=\"")).unwrap();
    rest.split_once('"').unwrap().0
}

#[cfg(unix)]
fn x_coordinates(polyline: &str) -> Vec<f64> {
    let points = attribute(polyline, "points").split_whitespace();
    points.map(|point| point.split_once(',').unwrap().0.parse().unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn every_row_whose_times_are_noisy_is_named_below_its_table() {
    let folder = Folder::new();
    let report = bench_with_uneven_program(&folder, "--sizes 1KB,2KB --markdown t.md");
    let page = folder.text("t.md");
    assert_eq!(timing_of(&report["workloads"][0], "sh uneven.sh")["is_steady"], false);

    for (workload, section) in
        report["workloads"].as_array().unwrap().iter().zip(page.split("\n## ").skip(1))
    {
        let note =
            section.lines().find(|line| line.contains("too much to trust")).unwrap_or_default();
        for timing in workload["results"].as_array().unwrap() {
            let is_named = note.contains(&format!("`{}`", timing["name"].as_str().unwrap()));
            assert_eq!(timing["is_steady"], !is_named, "{section}");
        }
    }
}

#[test]
fn one_thread_needs_no_second_row_for_the_packed_engine() {
    let report = Folder::new().run("bench --size 1KB --runs 1 --threads 1 --json").ok().json();
    assert_eq!(report["workloads"][0]["results"].as_array().unwrap().len(), 3);
}

#[test]
fn the_plot_has_bars_for_one_size_and_lines_for_several() {
    let folder = Folder::new();
    folder.run("bench --size 1KB --runs 2 --plot one.svg").ok();
    folder.run("bench --size 1KB,9KB --runs 1 --plot two.svg").ok();
    assert!(folder.text("one.svg").contains("Speed on 1.0 kB"));
    assert!(!folder.text("one.svg").contains("input size"));
    assert!(folder.text("two.svg").contains("Wall time against input size"));
}

#[test]
fn a_baseline_must_be_one_of_the_contestants() {
    Folder::new().run("bench --baseline other.c").exits(2).says("--baseline");
}

#[test]
fn a_format_with_spaced_cells_holds_the_wide_shape() {
    Folder::new().run("bench --shapes wide --format beecrowd-2552 --size 1KB --runs 1").ok();
}

#[test]
fn min_speedup_fails_a_run_that_does_not_reach_it() {
    let folder = Folder::new();
    folder.run("bench --size 1KB --runs 1 --min-speedup 0.0000001").ok();
    folder.run("bench --size 1KB --runs 1 --min-speedup 10000000").exits(1).says("packed");
    folder.run("bench --min-speedup 0").exits(2);
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_baseline_that_is_dropped_leaves_the_speedups_empty_and_fails_the_guard() {
    let folder = Folder::new();
    let programs = "--against 'sleep 99' --baseline 'sleep 99'";
    let flags = "--sizes 1KB,2KB --runs 1 --timeout 2 --json --min-speedup 0.0001";
    let ran = folder.shell(&format!("fieldsweep bench {programs} {flags}"));
    let report = ran.exits(1).says("was dropped").json();

    let workloads = report["workloads"].as_array().unwrap();
    assert_eq!(workloads.len(), 2);
    for workload in workloads {
        let results = workload["results"].as_array().unwrap();
        assert!(!results.is_empty());
        assert!(results.iter().all(|timing| timing["speedup"].is_null()), "{workload}");
        assert!(workload["no_speedup_because"].as_str().unwrap().contains("too slow"));
    }
}

#[test]
fn the_engines_and_the_copy_are_timed_however_long_they_take() {
    let limits = "--timeout 0.000001 --time-limit 0.000001 --memory 1MiB";
    let command = format!("bench --sizes 100KB,200KB,400KB --runs 1 --json {limits}");
    let report = Folder::new().run(&command).ok().json();

    for name in ["naive", "packed", "copy"] {
        assert!(timing_of(&report["workloads"][2], name)["speedup"].is_number(), "{report}");
    }
}

#[test]
fn a_folder_is_timed_in_the_formats_of_its_manifest() {
    let folder = Folder::new();
    folder.write(
        "r.toml",
        "version = 1\n[[set]]\nname = 'a'\n[[set]]\nname = 'b'\nformat = 'boj-4108'",
    );
    folder.run("gen --recipe r.toml -o c").exits(0);
    folder.write("c/a/1.ans", "");

    let report = folder.run("bench c --runs 1 --json").exits(0).says("a/1.ans").json();
    let second = &report["workloads"][1];
    assert_eq!(second["name"], ["c", "b", "1.in"].join(std::path::MAIN_SEPARATOR_STR));
    assert_eq!(second["format"], "boj-4108");
}
