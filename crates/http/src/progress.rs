//! What a running crawl or check tells its caller.

/// How far a run has come, counted in URLs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The URLs that have an answer.
    pub done: usize,
    /// The URLs known so far. In a crawl this grows as pages are read.
    pub total: usize,
}
