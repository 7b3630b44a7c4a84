//! `--part K/N`, which makes, audits or judges one part of an input or of a set alone.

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
