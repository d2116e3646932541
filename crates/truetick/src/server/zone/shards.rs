//! The threads that all zones share for reading and writing sockets.

use rayon::prelude::*;
use truetick_zone::{OneThread, Threads};

/// With one thread, or one shard, the zone's own thread does the work.
pub(in crate::server) struct Shards(Option<rayon::ThreadPool>);

impl Shards {
    pub(in crate::server) fn new(count: usize) -> anyhow::Result<Self> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(count).thread_name(|n| format!("io-{n}"));
        Ok(Self((count > 1).then(|| pool.build()).transpose()?))
    }
}

impl Threads for Shards {
    fn count(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        match &self.0 {
            Some(pool) if shards.len() > 1 => {
                pool.install(|| shards.par_iter_mut().for_each(&work))
            }
            _ => OneThread.each(shards, work),
        }
    }
}
