//! `bench`. No test here looks at how long anything took.

use crate::support::{Folder, UVA};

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
    let names: Vec<_> = results.iter().map(|timing| &timing["name"]).collect();
    assert_eq!(names, ["naive", "packed", "copy"]);
    let threads: Vec<_> = results.iter().map(|timing| &timing["threads"]).collect();
    assert_eq!(threads, [1, 3, 1]);
    assert_eq!(results[0]["speedup"], 1.0);
    for timing in results {
        assert!(timing["cpu_seconds"].is_number(), "{timing}");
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
    Folder::new().write("x.in", "1 1\nx\n").run("bench x.in").exits(1).says("x.in:2:1").prints("");
}

#[test]
fn the_baseline_is_the_one_named_and_the_record_repeats_each_input() {
    let folder = Folder::new();
    let flags = "--baseline solution --shapes column,wide --sizes 2KB,4KB,8KB --runs 2";
    let report = folder
        .run(&format!("bench {flags} --json --csv t.csv --markdown t.md --plot t.svg"))
        .exits(0)
        .json();
    let workloads = report["workloads"].as_array().unwrap();
    assert_eq!((workloads.len(), report["growth"].as_array().unwrap().len()), (6, 8));
    assert!(report["builds"][0]["command"].as_str().unwrap().contains("-O2"));
    for workload in workloads {
        let [naive, _, solution, copy] = &workload["results"].as_array().unwrap()[..] else {
            panic!("{workload}")
        };
        assert!(solution["speedup"] == 1.0 && copy["name"] == "copy" && naive["runs"] == 2);
        let (speedup, interval) = (naive["speedup"].as_f64(), &naive["speedup_interval"]);
        assert!(interval[0].as_f64() < speedup && speedup < interval[1].as_f64());
        let command = workload["input"].as_str().unwrap().strip_prefix("fieldsweep ").unwrap();
        assert_eq!(workload["bytes"], folder.run(command).ok().bytes.len());
    }
    assert!(folder.text("t.csv").contains(",speedup,steady,input,baseline,"));
    assert!(folder.text("t.md").contains("| `solution` |") && folder.text("t.md").contains(flags));
    assert!(folder.text("t.svg").contains("column") && folder.text("t.svg").contains("wide"));
    folder.run("bench --baseline other.c").exits(2).says("--baseline");
    folder.run("bench --shapes wide --format beecrowd-2552 --size 1KB --runs 1").ok();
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
fn a_baseline_that_is_dropped_leaves_the_speedups_empty_and_fails_the_guard() {
    let folder = Folder::new();
    let command = "fieldsweep bench --against 'sleep 99' --sizes 1KB,2KB --runs 1 --timeout 2 --baseline 'sleep 99'";
    let report = folder
        .shell(&format!("{command} --json --min-speedup 0.0001"))
        .exits(1)
        .says("was dropped")
        .json();
    for workload in report["workloads"].as_array().unwrap() {
        assert!(
            workload["results"]
                .as_array()
                .unwrap()
                .iter()
                .all(|timing| timing["speedup"].is_null())
        );
        assert!(workload["no_speedup_because"].as_str().unwrap().contains("too slow"));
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
    assert_eq!(
        [&report["workloads"][1]["name"], &report["workloads"][1]["format"]],
        ["c/b/1.in", "boj-4108"]
    );
}
