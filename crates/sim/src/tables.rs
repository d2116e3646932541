//! The order of the rows in scripts' tables. It follows from the rows, so it is no state.

use crate::entity::TableRow;
use crate::ids::EntityId;
use crate::sorted::VecMap;
use crate::value::Value;
use smol_str::SmolStr;
use std::sync::Arc;

type Index = indexset::BTreeMap<Arc<Value>, EntityId>;

/// No index is empty.
#[derive(Default)]
pub(crate) struct Tables {
    by_name: VecMap<SmolStr, Index>,
    rows: usize,
}

impl Tables {
    pub(crate) fn insert(&mut self, id: EntityId, row: &TableRow) {
        self.by_name.entry(row.table.clone()).or_default().insert(row.key.clone(), id);
        self.rows += 1;
    }

    pub(crate) fn remove(&mut self, row: &TableRow) {
        let Some(index) = self.by_name.get_mut(&row.table) else { return };
        index.remove(&*row.key);
        self.rows -= 1;
        if index.is_empty() {
            self.by_name.remove(&row.table);
        }
    }

    pub(crate) fn total_rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn len(&self, table: &str) -> usize {
        self.by_name.get(table).map_or(0, Index::len)
    }

    pub(crate) fn get(&self, table: &str, key: &Value) -> Option<EntityId> {
        self.by_name.get(table)?.get(key).copied()
    }

    /// How many rows have a lower key.
    pub(crate) fn rank(&self, table: &str, key: &Value) -> usize {
        self.by_name.get(table).map_or(0, |index| index.rank(key))
    }

    /// The row of this rank, and those after it.
    pub(crate) fn from(
        &self,
        table: &str,
        rank: usize,
    ) -> impl Iterator<Item = (&Value, EntityId)> {
        let index = self.by_name.get(table);
        (rank..).map_while(move |rank| index?.get_index(rank)).map(|(key, id)| (&**key, *id))
    }
}
