//! A PostgreSQL database. The world is its schema `truetick`.

mod address;
mod session;
mod tls;

pub(super) use address::describe;

use super::sql::{Engine, Statement, Visit};
use super::value::{Column, params};
use super::{Sharing, schema};
use crate::error::{Error, Result};
use address::Address;
use session::Session;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

/// Advisory locks. Whoever enters or makes the tables holds the door meanwhile. Each connection of
/// a server holds its party's lock for life, and enters only if no other party is present.
const DOOR_LOCK: &str = "1953657701, 0";
const PARTY_LOCKS: u32 = 1_953_657_702;
const CLUSTER_PARTY: u32 = 0;

/// Every statement has an index to use, and a plan is kept while its table grows from nothing.
/// Commits are synchronous, unless the operator has asked for more than that.
const SETTINGS: &str = "
    SET search_path = truetick; SET default_transaction_isolation = 'read committed';
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
    SET plan_cache_mode = force_generic_plan;
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') != 'remote_apply';";
/// A frozen node loses its locks before anyone gives up waiting for them.
const SERVER_LIMITS: &str = "SET idle_in_transaction_session_timeout = '3s';
    SET lock_timeout = '4s'; SET statement_timeout = '5s';";
const NO_LIMITS: &str = "SET idle_in_transaction_session_timeout = 0; SET statement_timeout = 0;";
const SERVER_PATIENCE: Duration = Duration::from_secs(6);
const COMMAND_PATIENCE: Duration = Duration::from_secs(60);
/// A connection that has rested for this long is looked at before it is used.
const REST: Duration = Duration::from_millis(250);
/// PostgreSQL takes a moment to notice that a server has died.
const ENTRY_PATIENCE: Duration = Duration::from_secs(1);
const ENTRY_PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub(super) enum Role {
    Server {
        party: u32,
    },
    /// Alone, for one long transaction.
    Importer {
        party: u32,
    },
    Reader,
}

fn own_party() -> u32 {
    // A lock's key is a positive 32-bit integer.
    (RandomState::new().hash_one(std::process::id()) >> 33) as u32 | 1
}

impl Role {
    pub(super) fn server(sharing: Sharing) -> Self {
        Self::Server { party: if sharing == Sharing::Alone { own_party() } else { CLUSTER_PARTY } }
    }

    pub(super) fn importer() -> Self {
        Self::Importer { party: own_party() }
    }
}

pub(super) struct Postgres {
    address: Address,
    role: Role,
    session: Option<Session>,
    used_at: Instant,
    /// A lost session is then not replaced, since the transaction went with it.
    is_in_transaction: bool,
    /// Goes out with the next statement, which saves a round trip.
    unsent: String,
}

