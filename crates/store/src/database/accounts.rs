//! Who may play which character.
