//! One entity of the published state. It is put in the wire's terms only once someone sees it, so
//! that a large town costs little.

use crate::describe;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use truetick_protocol::server::{Looks, Pose, Shown};
use truetick_protocol::{Own, Traits};
use truetick_sim::content::{Content, ZoneMap};
use truetick_sim::{Detail, EntityId, ZoneClock};

const RECENT_OBJECTS: usize = 64;

pub(crate) struct Replica {
    id: EntityId,
    /// Until the first change after it was shown.
    unseen: Option<(Pose, Arc<Detail>)>,
    shown: OnceLock<Box<Shown>>,
    pub private: Option<Box<Private>>,
}

pub(crate) struct Private {
    pub own: Own,
    /// The last change of `own`, as JSON.
    pub patch: Vec<u8>,
}

/// All that it takes to describe an entity, on whichever thread.
pub(crate) struct Describer {
    content: Arc<Content>,
    map: Arc<ZoneMap>,
    looks: Mutex<Looks>,
    /// The traits that objects have had lately, for others that look the same to share.
    recent_objects: Mutex<VecDeque<Arc<Traits>>>,
}

impl Describer {
    pub(crate) fn new(content: Arc<Content>, map: Arc<ZoneMap>) -> Self {
        Self { content, map, looks: Mutex::default(), recent_objects: Mutex::default() }
    }

    /// `None` for what nobody sees.
    pub(crate) fn traits(&self, detail: &Detail, clock: ZoneClock) -> Option<Arc<Traits>> {
        let traits = describe::traits(&self.content, &self.map.town, clock, detail)?;
        if detail.object().is_none() {
            return Some(Arc::new(traits));
        }
        let mut recent = self.recent_objects.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|it| **it == traits);
        let shared = known.and_then(|at| recent.remove(at)).unwrap_or_else(|| Arc::new(traits));
        recent.push_front(shared.clone());
        recent.truncate(RECENT_OBJECTS);
        Some(shared)
    }
}

impl Replica {
    pub(crate) fn new(id: EntityId, pose: Pose, detail: Arc<Detail>, own: Option<Own>) -> Self {
        let private = own.map(|own| Box::new(Private { own, patch: Vec::new() }));
        Self { id, unseen: Some((pose, detail)), shown: OnceLock::new(), private }
    }

    #[inline]
    pub(crate) fn shown(&self, describer: &Describer, clock: ZoneClock) -> &Shown {
        self.shown.get_or_init(|| {
            let (pose, detail) = self.unseen.as_ref().expect("it is kept until it is shown");
            let traits = describer.traits(detail, clock).unwrap_or_default();
            let look = describer.looks.lock().unwrap_or_else(PoisonError::into_inner).of(&traits);
            Box::new(Shown::new(self.id.to_string(), *pose, traits, look))
        })
    }

    #[inline]
    pub(crate) fn if_shown(&self) -> Option<&Shown> {
        self.shown.get().map(|it| &**it)
    }

    /// `None` while nobody has seen it.
    pub(crate) fn seen(&mut self) -> Option<&mut Shown> {
        let shown = self.shown.get_mut()?;
        self.unseen = None;
        Some(shown)
    }

    pub(crate) fn update_unseen(&mut self, pose: Pose, detail: Option<&Arc<Detail>>) {
        if let Some(kept) = &mut self.unseen {
            kept.0 = pose;
            detail.into_iter().for_each(|detail| kept.1 = detail.clone());
        }
    }
}
