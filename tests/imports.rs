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

/// A path from the top of the crate, such as `["read", "fast", "Scan"]`.
type ItemPath = Vec<String>;

/// Each module with the paths that its code names, without its tests and comments.
fn imports() -> BTreeMap<ItemPath, Vec<ItemPath>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| {
        file.extension().is_some_and(|last| last == "rs") && !file.ends_with("tests.rs")
    });
    let mut all = BTreeMap::new();
    for file in files {
        let relative = file.strip_prefix(&source).unwrap().with_extension("");
        let module: ItemPath = relative
            .iter()
            .map(|name| name.to_str().unwrap().to_owned())
            .filter(|name| name != "mod")
            .collect();
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let words = code.flat_map(|line| {
            line.split("//")
                .next()
                .unwrap()
                .split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter))
        });
        let resolve = |word: &str| {
            let (base, rest) = match word.split_once("::")? {
                ("crate", rest) => (&[][..], rest),
                ("super", rest) => (&module[..module.len() - 1], rest),
                _ => return None,
            };
            Some(base.iter().cloned().chain(rest.split("::").map(str::to_owned)).collect())
        };
        if !["lib", "main", "testing"].contains(&&*module[0]) {
            all.insert(module.clone(), words.filter_map(resolve).collect());
        }
    }
    all
}

#[test]
fn no_module_imports_from_a_layer_above_it_or_from_the_crates_public_names() {
    let layer = |path: &ItemPath| LAYERS.iter().position(|layer| *layer == path[0]);
    for (module, paths) in imports() {
        for path in paths {
            assert!(
                layer(&path).is_some() && layer(&path) <= layer(&module),
                "{module:?} imports {path:?}"
            );
        }
    }
}

#[test]
fn no_modules_of_one_folder_import_each_other_in_a_circle() {
    let (all, mut edges) = (imports(), BTreeSet::new());
    for (module, path) in
        all.iter().flat_map(|(module, paths)| paths.iter().map(move |path| (module, path)))
    {
        let Some(fork) = module.iter().zip(path).position(|(own, other)| own != other) else {
            continue;
        };
        if all.contains_key(&path[..=fork]) {
            edges.insert((&module[..=fork], &path[..=fork]));
        }
    }
    // An import of a module that imports nothing is on no circle, so what is left at the end is.
    loop {
        let importers: BTreeSet<_> = edges.iter().map(|&(from, _)| from).collect();
        let before = edges.len();
        edges.retain(|(_, to)| importers.contains(to));
        if edges.len() == before {
            break;
        }
    }
    assert_eq!(edges, BTreeSet::new());
}
