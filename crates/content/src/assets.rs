//! The files that clients may download. Whatever is not collected here is never served.

use crate::folder::{Folder, Source, has_extension};
use crate::problems::{Place, Report, quoted};
use std::collections::BTreeMap;
use std::path::Path;

pub(crate) const IMAGES: &[&str] = &["png", "jpg", "jpeg", "gif", "webp"];
const MAX_TOTAL_BYTES: usize = 256 << 20;
/// Looking for the slip in a path costs as much as its folder has files.
const MAX_EXPLAINED: usize = 100;

pub(crate) struct Assets<'a> {
    folder: &'a Folder<'a>,
    report: &'a Report,
    total_bytes: usize,
    failures: usize,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl<'a> Assets<'a> {
    /// Starts with what lies under `art/`.
    pub(crate) fn collect(folder: &'a Folder<'a>, report: &'a Report) -> Self {
        let mut assets =
            Self { folder, report, total_bytes: 0, failures: 0, files: BTreeMap::new() };
        for path in report.keep(folder.list("art")).unwrap_or_default() {
            let place = Place::file(&folder.shown(&path));
            if has_extension(&path, IMAGES) {
                assets.add_image(&path, &place);
            } else if has_extension(&path, &["json"]) && path.split('/').count() == 2 {
                assets.add_json(&path, &place);
            }
        }
        assets
    }

    /// Whether the image will be served. If not, a warning says why.
    pub(crate) fn add_image(&mut self, path: &str, asked_at: &Place) -> bool {
        if self.files.contains_key(path) {
            return true;
        }
        let is_served = self.add(path, IMAGES, asked_at);
        if is_served && self.image_size(path).is_none() {
            let cause = "this is no PNG, JPEG, GIF or WebP image, whatever its name says";
            let help = "export it again, or fetch it if it is a Git LFS pointer";
            self.report.warn_of_ignored(Place::file(&self.folder.shown(path)).problem(cause, help));
        }
        is_served
    }

    /// Of an image that is served, in pixels.
    pub(crate) fn image_size(&self, path: &str) -> Option<[f64; 2]> {
        let size = imagesize::blob_size(self.files.get(path)?).ok()?;
        Some([size.width as f64, size.height as f64])
    }

    /// Browsers read JSON as UTF-8, whatever it was saved in. And its bytes are in the content's
    /// hash, which must not depend on a checkout's line ends.
    fn add_json(&mut self, path: &str, place: &Place) {
        self.add(path, &["json"], place);
        if let Some(bytes) = self.files.get_mut(path)
            && let Ok(source) = Source::decode(path.into(), bytes)
        {
            *bytes = source.text.into_bytes();
        }
    }

    fn add(&mut self, path: &str, extensions: &[&str], asked_at: &Place) -> bool {
        self.folder.note_use(path);
        match self.read(path, extensions) {
            Ok(bytes) => {
                self.total_bytes += bytes.len();
                self.files.insert(path.into(), bytes);
                true
            }
            Err(reason) => {
                let cause = format!("{} is not served to clients: {reason}", quoted(path));
                let help = "put a PNG, JPEG, GIF or WebP file inside the world folder";
                self.failures += 1;
                let slip = (self.failures <= MAX_EXPLAINED).then(|| self.folder.why_missing(path));
                let help = slip.flatten().unwrap_or(help.into());
                self.report.warn(asked_at.problem(cause, help));
                false
            }
        }
    }

    fn read(&self, path: &str, extensions: &[&str]) -> Result<Vec<u8>, String> {
        let leaves = Path::new(path).is_absolute() || path.split('/').any(|part| part == "..");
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
