//! Copies a whole world: to a data folder, or from one to PostgreSQL. SQLite's own catalogue says
//! which tables there are, so none can be forgotten.

use super::connection::{Backend, Database};
use super::value::{Row, Value, pair, params};
use crate::error::Result;

const ROWS_AT_A_TIME: usize = 1_000;
const BYTES_AT_A_TIME: usize = 8 << 20;

#[derive(Debug, PartialEq)]
pub struct Copied {
    pub tables: usize,
    pub rows: u64,
}

struct Table {
    name: String,
    /// The name and type of each.
    columns: Vec<(String, String)>,
    /// The column whose numbers are given out once and never again.
    counter: Option<String>,
}

enum Cell {
    Integer(Option<i64>),
    Text(Option<String>),
    Blob(Option<Vec<u8>>),
}

impl Cell {
    fn read(row: &Row<'_>, column: usize, kind: &str) -> Result<Self> {
        match kind {
            "INTEGER" => row.get(column).map(Self::Integer),
            "TEXT" => row.get(column).map(Self::Text),
            _ => row.get(column).map(Self::Blob),
        }
    }

    fn value(&self) -> Value<'_> {
        match self {
            Self::Integer(it) => Value::Integer(*it),
            Self::Text(it) => Value::Text(it.as_deref()),
            Self::Blob(it) => Value::Blob(it.as_deref()),
        }
    }

    fn blob_bytes(&self) -> usize {
        if let Self::Blob(Some(bytes)) = self { bytes.len() } else { 0 }
    }
}

/// In the order in which they were made.
fn tables_of(sqlite: &mut Database) -> Result<Vec<Table>> {
    let sql = "SELECT name, (SELECT name FROM pragma_table_info(it.name)
                             WHERE pk = 1 AND it.sql LIKE '%AUTOINCREMENT%')
               FROM sqlite_schema AS it WHERE type = 'table' AND name NOT LIKE 'sqlite%'
               ORDER BY rowid";
    let tables: Vec<(String, _)> = sqlite.all(sql, params![], pair)?;
    let with_columns = |(name, counter)| {
        let sql = "SELECT name, type FROM pragma_table_info($1) ORDER BY cid";
        let columns = sqlite.all(sql, params![&name], pair)?;
        Ok(Table { name, columns, counter })
    };
    tables.into_iter().map(with_columns).collect()
}

fn copy_rows(from: &mut Database, to: &mut Database, table: &Table) -> Result<u64> {
    let Table { name, columns, .. } = table;
    let names: Vec<_> = columns.iter().map(|(name, _)| format!("\"{name}\"")).collect();
    let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
    let (names, places) = (names.join(", "), places.join(", "));
    let insert = format!("INSERT INTO \"{name}\" ({names}) VALUES ({places})");
    let mut flush = |rows: Vec<Vec<Cell>>| {
        let inserts = rows.iter().map(|row| (&*insert, row.iter().map(Cell::value).collect()));
        to.run_batch(&inserts.collect::<Vec<_>>()).map(|done| done.iter().sum::<u64>())
    };
    let (mut rows, mut bytes, mut copied) = (Vec::new(), 0, 0);
    from.batch(&[(&format!("SELECT {names} FROM \"{name}\""), params![])], |row| {
        let cells = columns.iter().enumerate().map(|(at, (_, kind))| Cell::read(row, at, kind));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        bytes += cells.iter().map(Cell::blob_bytes).sum::<usize>();
        rows.push(cells);
        if rows.len() >= ROWS_AT_A_TIME || bytes >= BYTES_AT_A_TIME {
            (copied, bytes) = (copied + flush(std::mem::take(&mut rows))?, 0);
        }
        Ok(())
    })?;
    Ok(copied + flush(rows)?)
}

/// The highest number may belong to a row that has been deleted.
fn copy_counter(from: &mut Database, to: &mut Database, table: &str, column: &str) -> Result<()> {
    let last: Option<Option<i64>> = if let Backend::Sqlite(_) = from.backend {
        from.one("SELECT seq FROM sqlite_sequence WHERE name = $1", params![table], |it| it.get(0))?
    } else {
        let sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, $2)::regclass)";
        from.one(sql, params![table, column], |it| it.get(0))?
    };
    let Some(last) = last.flatten().filter(|last| *last > 0) else { return Ok(()) };
    if let Backend::Sqlite(_) = to.backend {
        to.run("DELETE FROM sqlite_sequence WHERE name = $1", params![table])?;
        to.run("INSERT INTO sqlite_sequence VALUES ($1, $2)", params![table, last])?;
    } else {
        to.run("SELECT setval(pg_get_serial_sequence($1, $2), $3)", params![table, column, last])?;
    }
    Ok(())
}

/// Both have the same version, and at least one is SQLite.
pub(super) fn copy(from: &mut Database, to: &mut Database) -> Result<Copied> {
    let tables = tables_of(if let Backend::Sqlite(_) = to.backend { to } else { from })?;
    let mut rows = 0;
    for table in &tables {
        rows += copy_rows(from, to, table)?;
        if let Some(column) = &table.counter {
            copy_counter(from, to, &table.name, column)?;
        }
    }
    Ok(Copied { tables: tables.len(), rows })
}
