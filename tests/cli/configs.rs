//! A judge's config that is hostile, or that does not match the files beside it.

use std::fs;

use crate::opening::{with_programs, write_uva_test};

/// Ten lines of YAML whose aliases expand to billions of items.
fn exponential_aliases() -> String {
    let mut yaml = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..10 {
        let alias = format!("*a{}", level - 1);
        let items = vec![alias; 9].join(", ");
        yaml += &format!("a{level}: &a{level} [{items}]\n");
    }
    yaml
}

#[test]
#[ignore = "slow"]
fn a_config_that_would_exhaust_the_stack_or_the_memory_is_refused() {
    let folder = with_programs();
    write_uva_test(&folder, "p/1");
    let nested_blocks = "- ".repeat(200_000);
    let nested_lists = "[".repeat(200_000);
    let limit_memory = if cfg!(target_os = "linux") { "ulimit -v 1500000" } else { "true" };

    for config in [nested_blocks, nested_lists, exponential_aliases()] {
        folder.write("p/config.yaml", config);
        for command in ["audit p", "judge p ./usual.sh", "check p", "dataset --from p -o new"] {
            let ran = folder.shell(&format!("{limit_memory}; fieldsweep {command}"));
            ran.exits(2).says("config.yaml: this YAML cannot be read");
        }
    }
}

#[test]
fn each_test_of_a_package_has_its_own_limits_and_none_may_be_missing() {
    let folder = with_programs();
    write_uva_test(&folder, "p/1");
    write_uva_test(&folder, "p/2");
    // The limits are in KiB, and no program fits in the first.
    let config = "1.in: {memoryLimit: 1024, score: 50}\n2.in: {memoryLimit: 4000000, score: 50}\n";
    folder.write("p/config.yml", config);

    folder.run("judge p ./usual.sh").exits(1).shows("memory limit exceeded").shows("Score: 50");

    fs::remove_file(folder.path("p/1.in")).unwrap();
    fs::remove_file(folder.path("p/1.out")).unwrap();
    folder.run("judge p ./usual.sh").exits(1).says("lacks 1 test that its config names").prints("");
}

#[test]
fn a_test_of_a_config_that_has_no_input_file_is_not_left_out_in_silence() {
    let folder = with_programs();
    write_uva_test(&folder, "p/1");
    folder.write("p/init.yml", "test_cases:\n- {in: 1.in, out: 1.out}\n- {generator_args: [1]}\n");

    let judged = folder.run("judge p ./usual.sh").exits(0);

    judged.says("`generator_args` is not understood").shows("there is no score");
}
