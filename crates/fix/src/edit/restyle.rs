//! Writes a change in the style of the source's link: relative or not, `.md` or URL.
//!
//! The new link must work after the next build. So a path is written only where the old link shows
//! how the generator turns it into a URL, or where the generator's rules say so.

use foldhash::HashMap;
use linkproof_compare::{Moves, OldLocation};
use linkproof_files::{FileId, decoded_path, encoded_path, split_name};
use linkproof_hosts::Answer;
use linkproof_site::{Graph, up_to};
use url::Url;

use crate::locate::Located;
use crate::locate::trace::{Pairing, TracedLink};
use crate::sources::SourceFiles;
use crate::suggest::suggestion::{Change, Suggestion, text_directive};
use crate::syntax::{LinkKind, Presence, Syntax, without_markup_extension};
use crate::written_link::{UrlParts, join, relative_to};

/// The punctuation that has no meaning in a URL's name, nor in any language of a source file.
const PLAIN_PUNCTUATION: &str = "-._~!$+,;=@:";

/// At the end of a bare URL, Markdown takes these for a part of the sentence.
const SENTENCE_PUNCTUATION: [char; 8] = ['!', '.', ',', ':', ';', '*', '_', '~'];

/// A link in a source file, and the link on the page that it became.
pub(super) struct Restyler<'a> {
    sources: &'a SourceFiles,
    graph: &'a Graph,
    moves: &'a Moves,
    traced: &'a TracedLink<'a>,
    /// The link in the source, with its escapes decoded.
    written: UrlParts<'a>,
    /// The same link, with its escapes.
    raw: UrlParts<'a>,
    page: FileId,
    built_href: &'a str,
    built_url: Url,
    /// Whether the link is broken, and not only redirected.
    is_broken: bool,
}

impl<'a> Restyler<'a> {
    pub(super) fn new(
        sources: &'a SourceFiles,
        graph: &'a Graph,
        moves: &'a Moves,
        located: &'a Located<'_, '_>,
    ) -> Option<Self> {
        let (finding, traced) = (located.finding, located.traced()?);
        let (written, mut raw) =
            (UrlParts::of(&traced.link().href), UrlParts::of_raw(traced.raw()));
        if raw.origin.is_empty() && !written.origin.is_empty() {
            // A bare `www.example.org/a` is written without its scheme.
            (raw.origin, raw.path) = raw.path.split_at(up_to(raw.path, *b"/").len());
        }
        Some(Self {
            sources,
            graph,
            moves,
            traced,
            written,
            raw,
            page: finding.file,
            built_href: located.href.as_ref()?,
            built_url: graph.target_url(graph.link(finding.link()?.link).target)?,
            is_broken: finding.cause.fault.is_some(),
        })
    }

    /// The new text for the link, unless its style cannot express the change.
    pub(super) fn rewrite(&self, suggestion: &Suggestion) -> Option<String> {
        let mut new = self.changed_text(suggestion)?;
        let is_bare_url =
            self.traced.link().presence == Presence::Optional && !self.written.origin.is_empty();
        if is_bare_url && new.ends_with(SENTENCE_PUNCTUATION) {
            let last = new.pop()?;
            new += &percent_encoded(last);
        }
        Some(new)
    }

    fn changed_text(&self, suggestion: &Suggestion) -> Option<String> {
        let (text, written, raw) = (self.traced.raw(), self.written, self.raw);
        if text.contains(['\n', '\r']) {
            return None;
        }
        let (path, anchor) = match &suggestion.change {
            Change::Scheme(scheme) => {
                let is_as_written =
                    matches!(self.traced.pairing, Pairing::Unchanged | Pairing::Unresolved);
                return is_as_written.then(|| [scheme, text].concat());
            }
            Change::Url(url) => {
                return (self.traced.pairing == Pairing::Unchanged).then(|| self.escaped_url(url));
            }
            Change::Path(path) => (Some(path), None),
            Change::PathAndAnchor { path, anchor } => (Some(path), Some(anchor)),
            Change::Anchor(anchor) => (None, Some(anchor)),
        };
        if written.fragment.strip_prefix('#') == Some(text) {
            // AsciiDoc's `<<id>>` has no place for a path, and no escapes.
            let is_id = |c: char| c.is_alphanumeric() || "_-:".contains(c) || text.contains(c);
            return anchor.filter(|anchor| path.is_none() && anchor.chars().all(is_id)).cloned();
        }
        // A delimiter can be hidden in a character reference, and MyST makes `#a` of the link `a`.
        if raw.query.is_empty() != written.query.is_empty()
            || raw.fragment.is_empty() != written.fragment.is_empty()
            || (path.is_none() && self.traced.pairing == Pairing::Unresolved)
        {
            return None;
        }
        let path = match path {
            // The span holds the end of a template tag.
            Some(_) if raw.path.contains('}') || self.traced.pairing == Pairing::SameName => {
                return None;
            }
            Some(address) => self.spelled(&self.path_to(address, suggestion)?),
            None => raw.path.to_owned(),
        };
        let fragment = match anchor {
            Some(anchor) => format!("#{}{}", self.escaped(anchor), text_directive(raw.fragment)),
            None => raw.fragment.to_owned(),
        };
        Some([raw.origin, &path, raw.query, &fragment].concat())
    }

