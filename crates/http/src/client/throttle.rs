//! Pauses the requests to an origin that asks for it, and stops those to one that keeps failing.

use std::cell::Cell;
use std::time::Duration;

use reqwest::StatusCode;
use tokio::time::{Instant, sleep_until};

use super::retry::requested_wait;
use super::{Failure, Reply};

/// After this many URLs in a row have used up their retries, the origin is left alone. Otherwise
/// a thousand links to one dead host would each wait out their time-outs, for hours.
const MAX_FAILURES_IN_A_ROW: u32 = 8;

#[derive(Default)]
pub(super) struct Throttle {
    paused_until: Cell<Option<Instant>>,
    failures_in_a_row: Cell<u32>,
}

impl Throttle {
    pub(super) fn pause_for(&self, wait: Duration) {
        self.paused_until.set(self.paused_until.get().max(Some(Instant::now() + wait)));
    }

    pub(super) async fn wait_out_pause(&self) {
        // Another request may lengthen the pause meanwhile.
        while let Some(end) = self.paused_until.get().filter(|&end| end > Instant::now()) {
            sleep_until(end).await;
        }
    }

    pub(super) fn record(&self, outcome: &Result<Reply, Failure>) {
        let has_failed = match outcome {
            Ok(reply) => {
                reply.status == StatusCode::TOO_MANY_REQUESTS || requested_wait(reply).is_some()
            }
            Err(failure) => failure.is_unanswered() || *failure == Failure::BodyTimedOut,
        };
        self.failures_in_a_row.update(|count| if has_failed { count + 1 } else { 0 });
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.failures_in_a_row.get() >= MAX_FAILURES_IN_A_ROW
    }
}
