//! Every text that a player types passes through here: what cannot be seen is not kept, and what
//! looks the same is the same. Internal to the server: not a stable API.

mod properties;
mod visible;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;
use unicode_segmentation::UnicodeSegmentation;

/// Of a character's name, in code points.
pub const MAX_NAME_CHARS: usize = 32;

/// One line, as for chat: in NFC, with a space for each line break. It may be empty.
pub fn line(typed: &str) -> String {
    visible::only(typed).trim().into()
}

/// A [`line`] with one plain space between its words.
pub fn words(typed: &str) -> String {
    visible::only(typed).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether [`words`] drops more than spacing.
pub fn has_hidden_characters(typed: &str) -> bool {
    let unspaced = |text: &str| text.nfc().filter(|it| !it.is_whitespace()).collect::<String>();
    unspaced(typed) != unspaced(&words(typed))
}

/// A character's name, cut to length. `None` when nothing of it can be seen.
pub fn name(typed: &str) -> Option<String> {
    Some(cut(&words(typed), MAX_NAME_CHARS)).filter(|name| !name.is_empty())
}

/// For a name that is taken: `Mira 12`. The name gives way, so that the number fits.
pub fn numbered_name(name: &str, number: u64) -> String {
    let number = format!(" {number}");
    cut(name, MAX_NAME_CHARS - number.len()) + &number
}

/// Never through a letter with its accents, or through an emoji.
fn cut(text: &str, max_chars: usize) -> String {
    let mut count = 0;
    let fits = |grapheme: &&str| {
        count += grapheme.chars().count();
        count <= max_chars
    };
    line(&text.graphemes(true).take_while(fits).collect::<String>())
}

/// A password as it is hashed, so that it is the same from any keyboard. Its spaces count.
pub fn password(typed: &str) -> String {
    visible::without_joiners(typed).nfkc().collect()
}

/// For searching: without letter case, in any script, and without widths, ligatures or joiners.
pub fn folded(typed: &str) -> String {
    plain(typed).chars().nfd().default_case_fold().nfkc().collect()
}

fn plain(typed: &str) -> String {
    words(&password(typed))
}

/// Two names count as the same when they have either of these in common. Each is a skeleton, in
/// the sense of Unicode's UTS #39.
#[derive(Debug)]
pub struct Looks {
    /// The same for `Ian` and `lan`.
    pub as_written: String,
    /// The same for `Ian` and `ian`. One key for both would make `Ian` and `Lan` the same too.
    pub folded: String,
}

impl Looks {
    pub fn of(name: &str) -> Self {
        let (as_written, folded) = (plain(name), folded(name));
        Self { as_written: skeleton(&as_written).collect(), folded: skeleton(&folded).collect() }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.as_written == other.as_written || self.folded == other.folded
    }
}
