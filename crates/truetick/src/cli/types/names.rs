//! Turns a world's ids into identifiers.

use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub(super) enum Case {
    Pascal,
    Camel,
    Snake,
    Constant,
}

/// Those of one scope.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    /// `reserved` are words with spaces between them.
    pub(super) fn without(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(String::from).collect())
    }

    /// One that is taken gets underscores at its end.
    pub(super) fn add(&mut self, id: &str, case: Case) -> String {
        let words = id.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let cased = words.enumerate().map(|(place, word)| match case {
            Case::Constant => word.to_uppercase(),
            Case::Snake => word.to_lowercase(),
            Case::Camel if place == 0 => word.to_owned(),
            Case::Pascal | Case::Camel => {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
        });
        let joint = if matches!(case, Case::Snake | Case::Constant) { "_" } else { "" };
        let mut name = cased.collect::<Vec<_>>().join(joint);
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, '_');
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// Each line of a text, so much further in.
pub(super) fn indented(text: &str, by: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("{by}{line}\n") })
        .collect()
}
