//! Working on sets too large to hold in memory, or to look at in full.

use fieldsweep::Auditor;

use crate::support::Folder;

/// A recipe for just over the 16 MiB past which an audit takes a sample.
const RECIPE_TO_SAMPLE: &str = "\
version = 1

[[set]]
name = 'a'
size = '17MB'

[[set]]
name = 'b'
fields = 2000
rows = '1..9'
pattern = 'mixed'
";

#[test]
fn every_catch_on_a_sample_is_real_and_the_coverage_is_exact() {
    let folder = Folder::new();
    folder.write("r.toml", RECIPE_TO_SAMPLE);
    folder.run("gen --recipe r.toml -o c").exits(0);

    let sampled = folder.run("audit c --json").ok().json();
    let exact = folder.run("audit c --json --exhaustive").ok().json();

    assert_eq!(sampled["rating"], "sample");
    assert_eq!(exact["rating"], "exact");
    assert!(exact["coverage"].is_object());
    assert_eq!(sampled["coverage"], exact["coverage"]);

    let sampled_solutions = sampled["models"].as_array().unwrap();
    let exact_solutions = exact["models"].as_array().unwrap();
    assert!(!exact_solutions.is_empty());
    assert_eq!(sampled_solutions.len(), exact_solutions.len());
    for (on_sample, on_all) in sampled_solutions.iter().zip(exact_solutions) {
        assert_eq!(on_sample["status"], on_all["status"], "{on_sample}");
        let real_catches = on_all["caught_by"].as_array().unwrap();
        for test in on_sample["caught_by"].as_array().unwrap() {
            assert!(real_catches.contains(test), "{on_sample}");
        }
    }

    folder.run("audit c").ok().shows("--exhaustive");
}

#[test]
#[ignore = "slow"]
fn a_strict_audit_tries_the_survivors_of_a_sample_on_every_field() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("c")).unwrap();
    folder.run("gen --size 17MiB --density 0.002 -o c/1.in --answer c/1.ans").ok();

    folder.run("audit c").ok().shows("0 faults; at least 67 of 75");
    folder.run("audit c --strict").exits(1).shows("0 faults; 68 of 75");

    let audit = Auditor::new().confirm_survivors().audit_path(folder.path("c")).unwrap();
    assert!(!audit.is_sampled());
    assert_eq!(audit.survivors().count(), 7);
}

#[test]
#[ignore = "slow"]
fn a_streamed_test_is_valid_right_and_as_strong() {
    struct Case {
        name: &'static str,
        flags: &'static str,
    }
    let cases = [
        Case { name: "a", flags: "" },
        Case { name: "b.zip", flags: "-f noip" },
        Case { name: "c", flags: "--max-fields 140000" },
    ];
    let folder = Folder::new();
    for Case { name, flags } in cases {
        folder.run(&format!("dataset -o {name} --max-bytes 3MB {flags}")).ok();

        folder.run(&format!("audit {name} --strict")).ok();
        let manifest = folder.json(&format!("{name}.manifest.json"));
        let tests = manifest["tests"].as_array().unwrap();
        let input_sizes = tests.iter().map(|test| test["input"]["bytes"].as_u64().unwrap());
        let max_size = input_sizes.max().unwrap();
        assert!((2_800_000..=3_000_000).contains(&max_size), "{name}: {max_size}");
    }
}

/// Makes fields 4, 14, 24 and so on wrong, in the `uva` answer to fields without mines.
fn spoil_every_tenth_field(answer: &str) -> String {
    let mut fields: Vec<String> = answer.split("\n\n").map(str::to_owned).collect();
    for field in fields.iter_mut().skip(3).step_by(10) {
        *field = field.replace("\n0", "\n1");
    }
    fields.join("\n\n")
}

