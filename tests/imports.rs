//! Imports point one way, as docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module may name only itself and those before it.
const LAYERS: [&str; 16] = [
    "model",
    "os",
    "simd",
    "pipeline",
    "compress",
    "output",
    "engine",
    "read",
    "jobs",
    "corpus",
    "bugs",
    "statement",
    "dataset",
    "programs",
    "cli",
    "testing",
];

/// These may name anything.
const UNCHECKED: [&str; 3] = ["lib", "main", "testing"];

/// A path from the top of the crate, such as `["read", "fast", "Scan"]`.
type ItemPath = Vec<String>;

/// The module that a file defines. `file` is relative to `src`.
fn module_of(file: &Path) -> ItemPath {
    let without_extension = file.with_extension("");
    let names = without_extension.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod").collect()
}

/// The full path of a `word` in `module`, if the word starts with `crate::` or `super::`.
fn resolve(word: &str, module: &[String]) -> Option<ItemPath> {
    let (start, rest) = word.split_once("::")?;
    let mut path = match start {
        "crate" => Vec::new(),
        "super" => module[..module.len() - 1].to_vec(),
        _ => return None,
    };
    path.extend(rest.split("::").map(str::to_owned));
    Some(path)
}

/// The paths that the source `text` of `module` names, outside its tests and comments.
fn paths_named_in(text: &str, module: &[String]) -> Vec<ItemPath> {
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut paths = Vec::new();
    for line in before_tests.lines() {
        let code = line.split("//").next().unwrap();
        let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        paths.extend(words.filter_map(|word| resolve(word, module)));
    }
    paths
}

/// Each module, with the paths that it names.
fn imports() -> BTreeMap<ItemPath, Vec<ItemPath>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source) {
        let file = entry.unwrap().into_path();
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        if !is_rust || file.ends_with("tests.rs") {
            continue;
        }
        let module = module_of(file.strip_prefix(&source).unwrap());
        if UNCHECKED.contains(&module[0].as_str()) {
            continue;
        }
        let paths = paths_named_in(&std::fs::read_to_string(&file).unwrap(), &module);
        imports.insert(module, paths);
    }
    assert!(imports.len() > 100, "only {} modules were found", imports.len());
    imports
}

fn layer_of(path: &ItemPath) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == path[0])
}

#[test]
fn no_module_imports_from_a_layer_above_it_or_from_the_crates_public_names() {
    for (module, paths) in imports() {
        let own_layer = layer_of(&module).unwrap_or_else(|| panic!("{module:?} has no layer"));
        for path in paths {
            let is_allowed = layer_of(&path).is_some_and(|layer| layer <= own_layer);
            assert!(is_allowed, "{module:?} imports {path:?}");
        }
    }
}

/// An import between two modules of the same folder, or between modules within those two.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SiblingImport {
    from: ItemPath,
    to: ItemPath,
}

fn sibling_imports() -> BTreeSet<SiblingImport> {
    let imports = imports();
    let mut found = BTreeSet::new();
    for (module, paths) in &imports {
        for path in paths {
            // The siblings are where the two paths first differ.
            let Some(fork) = module.iter().zip(path).position(|(own, other)| own != other) else {
                continue;
            };
            let is_module = imports.contains_key(&path[..=fork]);
            if is_module {
                found.insert(SiblingImport {
                    from: module[..=fork].to_vec(),
                    to: path[..=fork].to_vec(),
                });
            }
        }
    }
    found
}

#[test]
fn no_modules_of_one_folder_import_each_other_in_a_circle() {
    // An import of a module that imports nothing is on no circle. Such imports are removed until
    // there are none, and any that remain then lead into a circle.
    let mut remaining = sibling_imports();
    loop {
        let importers: BTreeSet<ItemPath> =
            remaining.iter().map(|import| import.from.clone()).collect();
        let count_before = remaining.len();
        remaining.retain(|import| importers.contains(&import.to));
        if remaining.len() == count_before {
            break;
        }
    }
    assert_eq!(remaining, BTreeSet::new());
}
