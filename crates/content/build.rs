//! Lists the starter world's files for `include_bytes!`, so that a new file needs no Rust.

use std::path::Path;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=starter");
    let mut paths = Vec::new();
    list("", &mut paths)?;
    paths.sort();
    let root = r#"env!("CARGO_MANIFEST_DIR"), "/starter/""#;
    let row = |path| format!("({path:?}, include_bytes!(concat!({root}, {path:?}))),\n");
    let rows: String = paths.iter().map(row).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("starter.rs"), format!("&[\n{rows}]"))?;
    Ok(())
}

fn list(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new("starter").join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.file_type()?.is_dir() {
            list(&format!("{folder}{name}/"), paths)?;
        } else {
            paths.push(format!("{folder}{name}"));
        }
    }
    Ok(())
}
