//! Holds the imports to the layers that `docs/architecture.md` lists.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::page::{path, read};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.to_owned())
            .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
            .into_iter()
            .collect(),
    }
}

/// The top-level modules that the source names through `crate::`.
fn modules_named(source: &str) -> Vec<String> {
    let word =
        |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut modules = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let Some(list) = rest.strip_prefix('{') else {
            modules.push(word(rest));
            continue;
        };
        modules.push(word(list));
        let mut depth = 0;
        for (at, c) in list.char_indices() {
            match c {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 => modules.push(word(&list[at + 1..])),
                _ => {}
            }
        }
    }
    modules
}

#[test]
fn imports_point_only_down_the_layers() {
    let map = read("docs/architecture.md");
    let rows = map.lines().filter_map(|line| line.strip_prefix("| `src/")?.split_once('`'));
    let layers: Vec<&str> = rows.map(|(layer, _)| layer).collect();
    let name = |layer: &str| layer.trim_end_matches('/').trim_end_matches(".rs").to_owned();
    assert_eq!(layers.len(), read("src/lib.rs").matches("pub mod ").count());
    for (depth, layer) in layers.iter().enumerate() {
        for file in rust_files(&path("src").join(layer)) {
            let used = modules_named(&fs::read_to_string(&file).unwrap());
            let upward = layers[..depth].iter().find(|above| used.contains(&name(above)));
            assert_eq!(upward, None, "{} imports from a layer above it", file.display());
        }
    }
}
