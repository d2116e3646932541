//! Runs any number of tasks on a fixed pool of threads, each when it gets an event or its deadline
//! comes. Tasks take their turns in the order in which they were woken.

use crate::clock::Clock;
use crate::system::{STACK_BYTES, spawn};
use crossbeam_channel::{Receiver, Sender};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::AcqRel, Ordering::Acquire};
use truetick_zone::{OneThread, Threads};

/// Past this many waiting events, those that may be lost are.
const MAX_WAITING_EVENTS: usize = 16_384;
/// So that on few cores, too, a few slow zones do not hold up the others.
const FEWEST_THREADS: usize = 4;

pub(crate) trait Task: Send + 'static {
    type Event: Send;

    /// One turn, which takes the events that wait. Returns when the next is due.
    fn run(&mut self, events: &Receiver<Self::Event>, scheduler: &Scheduler) -> Option<u64>;
}

type Work = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Timers {
    by_deadline: Mutex<BTreeMap<u64, Vec<Work>>>,
    has_sooner: Condvar,
}

/// The thread that went idle last is woken first, so that a lone zone keeps to one thread, with its
/// caches and its heap. A channel wakes them in turn, and each then takes memory for the zone.
#[derive(Default)]
struct Turns {
    waiting: VecDeque<Work>,
    idle: Vec<Arc<Condvar>>,
}

fn take_turns(turns: &Mutex<Turns>) {
    let has_work = Arc::new(Condvar::new());
    let mut locked = turns.lock();
    loop {
        match locked.waiting.pop_front() {
            Some(work) => MutexGuard::unlocked(&mut locked, || run_or_abort(work)),
            None => {
                locked.idle.push(has_work.clone());
                has_work.wait(&mut locked);
            }
        }
    }
}

pub struct Scheduler {
    pub(crate) clock: Clock,
    turns: Arc<Mutex<Turns>>,
    /// Takes the shards of big zones. A thread that waits for those must not start another turn.
    shard_pool: Option<rayon_core::ThreadPool>,
    timers: Arc<Timers>,
}

impl Scheduler {
    pub fn start(threads: usize, clock: Clock) -> anyhow::Result<Arc<Self>> {
        let turns = Arc::<Mutex<Turns>>::default();
        for number in 0..threads.max(FEWEST_THREADS) {
            let turns = turns.clone();
            spawn(&format!("zones-{number}"), move || take_turns(&turns))?;
        }
        let builder = rayon_core::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .thread_name(|number| format!("shards-{number}"));
        let shard_pool = (threads > 1).then(|| builder.build()).transpose()?;
        #[cfg(windows)]
        crate::system::ask_for_fine_timers();
        let timers = Arc::<Timers>::default();
        let own = timers.clone();
        spawn("timers", move || own.run(clock))?;
        Ok(Arc::new(Self { clock, turns, shard_pool, timers }))
    }

    /// The alarm runs on the timers' own thread, so it must be quick.
    pub(crate) fn at(&self, deadline_ms: u64, alarm: impl FnOnce() + Send + 'static) {
        let mut by_deadline = self.timers.by_deadline.lock();
        let is_soonest = by_deadline.keys().next().is_none_or(|first| deadline_ms < *first);
        by_deadline.entry(deadline_ms).or_default().push(Box::new(alarm));
        if is_soonest {
            self.timers.has_sooner.notify_one();
        }
    }

    /// The task lives while it has a mailbox or a deadline.
    pub(crate) fn spawn<T: Task>(self: &Arc<Self>, task: T) -> Mailbox<T> {
        let (sender, events) = crossbeam_channel::unbounded();
        let (state, wakes) = (Mutex::new((task, None)), AtomicUsize::new(0));
        let slot = Arc::new(Slot { state, events, wakes, scheduler: self.clone() });
        slot.clone().wake();
        Mailbox { sender, slot }
    }
}

/// Tasks survive their own panics. After any other, a zone would hold its lease and never run.
fn run_or_abort(work: Work) {
    if catch_unwind(AssertUnwindSafe(work)).is_err() {
        std::process::abort();
    }
}

