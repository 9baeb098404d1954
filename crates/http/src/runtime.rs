//! The bridge from the blocking API to the asynchronous client.

use std::io;

use tokio::runtime::{Builder, Handle};

use crate::Error;

/// Runs `job` on the calling thread. One thread is enough for work that mostly waits, and lets
/// requests share state, and call the caller's code, without locks.
pub(crate) fn block_on<T>(job: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    if Handle::try_current().is_ok() {
        return Err(Error::Setup(io::Error::other(
            "this call blocks, so it needs a thread outside the caller's async runtime",
        )));
    }
    let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::Setup)?;
    let result = runtime.block_on(job);
    // A name look-up cannot be cancelled, and dropping the runtime would wait for a stuck one.
    runtime.shutdown_background();
    result
}
