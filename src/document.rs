//! `links`: reads one document, and looks at no other file.

use std::fs::File;
use std::io;
use std::path::Path;

use linkproof_extract::MAX_FILE_BYTES;
use linkproof_files::{FileId, Headers, read_bounded};
use linkproof_fix::without_markup_extension;
use linkproof_site::{Graph, LoneDocument, ReadOptions};
use url::Url;

use crate::files::destination::STANDARD_STREAM;
use crate::pipeline::observer::RunLog;
use crate::pipeline::outcome::CheckedSite;
use crate::pipeline::{inputs, notice};
use crate::{Error, Observer, RunOutcome, Settings};

/// The links and anchors of one page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The URL that its links are relative to.
    pub base: Option<Url>,
    /// Each link as written, and where it leads if it parses.
    pub links: Vec<(String, Option<Url>)>,
    /// Each anchor's name.
    pub anchors: Vec<String>,
}

/// Reads the HTML in `bytes`, in whatever encoding, as if it were served at `url`.
///
/// ```
/// let html = b"<base href='/products/'><h1 id=birds><a href='../cages/birds.gif'>";
/// let page = linkproof::read_document(html, Some("https://example.org/".parse()?))?;
///
/// assert_eq!(page.links[0].1, Some("https://example.org/cages/birds.gif".parse()?));
/// assert_eq!(page.anchors, ["birds"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the page is past one of the stated limits.
pub fn read_document(bytes: &[u8], url: Option<Url>) -> Result<Page, Error> {
    let source =
        LoneDocument::new("the document".to_owned(), bytes.to_vec(), url, Headers::default());
    let graph = Graph::read(Box::new(source), ReadOptions::default(), None);
    let page = graph.parse_again(FileId(0), false, |parsed| Page {
        base: parsed.base.as_ref().map(|base| base.url.clone()),
        links: parsed
            .document
            .links
            .iter()
            .map(|link| (link.href.to_string(), parsed.url_of(link).ok()))
            .collect(),
        anchors: parsed.document.anchors.iter().map(|anchor| anchor.name.to_string()).collect(),
    });
    graph.unreadable().pop().map_or(Ok(page.unwrap_or_default()), |refusal| Err(refusal.into()))
}

/// Checks one document. `file` is `-` for standard input. `url` is the document's address, which is
/// otherwise the file's own `file:` URL.
///
/// # Errors
///
/// If the file cannot be read, is Markdown or another source format, or the output would replace it.
pub fn check_document(
    file: &Path,
    url: Option<Url>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<RunOutcome, Error> {
    let mut log = RunLog::new(observer);
    inputs::refuse_replacing_document(settings, file)?;
    let document = Box::new(open_document(file, url, settings.directory.headers.clone())?);
    let (graph, notes) =
        linkproof_rules::read(document, settings.reading.clone(), &settings.policy, None);
    notice::about_reading(&graph, settings.is_verbose, &mut log);
    let findings = linkproof_rules::check(&graph, notes, &settings.policy, None, None);
    let site =
        CheckedSite { graph, findings, root: String::new(), sources: None, fixed: Vec::new() };
    Ok(RunOutcome::new(site, settings, log))
}

fn open_document(file: &Path, url: Option<Url>, headers: Headers) -> Result<LoneDocument, Error> {
    let limit = MAX_FILE_BYTES as u64;
    let (bytes, url) = if file == STANDARD_STREAM {
        (read_bounded(io::stdin(), limit), url)
    } else {
        (
            File::open(file).and_then(|file| read_bounded(file, limit)),
            url.or_else(|| file_url(file)),
        )
    };
    let bytes = bytes.map_err(|cause| Error::Read { path: file.to_owned(), cause })?;
    let name = file.to_string_lossy().into_owned();
    if headers.format().is_none() && without_markup_extension(&name).is_some() {
        return Err(Error::SourceDocument(file.to_owned()));
    }
    Ok(LoneDocument::new(name, bytes, url, headers))
}

fn file_url(file: &Path) -> Option<Url> {
    let url = Url::from_file_path(std::path::absolute(file).ok()?).ok()?;
    // Parsing it again takes out any `..`, as it does in the links.
    Url::parse(url.as_str()).ok()
}
