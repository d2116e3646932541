//! The files that clients may download. Whatever is not collected here is never served.

use crate::folder::{Folder, has_extension};
use crate::problems::{Place, Report, quoted};
use std::collections::BTreeMap;

pub(crate) const IMAGES: &[&str] = &["png", "jpg", "jpeg", "gif", "webp"];
const MAX_TOTAL_BYTES: usize = 256 << 20;

pub(crate) struct Assets<'a> {
    folder: &'a Folder<'a>,
    report: &'a Report,
    total_bytes: usize,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl<'a> Assets<'a> {
    /// Starts with what lies under `art/`.
    pub(crate) fn collect(folder: &'a Folder<'a>, report: &'a Report) -> Self {
        let mut assets = Self { folder, report, total_bytes: 0, files: BTreeMap::new() };
        for path in report.keep(folder.list("art")).unwrap_or_default() {
            let place = Place::file(&folder.shown(&path));
            if has_extension(&path, IMAGES) {
                assets.add(&path, IMAGES, &place);
            } else if has_extension(&path, &["json"]) && path.split('/').count() == 2 {
                assets.add(&path, &["json"], &place);
            }
        }
        assets
    }

    /// Whether the image will be served. If not, a warning says why.
    pub(crate) fn add_image(&mut self, path: &str, asked_at: &Place) -> bool {
        self.files.contains_key(path) || self.add(path, IMAGES, asked_at)
    }

    fn add(&mut self, path: &str, extensions: &[&str], asked_at: &Place) -> bool {
        match self.read(path, extensions) {
            Ok(bytes) => {
                self.total_bytes += bytes.len();
                self.files.insert(path.into(), bytes);
                true
            }
            Err(reason) => {
                let cause = format!("{} is not served to clients: {reason}", quoted(path));
                let help = "put a PNG, JPEG, GIF or WebP file inside the world folder";
                self.report.warn(asked_at.problem(cause, help));
                false
            }
        }
    }

    fn read(&self, path: &str, extensions: &[&str]) -> Result<Vec<u8>, String> {
        let leaves = path.split('/').any(|part| matches!(part, "" | "..") || part.contains(':'));
        let real = self.folder.real_path_inside(path).filter(|_| !leaves);
        let real = real.ok_or("it is missing, or outside the world folder")?;
        // A link must not publish the world's private files under an image's name.
        if !has_extension(path, extensions) || !has_extension(&real, extensions) {
            return Err("it is another kind of file".into());
        }
        let bytes = self.folder.bytes(&real).map_err(|error| error.to_string())?;
        if self.total_bytes + bytes.len() > MAX_TOTAL_BYTES {
            return Err("the assets together are larger than the limit of 256 MiB".into());
        }
        Ok(bytes.into_owned())
    }
}
