//! Parallel work whose results are taken in order, with only a few of them held at once.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver};

/// Enough that one large item does not leave the other threads idle.
const AHEAD_PER_THREAD: usize = 64;

pub(crate) fn in_order<I: Send, T: Send>(
    mut items: impl Iterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
    mut take: impl FnMut(T) -> io::Result<()>,
) -> io::Result<()> {
    let (work, ahead) = (&work, AHEAD_PER_THREAD * rayon::current_num_threads());
    rayon::in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::new();
        loop {
            for item in items.by_ref().take(ahead - pending.len()) {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| drop(sender.send(work(item))));
                pending.push_back(receiver);
            }
            let Some(next) = pending.pop_front() else { return Ok(()) };
            wait_for(&next).map_or(Ok(()), &mut take)?;
        }
    })
}

/// A thread of the pool must work while it waits, as it may be the only one.
fn wait_for<T>(receiver: &Receiver<T>) -> Option<T> {
    loop {
        if let Ok(result) = receiver.try_recv() {
            return Some(result);
        }
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            return receiver.recv().ok();
        }
    }
}
