//! What moderators can do, and what holds them to account.

use super::node::Node;
use std::sync::Arc;
use truetick_zone::Happening;

pub(super) async fn hear(_node: &Arc<Node>, _happenings: &[Happening]) {}
