//! Moderators and their console.
