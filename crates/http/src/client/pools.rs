//! Many hosts at once, and few connections to each.
//!
//! Each host has a pool of its own, which closes when its last request is done. One pool for all
//! would keep idle sockets to thousands of finished hosts, and run out of file descriptors.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore, SemaphorePermit};

use crate::NetworkOptions;

pub(super) struct Pools {
    pub(super) connections_per_host: usize,
    hosts_at_once: Arc<Semaphore>,
    by_host: RefCell<HashMap<String, Weak<Pool>>>,
}

/// The connections to one host. They stay open while anyone holds this.
pub(crate) struct Pool {
    turns: Semaphore,
    hosts_at_once: Arc<Semaphore>,
    opened: OnceCell<(reqwest::Client, OwnedSemaphorePermit)>,
}

/// The right to use one of a pool's connections.
pub(super) struct Turn<'a> {
    pub(super) http: &'a reqwest::Client,
    _permit: SemaphorePermit<'a>,
}

impl Pools {
    pub(super) fn new(options: &NetworkOptions) -> Self {
        let connections = options.connections.clamp(1, Semaphore::MAX_PERMITS);
        let connections_per_host = options.connections_per_host.clamp(1, connections);
        Self {
            connections_per_host,
            hosts_at_once: Arc::new(Semaphore::new(connections / connections_per_host)),
            by_host: RefCell::default(),
        }
    }

    pub(super) fn of(&self, host: &str) -> Rc<Pool> {
        let mut by_host = self.by_host.borrow_mut();
        by_host.get(host).and_then(Weak::upgrade).unwrap_or_else(|| {
            let pool = Rc::new(Pool {
                turns: Semaphore::new(self.connections_per_host),
                hosts_at_once: Arc::clone(&self.hosts_at_once),
                opened: OnceCell::new(),
            });
            by_host.insert(host.to_owned(), Rc::downgrade(&pool));
            pool
        })
    }
}

impl Pool {
    /// Waits for a turn. The first one opens the pool, once there is room for another host.
    pub(super) async fn turn(
        &self,
        open: impl FnOnce() -> Option<reqwest::Client>,
    ) -> Option<Turn<'_>> {
        let permit = self.turns.acquire().await.ok()?;
        let opening = self.opened.get_or_try_init(async || {
            let place = Arc::clone(&self.hosts_at_once).acquire_owned().await;
            open().zip(place.ok()).ok_or(())
        });
        let (http, _) = opening.await.ok()?;
        Some(Turn { http, _permit: permit })
    }
}
