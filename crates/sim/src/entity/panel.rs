//! A panel that a script has described, as its player is shown it.

use super::stack::Stack;
use crate::ids::Holder;
use crate::sorted::VecMap;
use crate::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub name: String,
    pub subject: Value,
    pub title: String,
    pub rows: Vec<Vec<Element>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    Heading(String),
    Text(String),
    List(Vec<String>),
    Picture {
        sprite: String,
        label: String,
    },
    /// Its value is an argument of each click whose intent has one of that name.
    Field {
        name: String,
        label: String,
        value: Value,
    },
    Button {
        label: String,
        click: Click,
        is_enabled: bool,
    },
    /// A click adds the argument `item`.
    Slots {
        label: String,
        holder: Holder,
        count: u16,
        stacks: VecMap<u16, Stack>,
        click: Option<Click>,
    },
}

/// The custom intent that a click sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub intent: String,
    pub arguments: VecMap<String, Value>,
}

impl Panel {
    /// Each holder whose slots it shows, with what is in them.
    pub fn slots(&self) -> impl Iterator<Item = (&Holder, &VecMap<u16, Stack>)> {
        self.rows.iter().flatten().filter_map(|element| match element {
            Element::Slots { holder, stacks, .. } => Some((holder, stacks)),
            _ => None,
        })
    }
}
