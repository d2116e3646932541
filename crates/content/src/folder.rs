//! A world's files, on disk or in memory. Paths are relative to the folder, with `/` between parts.

use crate::missing_file;
use crate::problems::{Place, Problem};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::{fs, io};
use truetick_sim::VecSet;
use unicode_normalization::UnicodeNormalization;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Ends a loop of symbolic links.
pub(crate) const MAX_FOLDER_DEPTH: usize = 8;

pub(crate) struct Folder<'a> {
    root: Root<'a>,
    /// Text files that are read in place of the root's, or beside them.
    edits: Files,
    /// The files that something has named.
    used: RefCell<BTreeSet<String>>,
    listings: RefCell<BTreeMap<String, Rc<[String]>>>,
}

enum Root<'a> {
    Disk(&'a Path),
    Memory(&'a [(&'a str, &'a [u8])]),
}

impl<'a> Folder<'a> {
    pub(crate) fn on_disk(root: &'a Path) -> Self {
        Self::at(Root::Disk(root))
    }

    pub(crate) fn in_memory(files: &'a [(&'a str, &'a [u8])]) -> Self {
        Self::at(Root::Memory(files))
    }

    fn at(root: Root<'a>) -> Self {
        Self { root, edits: Files::new(), used: RefCell::default(), listings: RefCell::default() }
    }

    pub(crate) fn with_edits(self, edits: Files) -> Self {
        Self { edits, ..self }
    }

    /// The path as messages give it: one that the user's editor can open.
    pub(crate) fn shown(&self, path: &str) -> String {
        match self.root {
            Root::Disk(root) => root.join(path).display().to_string(),
            Root::Memory(_) => path.into(),
        }
    }

    pub(crate) fn bytes(&self, path: &str) -> io::Result<Cow<'_, [u8]>> {
        self.note_use(path);
        if let Some(edited) = self.edits.get(path) {
            return Ok(Cow::Borrowed(edited));
        }
        let path = self.spelling(path);
        match self.root {
            Root::Memory(files) => {
                let file = files.iter().rev().find(|(name, _)| *name == path);
                file.map(|(_, bytes)| Cow::Borrowed(*bytes)).ok_or(io::ErrorKind::NotFound.into())
            }
            Root::Disk(root) => {
                let path = root.join(path);
                let metadata = fs::metadata(&path)?;
                if !metadata.is_file() {
                    return Err(io::Error::other("it is not a file"));
                }
                if metadata.len() > MAX_FILE_BYTES {
                    return Err(io::Error::other("it is larger than the limit of 64 MiB"));
                }
                fs::read(path).map(Cow::Owned)
            }
        }
    }

    /// A file that cannot be opened is blamed on `asked_at`, the place that names it.
    pub(crate) fn text(&self, path: &str, asked_at: &Place) -> Result<Source, Problem> {
        let shown = self.shown(path);
        let named = shown.replace(char::is_control, "\u{FFFD}");
        let bytes = self.bytes(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                let help =
                    self.why_missing(path).unwrap_or("create it, or correct the path".into());
                asked_at.problem(format!("`{named}` does not exist"), help)
            }
            _ => asked_at
                .problem(format!("cannot read `{named}`: {error}"), "check the path and the file"),
        })?;
        Source::decode(shown, &bytes)
    }

    /// The likely slip in a path that leads nowhere.
    pub(crate) fn why_missing(&self, path: &str) -> Option<String> {
        missing_file::explain(path, |folder| self.names_in(folder))
    }

    /// Where a file really is once links are followed, if it exists and that is inside the folder.
    pub(crate) fn real_path_inside(&self, path: &str) -> Option<String> {
        let path = self.spelling(path);
        match self.root {
            Root::Memory(_) => self.exists(&path).then_some(path),
            Root::Disk(root) => {
                let root = root.join(".").canonicalize().ok()?;
                let real = root.join(path).canonicalize().ok()?;
                Some(real.strip_prefix(root).ok()?.to_string_lossy().into_owned())
            }
        }
    }

    pub(crate) fn note_use(&self, path: &str) {
        let names = [Some(self.spelling(path)), self.real_path_inside(path)];
        self.used.borrow_mut().extend(names.into_iter().flatten());
    }

    pub(crate) fn is_used(&self, path: &str) -> bool {
        let used = self.used.borrow();
        used.contains(path) || self.real_path_inside(path).is_some_and(|real| used.contains(&real))
    }

    /// The path as the folder spells it. An accent is one character or two, and macOS turns the
    /// one into the other.
    pub(crate) fn spelling(&self, path: &str) -> String {
        if path.is_ascii() || self.exists(path) {
            return path.into();
        }
        let is_same = |name: &str, part: &str| name.nfc().eq(part.nfc());
        missing_file::find_alike(path, |folder| self.names_in(folder), is_same)
            .unwrap_or(path.into())
    }

    fn exists(&self, path: &str) -> bool {
        match self.root {
            Root::Memory(files) => files.iter().any(|(name, _)| *name == path),
            Root::Disk(root) => root.join(path).exists(),
        }
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        match self.root {
            Root::Memory(_) => !self.names_in(&format!("{path}/")).is_empty(),
            Root::Disk(root) => root.join(path).is_dir(),
        }
    }

    /// What lies directly in a folder, sorted. `folder` is empty, or ends with `/`.
    pub(crate) fn names_in(&self, folder: &str) -> Rc<[String]> {
        let mut listings = self.listings.borrow_mut();
        listings.entry(folder.into()).or_insert_with(|| self.read_names(folder)).clone()
    }

    fn read_names(&self, folder: &str) -> Rc<[String]> {
        let names: VecSet<String> = match self.root {
            Root::Memory(files) => {
                let inside = files.iter().filter_map(|(path, _)| path.strip_prefix(folder));
                inside.filter_map(|path| path.split('/').next()).map(String::from).collect()
            }
            Root::Disk(root) => {
                let entries = fs::read_dir(root.join(folder).join(".")).into_iter().flatten();
                entries.flatten().map(|it| it.file_name().to_string_lossy().into()).collect()
            }
        };
        names.into_iter().collect()
    }

    /// The files under a subfolder, sorted, without the hidden ones that editors leave behind.
    pub(crate) fn list(&self, under: &str) -> Result<Vec<String>, Problem> {
        let prefix = format!("{under}/");
        let mut paths: Vec<_> =
            self.edits.keys().filter(|it| it.starts_with(&prefix)).cloned().collect();
        match self.root {
            Root::Memory(files) => {
                let names = files.iter().map(|(name, _)| name.to_string());
                paths.extend(names.filter(|n| n.starts_with(&prefix) && !n.contains("/.")));
            }
            Root::Disk(root) if root.join(under).is_dir() => {
                walk(root, under, &mut paths).map_err(|error| {
                    let cause = format!("cannot list this folder: {error}");
                    Place::file(&self.shown(under)).problem(cause, "check its rights and links")
                })?;
            }
            Root::Disk(_) => {}
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }
}

