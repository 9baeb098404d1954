//! Decides between a site's rules and its files.

use url::Url;

use super::index::RuleIndex;
use super::redirect::{Effect, RedirectRule};
use crate::host::static_files::StaticFiles;
use crate::url::path::file_path;
use crate::{Answer, FileId};

/// The part of a host that stands between a request and the files.
pub(crate) trait Router: Send + Sync {
    fn answer(&self, files: &StaticFiles, url: &Url) -> Answer;

    /// Whether a request for the file at `path`, by that path and with no query, surely reaches it.
    /// This is asked for most links, so it must be quick.
    fn leaves_to_file(&self, files: &StaticFiles, path: &[u8]) -> bool;

    /// Whether it shows `file` for some missing URL.
    fn serves_as_error_page(&self, files: &StaticFiles, file: FileId) -> bool;
}

/// A list of rules in which the first match wins.
#[derive(Default)]
pub(crate) struct RuleRouter {
    pub(crate) redirects: RuleIndex<RedirectRule>,
    /// Whether the host's own redirects, such as adding a slash, come before the rules.
    pub(crate) tidies_first: bool,
    /// Whether the error page is the nearest `404.html` at or above the missing URL.
    pub(crate) has_nearest_error_pages: bool,
    /// Whether the root page is served for a missing URL that has no error page.
    pub(crate) falls_back_to_root: bool,
}

impl Router for RuleRouter {
    fn answer(&self, files: &StaticFiles, url: &Url) -> Answer {
        let from_files = files.answer(url);
        let is_tidying = self.tidies_first && matches!(from_files, Answer::Redirect { .. });
        let is_answered =
            matches!(from_files, Answer::File(_) | Answer::Redirect { .. } | Answer::NoVerdict);
        if !self.redirects.is_empty() && !is_tidying {
            let mut is_uncertain = false;
            for (rule, captures) in self.redirects.matches(url) {
                let Some(target) =
                    rule.target(captures, url).filter(|_| rule.beats_files || !is_answered)
                else {
                    continue;
                };
                match apply(files, rule, target, url) {
                    None => is_uncertain = true,
                    Some(Answer::Missing | Answer::Fallback(_)) if is_uncertain => break,
                    Some(answer) => return answer,
                }
            }
            if is_uncertain && !is_answered {
                return Answer::NoVerdict;
            }
        }
        if from_files == Answer::Missing
            && self.falls_back_to_root
            && !has_error_page_for(files, url)
            && let Answer::File(root) = files.answer(files.site_url.root())
        {
            return Answer::Fallback(root);
        }
        from_files
    }

    fn leaves_to_file(&self, _: &StaticFiles, _: &[u8]) -> bool {
        self.redirects.is_empty()
    }

    fn serves_as_error_page(&self, files: &StaticFiles, file: FileId) -> bool {
        let shows_file = |rule: &RedirectRule| {
            rule.effect == Effect::Error
                && rewritten(files, files.site_url.root(), &rule.to) == Answer::File(file)
        };
        (self.has_nearest_error_pages && files.index.path(file).ends_with(b"/404.html"))
            || self.redirects.iter().any(shows_file)
    }
}

/// Nothing if the rule may not apply.
fn apply(files: &StaticFiles, rule: &RedirectRule, target: String, url: &Url) -> Option<Answer> {
    Some(match rule.effect {
        Effect::Conditional | Effect::Uncertain => return None,
        Effect::Error => Answer::Missing,
        Effect::Redirect if !rule.is_catch_all => {
            Answer::Redirect { location: target, is_fixed: rule.is_fixed }
        }
        Effect::Redirect | Effect::Rewrite => match rewritten(files, url, &target) {
            Answer::File(file) if rule.is_catch_all && files.answer(url) != Answer::File(file) => {
                Answer::Fallback(file)
            }
            Answer::File(file) => Answer::File(file),
            Answer::Missing if !rule.is_fixed => Answer::Missing,
            _ if rule.effect == Effect::Redirect => {
                Answer::Redirect { location: target, is_fixed: rule.is_fixed }
            }
            _ => Answer::NoVerdict,
        },
    })
}

/// The file behind `target`. No further rule applies to it.
fn rewritten(files: &StaticFiles, url: &Url, target: &str) -> Answer {
    let Some(target) = url.join(target).ok().filter(|target| files.site_url.is_on_origin(target))
    else {
        return Answer::NoVerdict;
    };
    match files.answer(&target) {
        Answer::Redirect { location, .. } => {
            target.join(&location).map_or(Answer::Missing, |tidied| files.answer(&tidied))
        }
        answer => answer,
    }
}

fn has_error_page_for(files: &StaticFiles, url: &Url) -> bool {
    let path = file_path(files.site_url.relative_path(url.path()).unwrap_or_default());
    let mut directories = memchr::memchr_iter(b'/', &path).map(|slash| slash + 1).chain([0]);
    directories.any(|end| files.index.get(&[&path[..end], b"404.html"].concat()).is_some())
}
