//! Parts: `--part K/N`, which makes, audits or judges one alone, and the sizes that `split` gives.

use sha2::{Digest, Sha256};

use crate::support::Folder;

/// Between them, these formats have every kind of framing, heading and row.
const FORMAT_FILES: [&str; 5] = [
    "[input]\nfields = 'zeros'\n[output]\nlabel = 'Field #{k}:'\nblank = 'between'",
    "[input]\nfields = 'count'\n[output]\nlabel = 'Case {k}'\nblank = 'after'",
    "[input]\nheader = ''\nfields = 'blank'\n[output]\nblank = 'between'",
    "[input]\nheader = '{rows} {cols} {mines}'\nfields = 'eof'\nposition = '{row} {col}'",
    "[input]\nheader = '{rows},{cols};'\nfields = 'eof'\none_line = true",
];

#[test]
fn the_parts_of_an_input_join_into_the_whole_and_so_do_their_answers() {
    for (format, amount) in FORMAT_FILES.iter().flat_map(|format| {
        ["--fields 11", "--size 30KB", "--fields 4 --rows 400..700 --cols 500"]
            .map(|amount| (format, amount))
    }) {
        let folder = Folder::new();
        folder.write("f.toml", format);
        let generate = format!("gen -f f.toml {amount} --seed 5");
        let whole = folder.run(&format!("{generate} --answer whole.ans")).ok().bytes;

        let mut answers = Vec::new();
        for part in 1..=3 {
            let args = format!("{generate} --part {part}/3 -o {part}.in --answer part.ans --quiet");
            let said = folder.run(&args).exits(0).err;
            let first = said.strip_prefix("first field: ").unwrap().trim_end();

            let solved = folder.run(&format!("solve {part}.in -f f.toml --first-field {first}"));
            assert!(solved.ok().bytes == folder.read("part.ans"), "{format} {amount}");
            answers.extend(folder.read("part.ans"));
        }

        assert!(folder.run("tidy 1.in 2.in 3.in -f f.toml").ok().bytes == whole, "{format}");
        assert!(answers == folder.read("whole.ans"), "{format} {amount}");
    }
}

#[test]
fn the_last_part_of_an_endless_input_is_made_without_the_rest() {
    let args = "gen --fields 3000000000000 --rows 1 --cols 1 --density 1";
    let part = "--part 1000000000000/1000000000000";

    let ran = Folder::new().run(&format!("{args} {part}")).exits(0);

    ran.prints("1 1\n*\n1 1\n*\n1 1\n*\n0 0\n").says("first field: 2999999999998\n");
}

#[test]
fn an_impossible_or_empty_part_is_refused_and_nothing_is_written() {
    let folder = Folder::new();
    for part in ["0/3", "4/3", "3", "1/0", "a/b"] {
        folder.run(&format!("gen -o x --part {part}")).exits(2).says("expected K/N");
    }
    folder.run("gen -o x --fields 2 --part 3/3").exits(2).says("--part: part 3/3 has no field");
    folder.run("gen -o x --fields 18446744073709551615 --part 2/2").exits(2).says("goes past");
    assert!(folder.list(".").is_empty());
}

#[test]
fn split_fills_each_part_as_far_as_its_size_allows_and_no_further() {
    struct Case {
        fields: &'static str,
        max_bytes: usize,
    }
    // Fields of over 1 MiB reach the writer in bands.
    let small = Case { fields: "--fields 60 --rows 1..3 --cols 1..3", max_bytes: 100 };
    let large = Case { fields: "--fields 5 --rows 1100..1900 --cols 1000", max_bytes: 3_500_000 };

    for format in FORMAT_FILES {
        for Case { fields, max_bytes } in [&small, &large] {
            let folder = Folder::new();
            folder.write("f.toml", format);
            folder.run(&format!("gen -f f.toml {fields} -o in")).ok();

            let split = format!("split in -f f.toml --size {max_bytes} -o p{{:03}}");
            let listing = folder.run(&split).ok().out;

            let rows: Vec<Vec<&str>> =
                listing.lines().map(|line| line.split('\t').collect()).collect();
            let paths: Vec<&str> = rows.iter().map(|row| row[0]).collect();
            assert_eq!(paths[..2], ["p001", "p002"]);
            assert!(paths.iter().all(|path| folder.read(path).len() <= *max_bytes), "{format}");
            for pair in rows.windows(2) {
                let with_next_field = format!("{}..{}", pair[0][1], pair[1][1]);
                let longer = folder.run(&format!("tidy in -f f.toml --fields {with_next_field}"));
                assert!(longer.ok().bytes.len() > *max_bytes, "{format}");
            }
            let joined = folder.run(&format!("tidy {} -f f.toml", paths.join(" "))).ok();
            assert!(joined.bytes == folder.read("in"), "{format}");
        }
    }
}

#[test]
fn a_field_that_is_larger_than_the_size_gets_a_part_of_its_own_and_a_warning() {
    let folder = Folder::new();
    folder.write("in", "1 1\n*\n2 5\n.....\n.....\n1 1\n.\n1 1\n*\n0 0\n");
    let message = "field 2 does not fit into 16 bytes, so part 2 has 20";

    folder.run("split in --size 16 -o p{} --strict").exits(1).says(message);
    assert_eq!(folder.list("."), ["in"]);

    let split = folder.run("split in --size 16 -o p{}").exits(0).says(message);
    split.prints("p1\t1\t1\np2\t2\t1\np3\t3\t2\n");
}