fn walk(root: &Path, folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    if folder.split('/').count() > MAX_FOLDER_DEPTH {
        return Err(io::Error::other(format!(
            "`{folder}` is over {MAX_FOLDER_DEPTH} folders deep"
        )));
    }
    for entry in fs::read_dir(root.join(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        match (name.starts_with('.'), root.join(&path).is_dir()) {
            (true, _) => {}
            (false, true) => walk(root, &path, paths)?,
            (false, false) => paths.push(path),
        }
    }
    Ok(())
}

/// The path that `target` means when the file `from` names it. It starts with `..` or `/` if it
/// leaves the folder.
pub(crate) fn resolve(from: &str, target: &str) -> String {
    let target = target.replace('\\', "/");
    if Path::new(&target).is_absolute() {
        return target;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Fails with the line of the first bad byte.
fn decode(bytes: &[u8]) -> Result<String, usize> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).map_err(|_| 1_usize)
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        _ => Cow::Borrowed(
            str::from_utf8(bytes)
                .map_err(|error| bytes[..error.valid_up_to()].split(|&b| b == b'\n').count())?,
        ),
    };
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// A text file, without a byte-order mark and with plain line feeds.
pub(crate) struct Source {
    pub(crate) shown: String,
    pub(crate) text: String,
    line_ends: Vec<usize>,
}

impl Source {
    pub(crate) fn decode(shown: String, bytes: &[u8]) -> Result<Self, Problem> {
        let text = decode(bytes).map_err(|line| {
            Place::line(&shown, line).problem("this is not UTF-8 text", "save the file as UTF-8")
        })?;
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Ok(Self { shown, text, line_ends })
    }

    pub(crate) fn place(&self, offset: usize) -> Place {
        Place::line(&self.shown, self.line_ends.partition_point(|&end| end < offset) + 1)
    }
}

/// By their paths.
pub type Files = BTreeMap<String, Vec<u8>>;
