//! A PostgreSQL database. The world is its schema `truetick`.

mod address;
mod certificates;
mod connection;
mod errors;
mod parameters;
mod password_file;
mod pooler;
mod session;
mod tls;

pub(super) use connection::{Postgres, Role};
pub(super) use parameters::describe;
#[cfg(feature = "fuzzing")]
pub use tls::read_certificates;

/// Reads the text as a database's URL and as a password file. Whether it is such a URL.
#[cfg(feature = "fuzzing")]
pub fn read_credentials(text: &str) -> bool {
    password_file::find(text, ["host", "5432", "database", "user"]);
    describe(text);
    let keywords = parameters::Parameters::of(text).map(|it| it.to_keywords());
    keywords.is_ok_and(|it| it.parse::<tokio_postgres::Config>().is_ok())
}