/// Five tests, in an order that is not that of their names.
const RECIPE: &str = "version = 1
[[set]]
name = 'small'
files = 3
compress = 'zst'
[[set]]
name = 'bare'
files = 2
answers = false
seed = 7
";
const MANIFEST: &str = "fieldsweep.manifest.json";

fn with_recipe() -> Folder {
    let folder = Folder::new();
    folder.write("r.toml", RECIPE);
    folder
}

/// The names of the tests that `audit` looks at, given these arguments.
fn audited(folder: &Folder, args: &str) -> Vec<String> {
    let audit = folder.run(&format!("audit {args} --faults-only --json")).ok().json();
    let tests = audit["tests"].as_array().unwrap();
    tests.iter().map(|test| test["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn parts_of_a_recipe_that_are_copied_together_are_kept_and_give_the_whole_manifest() {
    let folder = with_recipe();
    folder.run("gen --recipe r.toml -o whole/c").exits(0);

    for part in [2, 1] {
        folder.run(&format!("gen --recipe r.toml -o p{part} --part {part}/2")).exits(0);
        for (path, bytes) in folder.tree(&format!("p{part}")) {
            folder.write(&format!("joined/c/{path}"), bytes);
        }
    }
    assert_eq!(folder.paths("p2"), ["bare/1.in", MANIFEST, "small/2.ans.zst", "small/2.in.zst"]);
    folder.run("validate joined/c").exits(1).says("that of part 1/2").says("without `--part`");

    folder.run("gen --recipe r.toml -o joined/c").exits(0).says("0 made, 5 already there");
    assert!(folder.tree("joined/c") == folder.tree("whole/c"));
}

#[test]
fn parts_that_are_made_one_after_another_in_one_folder_add_up_to_the_whole() {
    let folder = with_recipe();
    folder.run("gen --recipe r.toml -o whole/c").exits(0);
    // This leaves files that the later runs have to replace, or to remove.
    folder.write("old/r.toml", RECIPE.replace("seed = 7", "seed = 8").replace("zst", "gz"));
    folder.run("gen --recipe old/r.toml -o c").exits(0);

    for (part, said) in [("3/3", "1 made"), ("1/3", "2 made"), ("2/3", "2 made")] {
        let ran = folder.run(&format!("gen --recipe r.toml -o c --part {part}"));
        ran.exits(0).says(said).does_not_say("warning");
    }

    assert!(folder.tree("c") == folder.tree("whole/c"));
}

#[test]
fn a_part_has_the_same_tests_in_the_whole_corpus_as_in_a_folder_of_its_own() {
    let folder = with_recipe();
    folder.run("gen --recipe r.toml -o whole").exits(0);
    folder.run("gen --recipe r.toml -o own --part 2/2").exits(0);

    for set in ["whole", "own", &format!("own --manifest whole/{MANIFEST}")] {
        assert_eq!(audited(&folder, &format!("{set} --part 2/2")), ["bare/1", "small/2"], "{set}");
    }
    assert_eq!(audited(&folder, "own --part 4/4"), ["bare/1"]);
    folder.run("audit own").exits(1).shows("small/1.in.zst: it is missing");
    folder.run("audit own --part 1/2").exits(1).says("no record of 3 inputs");
}

#[test]
fn a_fault_is_found_by_its_own_part_and_shifts_no_other_test() {
    let folder = Folder::new();
    folder
        .run("dataset -o d --tests 6 --max-rows 9 --max-cols 9 --subtask 30:rows=1 --subtask 70")
        .exits(0);
    std::fs::remove_file(folder.path("d/2.in")).unwrap();

    folder
        .run("audit d --part 2/3")
        .exits(1)
        .shows("d, part 2/3")
        .shows("2.in: the manifest lists");
    folder.run("audit d --part 1/3").ok().shows("0 faults");
    assert_eq!(audited(&folder, "d --part 3/3"), ["3", "6"]);
}

#[test]
fn a_part_without_a_test_is_refused() {
    let folder = with_recipe();
    let message = "--part: part 6/6 has no test, since the whole set has 5 tests";

    folder.run("gen --recipe r.toml -o c --part 6/6").exits(2).says(message);
    assert_eq!(folder.list("."), ["r.toml"]);

    folder.run("gen --recipe r.toml -o c").exits(0);
    folder.run("audit c --part 6/6").exits(2).says(message);
}

#[test]
fn an_answer_that_is_not_stored_has_its_size_and_checksum_in_the_manifest() {
    let folder = with_recipe();
    folder.run("gen --recipe r.toml -o c").exits(0);
    let answer = folder.run("solve c/bare/1.in").ok().bytes;
    let checksum: String =
        Sha256::digest(&answer).iter().map(|byte| format!("{byte:02x}")).collect();

    let manifest = format!("c/{MANIFEST}");
    let recorded = &folder.json(&manifest)["tests"][3]["unstored_output"];
    assert_eq!(*recorded, serde_json::json!({"bytes": answer.len(), "sha256": checksum}));

    folder.write(&manifest, folder.text(&manifest).replace(&checksum, "0"));
    folder.run("audit c --faults-only").exits(1).shows("bare/1.in: its answer does not have");
}

#[test]
fn a_stored_part_is_still_sound_and_can_be_completed() {
    let folder = Folder::new();
    folder.copy_stored("part-1", "p");

    assert_eq!(audited(&folder, "p/corpus --part 2/2"), ["bare/1", "small/2"]);
    folder.run("gen --recipe p/recipe.toml -o p/corpus").exits(0).says("3 made, 2 already there");
}