/// The driver's errors keep their causes out of their own text. A server's detail is left out,
/// since it quotes the values of rows.
fn explain(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(error), _) => error.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl Postgres {
    fn new(address: Address, role: Role) -> Box<Self> {
        let (used_at, unsent) = (Instant::now(), String::new());
        Box::new(Self { address, role, session: None, used_at, is_in_transaction: false, unsent })
    }

    pub(super) fn open(url: &str, role: Role) -> Result<Box<Self>> {
        let (mut postgres, began) = (Self::new(Address::parse(url)?, role), Instant::now());
        loop {
            match postgres.connect() {
                Err(Error::InUse(_)) if began.elapsed() < ENTRY_PATIENCE => {
                    std::thread::sleep(ENTRY_PAUSE)
                }
                session => {
                    postgres.session = Some(session?);
                    return Ok(postgres);
                }
            }
        }
    }

    pub(super) fn read(url: &str) -> Result<Box<Self>> {
        let mut postgres = Self::open(url, Role::Reader)?;
        if !postgres.has_tables()? {
            return Err(Error::NoWorld(postgres.address.name));
        }
        Ok(postgres)
    }

    /// It connects when it is first used.
    pub(super) fn connect_again(&self) -> Box<Self> {
        Self::new(self.address.clone(), self.role)
    }

    fn connect(&mut self) -> Result<Session> {
        let (limits, patience) = match self.role {
            Role::Server { .. } => (SERVER_LIMITS, SERVER_PATIENCE),
            Role::Importer { .. } | Role::Reader => (NO_LIMITS, COMMAND_PATIENCE),
        };
        let mut session = Session::connect(&self.address, patience)?;
        session.execute(&format!("{limits}{SETTINGS}"), &[], &mut |_| Ok(()))?;
        let (Role::Server { party } | Role::Importer { party }) = self.role else {
            let snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
            session.execute(snapshot, &[], &mut |_| Ok(()))?;
            self.is_in_transaction = true;
            return Ok(session);
        };
        let enter = format!(
            "SELECT pg_try_advisory_lock_shared({PARTY_LOCKS}, {party}) WHERE NOT EXISTS (
                 SELECT FROM pg_locks JOIN pg_database ON database = pg_database.oid
                 WHERE locktype = 'advisory' AND datname = current_database()
                     AND classid = {PARTY_LOCKS} AND objid != {party})"
        );
        let entered = session.execute(
            &format!("BEGIN; SELECT pg_advisory_xact_lock({DOOR_LOCK})"),
            &[(&enter, params![]), ("COMMIT", params![])],
            &mut |_| Ok(()),
        )?;
        if entered[0] == 0 { Err(Error::InUse(self.address.name.clone())) } else { Ok(session) }
    }

    /// Takes the session, or a new one in place of one that was lost.
    fn take_session(&mut self) -> Result<Session> {
        let session = self.session.take();
        if self.is_in_transaction {
            let lost = || Error::Unavailable("the connection was lost in a transaction".into());
            return session.ok_or_else(lost);
        }
        let has_rested = self.used_at.elapsed() > REST;
        let open = session.and_then(|mut it| (!has_rested || !it.is_closed()).then_some(it));
        open.map_or_else(|| self.connect(), Ok)
    }

    /// Sends the script with the next statement of this transaction.
    pub(super) fn queue(&mut self, script: &str) {
        self.unsent.extend([script, "\n;"]);
    }

    fn send(&mut self, script: &str) -> Result<()> {
        self.queue(script);
        self.execute(&[], &mut |_| Ok(())).map(drop)
    }

    fn value<T: Column>(&mut self, sql: &str) -> Result<Option<T>> {
        let mut value = None;
        self.execute(&[(sql, params![])], &mut |row| row.get(0).map(|it| value = it))?;
        Ok(value)
    }

    /// Fails if they are too new.
    fn has_tables(&mut self) -> Result<bool> {
        let sql = "SELECT 1 FROM pg_tables WHERE schemaname = 'truetick' AND tablename = 'format'";
        if self.value::<bool>(sql)?.is_none() {
            return Ok(false);
        }
        match self.value("SELECT version FROM truetick.format")? {
            Some(schema::VERSION) => Ok(true),
            Some(found) => {
                Err(Error::Newer { what: "the database's format", found, known: schema::VERSION })
            }
            None => Err(Error::Damaged("it has no format version".into())),
        }
    }

    /// In a transaction. False if they were there already.
    pub(super) fn create_tables(&mut self) -> Result<bool> {
        self.queue(&format!("SELECT pg_advisory_xact_lock({DOOR_LOCK})"));
        if self.has_tables()? {
            return Ok(false);
        }
        // One that an administrator made beforehand needs no right to make schemas.
        if self.value::<bool>("SELECT 1 FROM pg_namespace WHERE nspname = 'truetick'")?.is_none() {
            self.queue("CREATE SCHEMA truetick");
        }
        self.queue(&format!("CREATE TABLE format AS SELECT {} AS version", schema::VERSION));
        self.send(&schema::for_postgres())?;
        Ok(true)
    }
}

impl Engine for Postgres {
    /// Any error ends the session, and with it the transaction.
    fn execute(&mut self, statements: &[Statement<'_>], visit: Visit<'_>) -> Result<Vec<u64>> {
        let script = std::mem::take(&mut self.unsent);
        let mut session = self.take_session()?;
        let changed = session.execute(&script, statements, visit)?;
        (self.session, self.used_at) = (Some(session), Instant::now());
        Ok(changed)
    }

    fn begin(&mut self, depth: u32) -> Result<()> {
        if let Role::Reader = self.role {
            return Err(Error::Refused("the store was opened only for reading".into()));
        }
        self.session = Some(self.take_session()?);
        self.is_in_transaction = true;
        self.queue(if depth > 0 { "SAVEPOINT part" } else { "BEGIN" });
        Ok(())
    }

    fn commit(&mut self, depth: u32) -> Result<()> {
        if depth > 0 {
            self.queue("RELEASE part");
            return Ok(());
        }
        self.send("COMMIT")?;
        self.is_in_transaction = false;
        Ok(())
    }

    fn roll_back(&mut self, depth: u32) {
        let sql = if depth > 0 { "ROLLBACK TO part; RELEASE part" } else { "ROLLBACK" };
        if let Err(error) = self.send(sql) {
            tracing::debug!("PostgreSQL rolls back by itself: {error}");
        }
        self.is_in_transaction = depth > 0;
    }
}
