//! Tests of reading format files.

use super::parse;
use super::schema::{INPUT_KEYS, LIMITS_KEYS, OUTPUT_KEYS, TOP_KEYS};
use crate::model::error::ErrorKind;
use crate::model::format::Format;

/// Asserts that `toml` is a usage error, whose line, key and reason begin with `start`.
#[track_caller]
fn assert_refused(toml: &str, start: &str) {
    let error = parse("x", toml).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
    assert!(error.to_string().starts_with(start), "{error}");
}

#[test]
fn every_built_in_format_is_the_one_its_own_file_describes() {
    for format in Format::built_in() {
        assert!(!format.description().title.is_empty());
        assert_eq!(Format::from_toml(format.name(), format.toml()).unwrap(), format);
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
}

#[test]
fn an_unknown_key_or_version_or_broken_toml_is_refused() {
    assert_refused(
        "\nneighbors = 4",
        "2: found the key `neighbors`, expected version, title, puzzle, neighbours",
    );
    assert_refused(
        "[output]\n\nsafe = 1",
        "3: found the key `safe` in [output], expected label, blank",
    );
    assert_refused("input = 3", "1: input: found 3, expected a table");
    assert_refused("title = 'a'\ntitle = ", "2: this is not TOML");
    assert_refused("version = 2\nnew = 1", "1: version: found 2, expected 1; a newer");
}

#[test]
fn a_bad_rule_or_limit_is_refused() {
    assert_refused("neighbours = 6", "1: neighbours: found 6, expected 4 or 8");
    assert_refused("neighbours = []", "1: neighbours: ");
    assert_refused("neighbours = [[0, 3]]", "1: neighbours: ");
    assert_refused("neighbours = [[0, 1], [0, 1]]", "1: neighbours: ");
    assert_refused("puzzle = 'detector'\nneighbours = 'knight'", "2: neighbours: ");
    assert_refused(
        "puzzle = 'detector'\n[input]\nmine = 'x'",
        "3: input.mine: found 'x', expected no such key",
    );
    assert_refused("[limits]\nrows = -1", "2: limits.rows: found -1, expected 1 to ");
}

#[test]
fn a_bad_header_or_size_is_refused() {
    assert_refused(
        "[input]\nfields = 'all'",
        r#"2: input.fields: found 'all', expected "one", "eof", "count", "zeros" or "blank""#,
    );
    assert_refused(
        "[input]\nheader = '{rows}'",
        "2: input.header: found '{rows}', expected {rows} and {cols}",
    );
    assert_refused("[input]\nheader = '{size} {size}'", "2: input.header: ");
    assert_refused("[input]\nheader = '{rows},{cols}'", "2: input.header: ");
    assert_refused("[input]\nheader = '{size} '", "2: input.header: ");
    assert_refused("[input]\nheader = '{rows}{cols};'\none_line = true", "2: input.header: ");
    assert_refused(
        "[input]\nheader = '{size} {mines}'",
        "2: input.header: found '{size} {mines}', expected no {mines}",
    );
    assert_refused("[input]\nsize = [2, 2]", "2: input.size: found [2, 2], expected no such key");
    assert_refused("[input]\nheader = ''\nsize = [0, 2]", "3: input.size: ");
}

#[test]
fn a_bad_cell_or_position_is_refused() {
    assert_refused("[input]\nmine = ','", "2: input.mine: found ',', expected one printable");
    assert_refused("[input]\nmine = '雷'", "2: input.mine: found '雷', expected one printable");
    assert_refused("[input]\nmine = '.'", "2: input.mine: found '.', expected different");
    assert_refused("[input]\nmine = ' '", "2: input.mine: ");
    assert_refused(
        "[input]\nposition = '{row} {col}'",
        "2: input.position: found '{row} {col}', expected a header with {mines}",
    );
    assert_refused("[input]\nposition = '{row}{col}'", "2: input.position: ");
    assert_refused("[input]\norigin = 1", "2: input.origin: found 1, expected no such key");
}

#[test]
fn keys_that_make_input_ambiguous_are_refused() {
    assert_refused("[input]\nheader = ''\nfields = 'eof'", "3: input.fields: ");
    assert_refused("[input]\nfields = 'blank'", "2: input.fields: ");
    assert_refused("[input]\nheader = ''\none_line = true", "3: input.one_line: ");
    assert_refused("[input]\nmine = '1'\none_line = true", "3: input.one_line: ");
    assert_refused("[input]\nheader = ''\nfields = 'blank'\nsafe = ' '", "4: input.safe: ");
    assert_refused("[input]\nsafe = ' '\nseparator = ' '", "2: input.safe: ");
    assert_refused("[input]\nheader = ''\nsize = [2, 2]\nfields = 'zeros'", "4: input.fields: ");
}

#[test]
fn a_bad_answer_is_refused() {
    assert_refused("[output]\nmine = 'mines'", "2: output.mine: ");
    assert_refused("[output]\nlabel = \"a\\nb\"", "2: output.label: ");
}

#[test]
fn every_known_key_is_read_and_refuses_a_value_of_the_wrong_type() {
    let tables = [
        ("", TOP_KEYS),
        ("input.", INPUT_KEYS),
        ("output.", OUTPUT_KEYS),
        ("limits.", LIMITS_KEYS),
    ];
    let too_large = "9".repeat(50);
    for (prefix, keys) in tables {
        for key in keys {
            for value in ["1979-05-27", "1.5", &too_large] {
                let toml = format!("\n{prefix}{key} = {value}");
                assert_refused(&toml, &format!("2: {prefix}{key}: found "));
            }
        }
    }
}

#[test]
fn values_that_serde_alone_would_accept_are_refused() {
    assert_refused(
        "limits = [1, 1, true, true]",
        "1: limits: found [1, 1, true, true], expected a",
    );
    assert_refused("puzzle = { hints = {} }", "1: puzzle: found { hints = {} }, expected");
    assert_refused("neighbours = [[0, 1, 1]]", "1: neighbours: ");
    assert_refused("[input]\nheader = ''\nsize = [2, 2, 2]", "3: input.size: ");
    assert_refused("[input]\norigin = -0", "2: input.origin: found -0, expected 0 or 1");
}
