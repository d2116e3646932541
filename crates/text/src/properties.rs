//! The Unicode properties that the small `unicode-*` crates lack. ICU has them all, but is slow
//! to build, so only the tests use it.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

/// `Default_Ignorable_Code_Point`, but for those in the category of formats.
fn is_ignorable(letter: char) -> bool {
    matches!(
        letter,
        '\u{34f}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{2065}'
            | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fff8}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}

fn is_noncharacter(letter: char) -> bool {
    matches!(letter, '\u{fdd0}'..='\u{fdef}') || u32::from(letter) & 0xfffe == 0xfffe
}

/// Such as the Arabic number sign, which is drawn under the digits after it.
fn is_prepended_mark(letter: char) -> bool {
    matches!(
        letter,
        '\u{600}'..='\u{605}'
            | '\u{6dd}'
            | '\u{70f}'
            | '\u{890}'..='\u{891}'
            | '\u{8e2}'
            | '\u{110bd}'
            | '\u{110cd}'
    )
}

pub(crate) fn is_invisible(letter: char) -> bool {
    match letter.general_category() {
        GeneralCategory::Control => true,
        GeneralCategory::Format => !is_prepended_mark(letter),
        _ => is_ignorable(letter) || is_noncharacter(letter),
    }
}

pub(crate) fn is_skin_tone(letter: char) -> bool {
    matches!(letter, '\u{1f3fb}'..='\u{1f3ff}')
}

/// `Extended_Pictographic`. Only those are joined to an emoji by a joiner before them.
pub(crate) fn is_pictograph(letter: char) -> bool {
    let is_one = |before: &str| format!("{before}{letter}").graphemes(true).count() == 1;
    is_one("❤\u{200d}") && !is_one("❤")
}

#[cfg(test)]
mod tests {
    use super::*;
    use icu_properties::props::{self, BinaryProperty, EnumeratedProperty};

    /// Among all code points.
    fn differences(ours: fn(char) -> bool, theirs: impl Fn(char) -> bool) -> String {
        (char::MIN..=char::MAX).filter(|&letter| ours(letter) != theirs(letter)).collect()
    }

    #[test]
    fn the_invisible_are_those_of_icu() {
        let theirs = |letter| match props::GeneralCategory::for_char(letter) {
            props::GeneralCategory::Control => true,
            props::GeneralCategory::Format => {
                props::GraphemeClusterBreak::for_char(letter)
                    != props::GraphemeClusterBreak::Prepend
            }
            _ => {
                props::DefaultIgnorableCodePoint::for_char(letter)
                    || props::NoncharacterCodePoint::for_char(letter)
            }
        };
        assert_eq!(differences(is_invisible, theirs), "");
    }

    #[test]
    fn the_parts_of_emoji_are_those_of_icu() {
        assert_eq!(differences(is_skin_tone, props::EmojiModifier::for_char), "");
        assert_eq!(differences(is_pictograph, props::ExtendedPictographic::for_char), "");
    }
}
