//! Tells what can be seen from what cannot. A joiner, a variation selector or a tag is kept only
//! where it changes how its neighbours are drawn.

use crate::properties::{is_invisible, is_pictograph, is_skin_tone};
use std::ops::RangeInclusive;
use unicode_joining_type::{JoiningType, get_joining_type};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const EMOJI_STYLE: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
const BLACK_FLAG: char = '\u{1f3f4}';
const TAGS: RangeInclusive<char> = '\u{e0030}'..='\u{e007a}';
const END_OF_TAGS: char = '\u{e007f}';
/// The longest code of a region that has a flag, such as `gbsct`.
const MAX_TAGS: usize = 7;
/// Unicode calls these symbols, and fonts draw nothing: blank Braille, a null notehead, and the
/// place of an embedded object.
const BLANK_SYMBOLS: [char; 3] = ['\u{2800}', '\u{1d159}', '\u{fffc}'];
/// More than any script stacks on one letter. A taller pile covers the lines around it.
const MAX_MARKS: usize = 8;
const VIRAMA_CLASS: u8 = 9;

/// In NFC.
pub(crate) fn only(typed: &str) -> String {
    let typed: Vec<char> = typed.nfd().collect();
    let (mut kept, mut rest) = (Vec::new(), &typed[..]);
    while let [letter, after @ ..] = rest {
        let letter = *letter;
        rest = after;
        if is_blank(letter) {
            // A carriage return and its line feed are one break.
            kept.extend((letter != '\r' || after.first() != Some(&'\n')).then_some(' '));
        } else if letter == BLACK_FLAG {
            let region;
            (region, rest) = after.split_at(region_length(after));
            kept.push(letter);
            kept.extend(region);
        } else if shows(&kept, letter, after.first().copied()) {
            kept.push(letter);
        }
    }
    kept.into_iter().nfc().collect()
}

/// For comparing, since people leave joiners and selectors out as often as they type them.
pub(crate) fn without_joiners(typed: &str) -> String {
    only(typed).chars().filter(|&letter| !is_invisible(letter)).collect()
}

fn is_blank(letter: char) -> bool {
    let is_space = letter.general_category() == GeneralCategory::SpaceSeparator;
    letter.is_whitespace() && !is_space || BLANK_SYMBOLS.contains(&letter)
}

fn is_mark(letter: char) -> bool {
    use GeneralCategory::{EnclosingMark, NonspacingMark};
    matches!(letter.general_category(), NonspacingMark | EnclosingMark)
}

/// Of the tags that make a black flag a region's, with their end. 0 if there are none.
fn region_length(after: &[char]) -> usize {
    let tags = after.iter().take(MAX_TAGS).take_while(|it| TAGS.contains(*it)).count();
    if tags > 0 && after.get(tags) == Some(&END_OF_TAGS) { tags + 1 } else { 0 }
}

fn shows(before: &[char], letter: char, next: Option<char>) -> bool {
    if is_invisible(letter) {
        return before.last().is_some_and(|&last| match letter {
            JOINER if joins_emoji(before, next) => true,
            JOINER | NON_JOINER => !is_invisible(last) && shapes_letters(before, letter, next),
            _ => !is_invisible(last) && selects_variant(last, letter, next),
        });
    }
    if is_mark(letter) {
        // A mark with no letter of its own would sit on whatever is shown before the text.
        let is_piled = |it: &&char| is_mark(**it) || is_invisible(**it);
        return before.iter().rev().any(|it| !it.is_whitespace())
            && before.iter().rev().take_while(is_piled).count() < MAX_MARKS;
    }
    true
}

fn joins_emoji(before: &[char], next: Option<char>) -> bool {
    let is_styling = |it: char| it == EMOJI_STYLE || is_skin_tone(it);
    let emoji = before.iter().rev().copied().find(|&it| !is_styling(it));
    [emoji, next].into_iter().all(|it| it.is_some_and(is_pictograph))
}

/// Beside a virama, as in the scripts of India, or in a cursive script, as in Persian.
fn shapes_letters(before: &[char], joiner: char, next: Option<char>) -> bool {
    let is_virama = |it| canonical_combining_class(it) == VIRAMA_CLASS;
    let is_cursive = |it| {
        [JoiningType::DualJoining, JoiningType::LeftJoining, JoiningType::RightJoining]
            .contains(&get_joining_type(it))
    };
    let letter = before.iter().rev().copied().find(|&it| !is_mark(it));
    before.last().copied().into_iter().chain(next).any(is_virama)
        || letter.is_some_and(is_cursive) && (joiner == JOINER || next.is_some_and(is_cursive))
}

fn selects_variant(base: char, selector: char, next: Option<char>) -> bool {
    match selector {
        '\u{fe0e}' | EMOJI_STYLE => {
            base.is_emoji_char() && (!base.is_ascii() || next == Some(KEYCAP))
        }
        '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' => {
            matches!(base.script(), Script::Han | Script::Myanmar)
        }
        '\u{180b}'..='\u{180f}' => base.script() == Script::Mongolian,
        _ => false,
    }
}
