//! The root site of an owner on GitHub Pages. The owner's other repositories are served under its
//! domain, even if that is a custom one.

use linkproof_extract::trimmed_lines;

use super::project::Project;
use crate::host::Host;
use crate::url::site_url::SiteUrl;

/// A custom domain may as well be that of one project, so there the repository's name decides.
pub(crate) fn serves(site_url: &SiteUrl, host: Host, project: &Project) -> bool {
    let root = site_url.root();
    let domain = root.host_str().unwrap_or_default().trim_end_matches('.');
    let has_custom_domain = host == Host::GithubPages && site_url.has_origin();
    let is_in_root_repository = || {
        let config = project.git_config().unwrap_or_default();
        origin_url(&config).is_some_and(is_root_repository)
    };
    root.path() == "/"
        && (domain.ends_with(".github.io") || (has_custom_domain && is_in_root_repository()))
}

/// Any other remote may be the theme that the site was forked from.
fn origin_url(git_config: &str) -> Option<&str> {
    let from_origin = trimmed_lines(git_config).skip_while(|&line| line != r#"[remote "origin"]"#);
    let mut settings = from_origin.skip(1).take_while(|line| !line.starts_with('['));
    settings.find_map(|line| Some(line.strip_prefix("url")?.trim_start().strip_prefix('=')?.trim()))
}

/// `OWNER/OWNER.github.io`, or the older `OWNER/OWNER.github.com`.
fn is_root_repository(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    let mut names = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
    let (Some(repository), Some(owner)) = (names.next(), names.next()) else { return false };
    matches!(repository.strip_prefix(owner), Some(".github.io" | ".github.com"))
}
