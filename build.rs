//! Embeds the folders of data files, so that a new template or payload needs no Rust change, and sets how
//! the binary is linked.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    link_for_a_quick_start();
    embed("templates", "templates.rs")?;
    embed("templates/scaffold", "scaffolds.rs")?;
    embed("src/protocol/payloads", "payloads.rs")
}

/// Relocating the binary and loading libgcc_s take a quarter of the time of a small `list`.
fn link_for_a_quick_start() {
    let is = |variable, value: &str| env::var(variable).is_ok_and(|actual| actual == value);
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
}

/// Writes a `&[(file name, text)]` expression, sorted by name.
fn embed(folder: &str, output: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("run this through cargo"))?;
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            // No absolute path, so that the output still holds after the checkout has moved.
            let name = entry.file_name();
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{folder}/", {name:?})"#);
            rows.push(format!("({name:?}, include_str!({path})),"));
        }
    }
    rows.sort();
    fs::write(Path::new(&out_dir).join(output), format!("&[{}]", rows.concat()))
}
