//! Parties and guilds.
