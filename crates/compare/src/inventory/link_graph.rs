//! Builds the inventory of a site from its link graph.

use linkproof_extract::{Format, Role};
use linkproof_files::{FileId, ReadBuffer, is_error_page};
use linkproof_hosts::{RuleSource, Server};
use linkproof_site::{Graph, Outcome, Visit, Visitor};
use rayon::prelude::*;
use url::Url;

use super::sentences::SiteSentences;
use super::{Content, Entry, EntryKind, Inventory, path_on};
use crate::linkable::is_download;

const FEED_ENDINGS: [&str; 3] = [".xml", ".rss", ".atom"];

impl<'a> Inventory<'a> {
    /// Lists what the site of `graph` serves. The pages that are not in `sentences` are read again if
    /// their text is needed.
    pub fn of_graph(graph: &'a Graph, sentences: SiteSentences) -> Self {
        let visitor = Visitor::new(graph);
        let files = downloads(graph).into_par_iter().enumerate();
        let of_files = files.filter_map(|(index, is_download)| {
            let file = FileId(index as u32);
            (is_download || graph.is_page(file)).then(|| file_entry(graph, &visitor, file))?
        });
        let mut entries: Vec<_> = of_files.collect();
        entries.extend(Self::working_rules(graph).into_iter().filter_map(|(from, to)| {
            let kind = EntryKind::Redirect(path_on(graph.site_url(), &to).map(Into::into));
            Some(Entry::at(path_on(graph.site_url(), &from)?, kind))
        }));
        Self { graph: Some(graph), sentences, ..Self::new(entries) }
    }

    /// The fixed source of each of the host's rules that works, and the URL where it ends.
    pub fn working_rules(graph: &Graph) -> Vec<(Url, Url)> {
        let visitor = Visitor::new(graph);
        let fixed = graph
            .server()
            .map(Server::rule_sources)
            .unwrap_or_default()
            .into_par_iter()
            .filter(|rule| rule.is_fixed);
        let with_end =
            |RuleSource { url, .. }| end_of(graph, visitor.visit(&url)).map(|end| (url, end));
        fixed.filter_map(with_end).collect()
    }
}

/// For each file, whether it is a feed or a download that a page links to.
fn downloads(graph: &Graph) -> Vec<bool> {
    // Any file of a repository can be linked to, and its name holds no hash of its content.
    if graph.site().repository().is_some() {
        return graph.files().map(|file| graph.site().has_content(file)).collect();
    }
    let files = Vec::from_iter(graph.files()).into_par_iter();
    let mut downloads: Vec<_> =
        files.map_init(ReadBuffer::default, |buffer, file| is_feed(graph, file, buffer)).collect();
    let download_of = |id| {
        let link = graph.link(id);
        let file = graph.file_of(link.target).filter(|&file| !graph.is_page(file))?;
        let is_linked = link.role == Role::Hyperlink && is_download(graph.site().path(file));
        (is_linked || link.role == Role::Feed).then_some(file)
    };
    for (from, used) in graph.uses_of(|id| download_of(id).is_some()) {
        if let Some(file) = download_of(used.link).filter(|_| graph.is_page(from)) {
            downloads[file.index()] = true;
        }
    }
    downloads
}

/// A feed keeps its subscribers even if no page links to it, and the graph has then not read it.
fn is_feed(graph: &Graph, file: FileId, buffer: &mut ReadBuffer) -> bool {
    if let Some(node) = graph.node(file) {
        return node.format == Format::Feed;
    }
    let site = graph.site();
    FEED_ENDINGS.iter().any(|ending| site.path(file).ends_with(ending))
        && site.read(file, buffer).is_ok_and(linkproof_extract::is_feed)
}

fn file_entry(graph: &Graph, visitor: &Visitor<'_>, file: FileId) -> Option<Entry> {
    let file_path = graph.site().path(file);
    if is_error_page(file_path) {
        return None;
    }
    let url: Url = graph.site().url(file)?;
    let visit = visitor.visit(&url);
    let kind = match visit.end {
        Outcome::File(end) if end == file && graph.is_page(file) => EntryKind::Page,
        Outcome::File(end) if end == file => EntryKind::Download,
        _ => EntryKind::Redirect(path_on(graph.site_url(), &end_of(graph, visit)?).map(Into::into)),
    };
    Some(Entry {
        path: path_on(graph.site_url(), &url)?.into(),
        file_path: Some(file_path.into()),
        kind,
        content: Content::File(file),
    })
}

/// The URL where a redirect ends. `None` if it is dead already, or only server code can tell.
fn end_of(graph: &Graph, visit: Visit) -> Option<Url> {
    match visit.end {
        Outcome::File(end) => graph.site().url(end),
        Outcome::External => visit.last_location,
        _ => None,
    }
}
