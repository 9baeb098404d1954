//! The sizes past which a document is refused.

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// The largest sitemap that the protocol allows, unpacked.
pub const MAX_SITEMAP_BYTES: usize = 50 << 20;
/// The most attributes on one tag. html5ever compares each with all before it.
pub const MAX_ATTRIBUTES: usize = 1024;
/// The deepest nesting on a page that html5ever reads. It walks the open elements for each tag.
pub const MAX_DEPTH: u32 = 10_000;

/// Why a document was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitExceeded {
    /// See [`MAX_FILE_BYTES`].
    #[error("it is over the file size limit of {} MiB", MAX_FILE_BYTES >> 20)]
    FileSize,
    /// See [`MAX_ATTRIBUTES`].
    #[error("a tag is over the limit of {MAX_ATTRIBUTES} attributes")]
    Attributes,
    /// See [`MAX_DEPTH`].
    #[error("its elements are over the nesting limit of {MAX_DEPTH} levels")]
    Depth,
    /// Thousands of unclosed elements, which the parser revisits for each later tag.
    #[error("it is over the limit on nesting work: too many tags follow unclosed elements")]
    NestingWork,
}
