//! What a district's council holds and has decided.

use crate::sorted::VecMap;
use crate::time::Tenths;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Council {
    /// It follows its district through edits of the world by this.
    pub name: String,
    /// A place in the plan's districts. `None` keeps the treasury of a district that is gone.
    pub district: Option<u16>,
    pub treasury: u64,
    pub tax_percent: u32,
    /// Places in the plan's lots.
    pub closed: BTreeSet<u32>,
    /// Since the last session, by place in the content's buildings.
    pub visits: VecMap<u16, u32>,
    pub visits_in_want: u32,
    pub session_at: Tenths,
}