impl Timers {
    fn run(&self, clock: Clock) {
        loop {
            let mut by_deadline = self.by_deadline.lock();
            match by_deadline.first_entry() {
                Some(first) if *first.key() <= clock.now_ms() => {
                    let alarms = first.remove();
                    drop(by_deadline);
                    alarms.into_iter().for_each(run_or_abort);
                }
                Some(first) => {
                    let due = clock.instant_of(*first.key());
                    self.has_sooner.wait_until(&mut by_deadline, due);
                }
                None => self.has_sooner.wait(&mut by_deadline),
            }
        }
    }
}

impl Threads for Scheduler {
    fn count(&self) -> usize {
        self.shard_pool.as_ref().map_or(1, rayon_core::ThreadPool::current_num_threads)
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        match (&self.shard_pool, shards) {
            (Some(pool), [own, others @ ..]) if !others.is_empty() => {
                pool.in_place_scope(|scope| {
                    others.iter_mut().for_each(|shard| scope.spawn(|_| work(shard)));
                    work(own);
                })
            }
            (_, shards) => OneThread.each(shards, work),
        }
    }
}

struct Slot<T: Task> {
    /// With the deadline that an alarm was last set for.
    state: Mutex<(T, Option<u64>)>,
    events: Receiver<T::Event>,
    /// Not 0 while a turn is queued or running.
    wakes: AtomicUsize,
    scheduler: Arc<Scheduler>,
}

impl<T: Task> Slot<T> {
    fn wake(self: Arc<Self>) {
        if self.wakes.fetch_add(1, AcqRel) == 0 {
            let scheduler = self.scheduler.clone();
            let mut turns = scheduler.turns.lock();
            turns.waiting.push_back(Box::new(|| self.turn()));
            turns.idle.pop().into_iter().for_each(|has_work| _ = has_work.notify_one());
        }
    }

    fn turn(self: Arc<Self>) {
        let wakes = self.wakes.load(Acquire);
        {
            let (task, alarm_ms) = &mut *self.state.lock();
            let deadline_ms = task.run(&self.events, &self.scheduler);
            let is_new = std::mem::replace(alarm_ms, deadline_ms) != deadline_ms;
            match deadline_ms {
                Some(due_ms) if due_ms <= self.scheduler.clock.now_ms() => self.clone().wake(),
                Some(due_ms) if is_new => {
                    let slot = self.clone();
                    self.scheduler.at(due_ms, || slot.wake());
                }
                _ => {}
            }
        }
        if self.wakes.fetch_sub(wakes, AcqRel) != wakes {
            // Nobody is woken for it, since this thread is about to be free.
            self.scheduler.clone().turns.lock().waiting.push_back(Box::new(|| self.turn()));
        }
    }
}

pub(crate) struct Mailbox<T: Task> {
    sender: Sender<T::Event>,
    slot: Arc<Slot<T>>,
}

impl<T: Task> Mailbox<T> {
    pub(crate) fn send(&self, event: T::Event) {
        self.sender.send(event).expect("the slot has the receiver");
        self.slot.clone().wake();
    }

    /// For an event that can wait for the task's next turn, and may be lost.
    pub(crate) fn offer(&self, event: T::Event) {
        if self.sender.len() < MAX_WAITING_EVENTS {
            self.sender.send(event).expect("the slot has the receiver");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUSY_TASKS: usize = 3 * FEWEST_THREADS;

    /// Always due. Each turn lasts until the test takes its number.
    struct Busy(usize, Sender<usize>);

    impl Task for Busy {
        type Event = ();

        fn run(&mut self, _: &Receiver<()>, _: &Scheduler) -> Option<u64> {
            self.1.send(self.0).ok().map(|()| 0)
        }
    }

    #[test]
    fn tasks_that_are_always_due_take_turns_with_all_others() {
        let scheduler = Scheduler::start(1, Clock::start(0)).unwrap();
        let (turn, turns) = crossbeam_channel::bounded(0);
        (0..BUSY_TASKS).for_each(|number| drop(scheduler.spawn(Busy(number, turn.clone()))));

        let mut counts = [0; BUSY_TASKS];
        turns.iter().take(1_000 * BUSY_TASKS).for_each(|number| counts[number] += 1);
        assert!(counts.iter().all(|count| *count >= 100), "{counts:?}");
    }
}