    /// The decoded path to write, so that the link leads to the URL path `address`.
    fn path_to(&self, address: &str, suggestion: &Suggestion) -> Option<String> {
        let new_url = self.graph.site_url().root().join(address).ok()?;
        if self.graph.site().repository().is_some() {
            return self.path_in_repository(&new_url, suggestion);
        }
        let (file, page_source) = (self.traced.file, self.traced.page_source);
        // Generators disagree on where a relative link in an included file starts.
        if self.written.is_page_relative()
            && self.traced.pairing != Pairing::Unchanged
            && file.directory_key() != page_source.file.directory_key()
        {
            return None;
        }
        if self.written.path.is_empty() && !file.is_own_page() {
            // Nothing shows whether this source links to pages by their files or by their URLs.
            return None;
        }
        let names_source =
            without_markup_extension(self.written.path).is_some() || self.traced.is_document_name();
        if (names_source || suggestion.is_from_source_directory)
            && self.traced.is_resolved_by_generator(self.built_href)
            && let Answer::File(target) = self.graph.site().answer(&new_url)
            && (names_source || !self.graph.is_page(target))
        {
            let path = self.path_to_source_of(target)?;
            // If the link names the right file already, the generator did not resolve it after all.
            if path.trim_start_matches("./") != self.written.decoded_path().trim_start_matches("./")
            {
                return Some(path);
            }
        }
        let keeps_ending =
            (!names_source || file.is_own_page()) && !self.became_directory(&new_url);
        self.path_to_url(&new_url, keeps_ending)
    }

    /// As [`Self::path_to`], for Markdown on a forge. A link to a directory stays one if it can, and
    /// a link to a file never becomes one.
    fn path_in_repository(&self, new_url: &Url, suggestion: &Suggestion) -> Option<String> {
        let new = new_url.path();
        let stays_directory = without_markup_extension(self.written.path).is_none()
            && (new.ends_with('/') || self.graph.site_path(new).index_directory().is_some());
        let branch = UrlParts::of(suggestion.branch_url.as_deref().unwrap_or_default());
        Some([&*branch.decoded_path(), &self.path_to_url(new_url, stays_directory)?].concat())
    }

    /// Whether the page at `url` moved from `a.html` to `b/index.html`. A host may still serve it
    /// without the slash, but VitePress calls such a link dead.
    fn became_directory(&self, url: &Url) -> bool {
        let Answer::File(file) = self.graph.site().answer(url) else { return false };
        let was_file =
            |old: &OldLocation| self.graph.site_path(&old.file_path).index_directory().is_none();
        url.path().ends_with('/') && self.moves.old_location(file).is_some_and(was_file)
    }

    /// The path by which the link names the file that `target` is built or copied from.
    fn path_to_source_of(&self, target: FileId) -> Option<String> {
        let (file, tree) = (self.traced.page_source.file, self.traced.page_source.tree?);
        let key = match self.sources.source_of(target) {
            Some(source) => source.file.key.clone(),
            None => {
                let key = tree.key_for(self.graph.site().path(target))?;
                let is_copied = tree.rules.directory.join(&key[tree.key.len()..]).is_file();
                is_copied.then_some(key)?
            }
        };
        let (mark, _, directories) = self.traced.starting_points(tree);
        let stem = without_markup_extension(&key).filter(|_| self.traced.is_document_name());
        let path = relative_to(directories[0], stem.unwrap_or(&key));
        let starts_at_root = !mark.is_empty()
            || (self.traced.link().kind == LinkKind::CrossReference
                && directories[0] != file.directory_key());
        // Antora names a page of another module as `module:page.adoc`.
        let is_reachable = self.sources.share_a_tree(&file.key, &key)
            && !(starts_at_root && path.starts_with("../"))
            && !self.written.path.contains(':');
        is_reachable.then(|| [mark, &path].concat())
    }

