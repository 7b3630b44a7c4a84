//! Working on sets too large to hold or to look at in full.

use crate::support::Folder;

#[test]
fn every_catch_on_a_sample_is_real_and_the_coverage_is_exact() {
    let folder = Folder::new();
    folder.write("r.toml", "version = 1\n[[set]]\nname = 'a'\nsize = '17MB'\n[[set]]\nname = 'b'\nfields = 2000\nrows = '1..9'\npattern = 'mixed'");
    folder.run("gen --recipe r.toml -o c").exits(0);
    let [sampled, exact] =
        ["", " --exhaustive"].map(|flag| folder.run(&format!("audit c --json{flag}")).ok().json());
    assert_eq!([&sampled["rating"], &exact["rating"]], ["sample", "exact"]);
    assert_eq!(sampled["coverage"], exact["coverage"]);
    for (sampled, exact) in
        sampled["models"].as_array().unwrap().iter().zip(exact["models"].as_array().unwrap())
    {
        let [claimed, real] = [sampled, exact].map(|wrong| wrong["caught_by"].as_array().unwrap());
        assert!(
            claimed.iter().all(|test| real.contains(test)) && sampled["status"] == exact["status"],
            "{sampled}"
        );
    }
    folder.run("audit c").ok().shows("--exhaustive");
}

#[test]
fn a_streamed_test_is_valid_right_and_as_strong() {
    let folder = Folder::new();
    for (name, flags) in [
        ("a", "--max-bytes 3MB"),
        ("b.zip", "--max-bytes 3MB -f noip"),
        ("c", "--max-fields 140000 --max-bytes 3MB"),
    ] {
        folder.run(&format!("dataset -o {name} {flags}")).ok();
        folder.run(&format!("audit {name} --strict")).ok();
        let manifest = folder.json(&format!("{name}.manifest.json"));
        let sizes = manifest["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["input"]["bytes"].as_u64().unwrap());
        assert!((2_800_000..=3_000_000).contains(&sizes.max().unwrap()), "{name}");
    }
}

#[test]
fn check_all_counts_the_wrong_fields_until_the_lines_no_longer_line_up() {
    let folder = Folder::new();
    folder.run("gen --fields 300 --rows 3 --cols 4..90 --pattern empty -o in --answer ans").ok();
    let answer = folder.text("ans");
    let spoil = |index: usize, field: &str| {
        if index % 10 == 3 { field.replace("\n0", "\n1") } else { field.to_owned() }
    };
    let wrong: Vec<String> =
        answer.split("\n\n").enumerate().map(|(index, field)| spoil(index, field)).collect();
    let wrong = wrong.join("\n\n");
    let report = folder
        .pipe("check in --all", &wrong)
        .exits(1)
        .shows("field 194, row 1")
        .shows("30 wrong fields")
        .out;
    assert_eq!(report.lines().count(), 21, "{report}");
    let json = folder.pipe("check in --all --json", &wrong).json();
    assert_eq!([&json["wrong_fields"], &json["field"]], [30, 4]);
    assert_eq!(folder.pipe("check in --all --json", &answer).ok().json()["wrong_fields"], 0);
    folder
        .pipe("check in --all", wrong.replace("#50:\n", "#50:\n0\n"))
        .exits(1)
        .shows("6 wrong fields; stopped");

    folder.write("in", "2 1\n?\n?\n2 2\n??\n??\n2 3\n???\n???\n");
    folder
        .pipe("check in --all", "0\n00\n00\n000\n000\n")
        .exits(1)
        .shows("1 wrong field; stopped at line 2");
}

#[test]
fn a_list_or_a_sample_keeps_fields_in_their_order() {
    let folder = Folder::new();
    let field = |cols: usize| format!("1 {cols}\n{}\n", ".".repeat(cols));
    let input =
        |widths: &[usize]| widths.iter().map(|&cols| field(cols)).collect::<String>() + "0 0\n";
    folder.write("in", input(&Vec::from_iter(1..=900)));
    folder.run("tidy in --fields 3,7..9,899..").ok().prints(&input(&[3, 7, 8, 9, 899, 900]));
    folder.run("tidy in in --fields 2,901..902").ok().prints(&input(&[2, 1, 2]));
    folder.run("solve in --fields 2,4").ok().prints("Field #2:\n00\n\nField #4:\n0000\n");
    folder.run("solve in --fields 7,3").exits(2).says("rising order");
    folder.run("solve in --fields 7,901").exits(2).says("no field 901");

    let sample = folder.run("tidy in --sample 20 --seed 1").ok().out;
    let widths: Vec<usize> =
        sample.lines().filter(|line| line.starts_with('.')).map(str::len).collect();
    assert!(widths.len() == 20 && widths.is_sorted_by(|a, b| a < b) && sample == input(&widths));
    folder.run("tidy in --sample 20 --seed 1 -j1").ok().prints(&sample);
    assert_ne!(folder.run("tidy in --sample 20").ok().out, sample);
    folder.run("tidy in --sample 5000").ok().prints(&folder.text("in"));
}

#[test]
fn a_gzip_member_that_misstates_its_length_is_never_passed_over() {
    let folder = Folder::new();
    folder.run("gen --size 2MB -o in.gz --answer ans").ok();
    let mut bytes = folder.read("in.gz");
    let len_at = |bytes: &[u8], start: usize| {
        u32::from_le_bytes(*bytes[start + 16..].first_chunk().unwrap())
    };
    let second = len_at(&bytes, 0) as usize;
    let two_members =
        len_at(&bytes, second) + len_at(&bytes, second + len_at(&bytes, second) as usize);
    assert!(folder.run("solve in.gz").ok().bytes == folder.read("ans"));
    bytes[second + 16..][..4].copy_from_slice(&two_members.to_le_bytes());
    folder
        .write("in.gz", bytes)
        .run("solve in.gz")
        .exits(1)
        .says("not of the length that it states");
}

#[test]
fn a_strict_audit_tries_the_survivors_of_a_sample_on_every_field() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("c")).unwrap();
    folder.run("gen --size 17MiB --density 0.002 -o c/1.in --answer c/1.ans").ok();
    folder.run("audit c").ok().shows("0 faults; at least 67 of 75");
    folder.run("audit c --strict").exits(1).shows("0 faults; 68 of 75");
    let audit =
        fieldsweep::Auditor::new().confirm_survivors().audit_path(folder.path("c")).unwrap();
    assert!(!audit.is_sampled() && audit.survivors().count() == 7);
}
