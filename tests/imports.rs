//! Imports point one way, as docs/architecture.md says.

/// A module may name only itself and those before it.
const LAYERS: [&str; 13] = [
    "text", "field", "error", "progress", "format", "io", "engine", "read", "jobs", "dataset",
    "programs", "cli", "testing",
];

#[test]
fn no_module_imports_from_a_layer_above_it() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in walkdir::WalkDir::new(&source)
        .into_iter()
        .map(Result::unwrap)
        .map(walkdir::DirEntry::into_path)
    {
        let top =
            file.strip_prefix(&source).unwrap().iter().next().unwrap_or_default().to_str().unwrap();
        let layer = LAYERS.iter().position(|&layer| layer == top.trim_end_matches(".rs"));
        let Some(layer) = layer.filter(|_| file.is_file() && !file.ends_with("tests.rs")) else {
            continue;
        };
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let upward =
            LAYERS[layer + 1..].iter().filter(|above| code.contains(&format!("crate::{above}::")));
        faults.extend(upward.map(|above| format!("{} imports {above}", file.display())));
    }
    assert_eq!(faults, [""; 0]);
}
