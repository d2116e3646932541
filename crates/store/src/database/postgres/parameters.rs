//! A `postgres://` URL as libpq reads it: as named parameters, with defaults from the environment.
//! Nothing that it reports holds the password.

use crate::error::{Error, Result};
use percent_encoding::percent_decode_str;
use truetick_sim::VecMap;

const VARIABLES: [(&str, &str); 15] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
];

pub(super) fn refused(why: impl std::fmt::Display) -> Error {
    Error::Refused(format!("the store's URL is not usable: {why}"))
}

/// By libpq's names. The values are bytes, since a password need not be UTF-8.
#[derive(Default)]
pub(super) struct Parameters {
    values: VecMap<String, Vec<u8>>,
    /// What follows a password in the query may be the rest of it, after an `&`.
    pub has_password_in_query: bool,
}

impl Parameters {
    pub(super) fn of(url: &str) -> Result<Self> {
        let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
        let unfit = || refused("it must look like postgres://user:password@host:5432/database");
        let rest = rest.ok_or_else(unfit)?;
        let reaches_query = |text: &str| text.split_once('/').is_some_and(|it| it.1.contains('?'));
        let (credentials, rest) =
            rest.split_once('@').filter(|it| !reaches_query(it.0)).unwrap_or(("", rest));
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        // Part of the password would be taken for the host, and be printed.
        if place.contains('@') {
            return Err(refused("in a name or a password, write @ as %40"));
        }
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        let (hosts, database) = place.split_once('/').unwrap_or((place, ""));
        let (hosts, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(host_and_port).unzip();
        if !ports.iter().all(|port| port.bytes().all(|it| it.is_ascii_digit())) {
            return Err(refused("a port is a number. In a password, write / as %2F"));
        }

        let mut parameters =
            Self { has_password_in_query: query.contains("password="), ..Self::default() };
        let (hosts, ports) = (hosts.join(","), ports.join(","));
        let parts = [
            ("user", user),
            ("password", password),
            ("host", &hosts),
            ("port", &ports),
            ("dbname", database),
        ];
        for (name, value) in parts.into_iter().filter(|(_, value)| !value.is_empty()) {
            parameters.values.insert(name.into(), percent_decode_str(value).collect());
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            // The first is how JDBC says it.
            let pair = if pair == "ssl=true" { "sslmode=require" } else { pair };
            let (name, value) =
                pair.split_once('=').ok_or_else(|| refused("a setting has no ="))?;
            parameters.values.insert(name.into(), percent_decode_str(value).collect());
        }
        for (name, variable) in VARIABLES {
            std::env::var(variable).iter().for_each(|value| parameters.default_to(name, value));
        }
        parameters.values.retain(|_, value| !value.is_empty());
        Ok(parameters)
    }

    pub(super) fn default_to(&mut self, name: &str, value: &str) {
        self.values.entry(name.into()).or_insert_with(|| value.into());
    }

    pub(super) fn get(&self, name: &str) -> Option<String> {
        self.values.get(name).map(|value| String::from_utf8_lossy(value).into_owned())
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        self.take_bytes(name).map(|value| String::from_utf8_lossy(&value).into_owned())
    }

    pub(super) fn take_bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        self.values.remove(name)
    }

    /// In the form `name='value' …`, which the driver reads.
    pub(super) fn to_keywords(&self) -> String {
        let pair = |(name, value): (&String, &Vec<u8>)| {
            let value = String::from_utf8_lossy(value).replace('\\', r"\\").replace('\'', r"\'");
            format!("{name}='{value}' ")
        };
        self.values.iter().map(pair).collect()
    }
}

fn host_and_port(text: &str) -> (&str, &str) {
    match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => text.split_once(':').unwrap_or((text, "")),
    }
}

pub(in crate::database) fn describe(url: &str) -> String {
    let Ok(parameters) = Parameters::of(url) else { return "postgres://…".into() };
    let first = |name| Some(parameters.get(name)?.split(',').next()?.to_owned());
    let user = parameters.get("user").map(|user| format!("{user}@")).unwrap_or_default();
    let host = first("host").or_else(|| first("hostaddr")).unwrap_or_default();
    let port = first("port").filter(|it| !it.is_empty()).unwrap_or("5432".into());
    format!("postgres://{user}{host}:{port}/{}", parameters.get("dbname").unwrap_or_default())
}
