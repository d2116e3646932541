//! Leaves a data folder behind on which a zone's panic happens again.

use std::path::PathBuf;
use truetick_node::{Lease, Panic};
use truetick_sim::ZoneId;
use truetick_store::{Database, write_bundle};

/// A zone that panics on every start must not fill the disk.
const MAX_BUNDLES: usize = 20;

/// The folder that holds them.
#[derive(Clone)]
pub struct Bundles(pub PathBuf);

impl Bundles {
    pub(crate) fn write(&self, store: &mut Database, zone: &ZoneId, lease: Lease, panic: &Panic) {
        if self.0.read_dir().is_ok_and(|entries| entries.count() >= MAX_BUNDLES) {
            let full = self.0.display();
            return tracing::error!(%zone, "the zone panicked, and {full} has no room for a bundle");
        }
        let folder = self.0.join(format!("zone-{}-epoch-{}", lease.zone, lease.epoch));
        match write_bundle(store, lease.zone, panic.after, &panic.inputs, &folder) {
            Ok(()) => tracing::error!(
                %zone,
                "the zone panicked; `truetick replay --data {}` runs its last ticks again",
                folder.display()
            ),
            Err(error) => {
                tracing::error!(%zone, "the zone panicked, and no bundle was written: {error}")
            }
        }
    }
}