    /// The path for a link that names a URL. With `keeps_ending`, it ends as the old link did, such
    /// as in `/` or `.html`, if the host serves the page that way.
    fn path_to_url(&self, new_url: &Url, keeps_ending: bool) -> Option<String> {
        let (written, built) = (self.written.decoded_path(), decoded_path(self.built_url.path()));
        let mut new = decoded_path(new_url.path()).into_owned();
        let (written_name, written_ending) = self.name_and_ending(&written);
        let (built_name, built_ending) = self.name_and_ending(&built);
        let (new_name, _) = self.name_and_ending(&new);
        if keeps_ending
            && !written.is_empty()
            && self.serves(&[new_name, &built_ending].concat(), new_url)
        {
            new = [new_name, &written_ending].concat();
        } else if written_ending != built_ending && !written.is_empty() && !new.ends_with('/') {
            // The generator changes endings, in a way that one link does not show.
            return None;
        }
        if !self.written.is_page_relative() {
            // The generator may have put the site's path in front.
            let rest = new.strip_prefix(built_name.strip_suffix(written_name)?)?;
            return rest.starts_with('/').then(|| rest.to_owned());
        }
        let leads_to_built = |directory: &String| {
            let path = join(directory, &written).map(|path| format!("/{path}"));
            written.is_empty()
                || path.is_some_and(|path| self.graph.site_path(&path).is_same_page(&built))
        };
        let start = self.possible_starts().into_iter().find(leads_to_built)?;
        Some(relative_to(&start, &new))
    }

    /// The URL directories that a relative link may start in, the likeliest first.
    fn possible_starts(&self) -> Vec<String> {
        let has_other_base = self.graph.node(self.page).is_none_or(|node| node.has_other_base);
        let page_url = self.graph.site().url(self.page).filter(|_| !has_other_base);
        let page_path = page_url.map(|url| decoded_path(url.path()).into_owned());
        let of_page = page_path.as_ref().map(|path| split_name(path).0.to_owned());
        if self.traced.pairing == Pairing::Unchanged {
            return Vec::from_iter(of_page);
        }
        let of_source = self.traced.page_source.tree.and_then(|tree| {
            let path = tree.path_in_site(self.traced.page_source.file.directory_key())?;
            Some([&*decoded_path(self.graph.site_url().root().path()), &path].concat())
        });
        of_source.into_iter().chain(of_page).collect()
    }

    /// Splits a path into its page's name and an ending such as `/`, `.html` or `/index.html`.
    fn name_and_ending<'p>(&self, path: &'p str) -> (&'p str, String) {
        let (name, ending) = path.split_at(self.graph.site_path(path).page_name().len());
        let lacks_slash = name.is_empty() && !ending.starts_with('/');
        (name, [if lacks_slash { "/" } else { "" }, ending].concat())
    }

    /// Whether a link to the decoded `path` is as good as one to `url`.
    fn serves(&self, path: &str, url: &Url) -> bool {
        let mut other = url.clone();
        other.set_path(&encoded_path(path.as_bytes()));
        path.starts_with('/')
            && match self.graph.site().answer(&other) {
                Answer::Redirect { location, .. } => {
                    self.is_broken && other.join(&location).as_ref() == Ok(url)
                }
                answer => answer == self.graph.site().answer(url),
            }
    }

    /// Escapes `path`. Each name that the old link has keeps its spelling, and so does a leading `./`.
    fn spelled(&self, path: &str) -> String {
        let (raw, written) = (self.raw.path, self.written.path);
        let mut spellings = HashMap::default();
        if raw.matches('/').count() == written.matches('/').count() {
            spellings.extend(written.split('/').map(decoded_path).zip(raw.split('/')));
        }
        let spell = |name: &str| match spellings.get(name) {
            // A backslash at the end escaped the slash after it.
            Some(&spelling) if !spelling.ends_with('\\') => spelling.to_owned(),
            _ => self.escaped(name),
        };
        let could_be_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        let keeps_dot = written.starts_with("./") && !path.starts_with("../");
        let start = if keeps_dot || path.is_empty() || could_be_scheme { "./" } else { "" };
        start.to_owned() + &Vec::from_iter(path.split('/').map(spell)).join("/")
    }

    /// Escapes the characters of a whole URL that the URL parser leaves, and that could end the link.
    fn escaped_url(&self, url: &str) -> String {
        let is_html =
            self.traced.file.syntax == Syntax::Html || self.traced.raw().contains("&amp;");
        let escape = |character: char| match character {
            '(' | ')' | '[' | ']' | '{' | '}' | '\'' | '`' | '|' | '\\' => {
                percent_encoded(character)
            }
            '&' if is_html => "&amp;".to_owned(),
            _ => character.to_string(),
        };
        url.chars().map(escape).collect()
    }

    /// Percent-encodes every character that could end the link or be read as markup.
    fn escaped(&self, name: &str) -> String {
        let keeps_unicode =
            self.traced.file.content().takes_unicode && !self.traced.raw().contains('%');
        let keeps_spaces = self.traced.link().href.contains(' ') && name.trim() == name;
        let mut escaped = String::new();
        for character in name.chars() {
            let is_plain = character.is_ascii_alphanumeric()
                || PLAIN_PUNCTUATION.contains(character)
                || (keeps_unicode && character.is_alphanumeric())
                || (keeps_spaces && character == ' ');
            if is_plain {
                escaped.push(character);
            } else {
                escaped += &percent_encoded(character);
            }
        }
        escaped
    }
}

fn percent_encoded(character: char) -> String {
    character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
}