#[test]
fn check_all_counts_the_wrong_fields_even_past_an_extra_row() {
    let folder = Folder::new();
    folder.run("gen --fields 300 --rows 3 --cols 4..90 --pattern empty -o in --answer ans").ok();
    let answer = folder.text("ans");
    let wrong = spoil_every_tenth_field(&answer);

    // The report lists the first twenty wrong fields, of which 194 is the last, and then the total.
    let report = folder.pipe("check in --all", &wrong).exits(1);
    let report = report.shows("field 194, row 1").shows("30 wrong fields").out;
    assert_eq!(report.lines().count(), 21, "{report}");

    let wrong_verdict = folder.pipe("check in --all --json", &wrong).exits(1).json();
    assert_eq!(wrong_verdict["wrong_fields"], 30);
    assert_eq!(wrong_verdict["field"], 4);

    let right_verdict = folder.pipe("check in --all --json", &answer).ok().json();
    assert_eq!(right_verdict["wrong_fields"], 0);

    let with_extra_row = wrong.replace("#50:\n", "#50:\n0\n");
    folder.pipe("check in --all", with_extra_row).exits(1).shows("\n31 wrong fields\n");
}

#[test]
fn check_all_stops_at_a_missing_row_in_a_format_without_labels() {
    let folder = Folder::new();
    folder.write("in", "2 1\n?\n?\n2 2\n??\n??\n2 3\n???\n???\n");

    let ran = folder.pipe("check in --all", "0\n00\n00\n000\n000\n");

    ran.exits(1).shows("1 wrong field; stopped at line 2");
}

/// A `uva` input of one-row fields with these widths.
fn input_with_widths(widths: impl IntoIterator<Item = usize>) -> String {
    let mut input = String::new();
    for cols in widths {
        input += &format!("1 {cols}\n{}\n", ".".repeat(cols));
    }
    input + "0 0\n"
}

/// Its file `in` has 900 fields, and each is as wide as its number.
fn folder_with_numbered_fields() -> Folder {
    let folder = Folder::new();
    folder.write("in", input_with_widths(1..=900));
    folder
}

#[test]
fn a_list_keeps_fields_in_their_order() {
    let folder = folder_with_numbered_fields();

    let listed = input_with_widths([3, 7, 8, 9, 899, 900]);
    folder.run("tidy in --fields 3,7..9,899..").ok().prints(&listed);
    folder.run("tidy in in --fields 2,901..902").ok().prints(&input_with_widths([2, 1, 2]));
    folder.run("solve in --fields 2,4").ok().prints("Field #2:\n00\n\nField #4:\n0000\n");
    folder.run("solve in --fields 7,3").exits(2).says("rising order");
    folder.run("solve in --fields 7,901").exits(2).says("no field 901");
}

#[test]
fn a_sample_keeps_fields_in_their_order_and_depends_only_on_its_seed() {
    let folder = folder_with_numbered_fields();

    let sample = folder.run("tidy in --sample 20 --seed 1").ok().out;

    let rows = sample.lines().filter(|line| line.starts_with('.'));
    let widths: Vec<usize> = rows.map(str::len).collect();
    assert_eq!(widths.len(), 20);
    assert!(widths.is_sorted_by(|earlier, later| earlier < later), "{widths:?}");
    assert_eq!(sample, input_with_widths(widths));

    folder.run("tidy in --sample 20 --seed 1 -j1").ok().prints(&sample);
    assert_ne!(folder.run("tidy in --sample 20").ok().out, sample);
    folder.run("tidy in --sample 5000").ok().prints(&folder.text("in"));
}

/// Where a gzip member that fieldsweep wrote states its own length, as four bytes.
const MEMBER_LEN_OFFSET: usize = 16;

fn stated_member_len(file: &[u8], member_start: usize) -> u32 {
    u32::from_le_bytes(*file[member_start + MEMBER_LEN_OFFSET..].first_chunk().unwrap())
}

#[test]
fn a_gzip_member_that_misstates_its_length_is_never_passed_over() {
    let folder = Folder::new();
    folder.run("gen --size 2MB -o in.gz --answer ans").ok();
    assert!(folder.run("solve in.gz").ok().bytes == folder.read("ans"));

    // The second member claims the third as part of itself.
    let mut file = folder.read("in.gz");
    let second_start = stated_member_len(&file, 0) as usize;
    let second_len = stated_member_len(&file, second_start);
    let third_len = stated_member_len(&file, second_start + second_len as usize);
    let false_len = (second_len + third_len).to_le_bytes();
    file[second_start + MEMBER_LEN_OFFSET..][..false_len.len()].copy_from_slice(&false_len);
    folder.write("in.gz", file);

    folder.run("solve in.gz").exits(1).says("not of the length that it states");
}
