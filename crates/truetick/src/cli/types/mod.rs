//! `truetick types`: what a world declares, in an SDK's language.

mod csharp;
mod declared;
mod gdscript;
mod names;
mod typescript;

use super::folder;
use anyhow::Context;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The world folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The SDK's language
    #[arg(long, value_enum)]
    lang: Language,
    /// Write this file, and print nothing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// TypeScript, for @truetick/sdk
    #[value(alias = "typescript")]
    Ts,
    /// C#, for Unity and .NET
    #[value(alias = "cs", alias = "c#")]
    Csharp,
    /// GDScript, for Godot
    #[value(alias = "gd")]
    Gdscript,
}

pub(super) fn run(Args { dir, lang, out }: &Args) -> anyhow::Result<()> {
    let content = folder::load(Some(dir))?.content;
    let text = match lang {
        Language::Ts => typescript::write(&content),
        Language::Csharp => csharp::write(&content),
        Language::Gdscript => gdscript::write(&content),
    };
    match out {
        Some(path) => std::fs::write(path, text)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None => print!("{text}"),
    }
    Ok(())
}
