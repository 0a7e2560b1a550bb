//! Embeds the folders of data files, so that a new template or payload needs no Rust change.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    embed("templates", "templates.rs")?;
    embed("templates/scaffold", "scaffolds.rs")?;
    embed("src/protocol/payloads", "payloads.rs")
}

/// Writes a `&[(file name, text)]` expression, sorted by name.
fn embed(folder: &str, output: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let variable = |name| env::var_os(name).ok_or_else(|| io::Error::other("run this through cargo"));
    let mut rows = Vec::new();
    for entry in fs::read_dir(Path::new(&variable("CARGO_MANIFEST_DIR")?).join(folder))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            rows.push(format!("({:?}, include_str!({:?})),", entry.file_name(), entry.path()));
        }
    }
    rows.sort();
    fs::write(Path::new(&variable("OUT_DIR")?).join(output), format!("&[{}]", rows.concat()))
}
