//! The facts about each host.

/// A way of serving a directory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    /// nginx, Apache or an object store: files and directory indexes, and no guessing.
    #[default]
    Plain,
    /// GitHub Pages.
    GithubPages,
    /// Netlify.
    Netlify,
    /// Cloudflare Pages.
    Cloudflare,
    /// Vercel.
    Vercel,
    /// GitLab Pages.
    GitlabPages,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::GithubPages,
        Self::Netlify,
        Self::Cloudflare,
        Self::Vercel,
        Self::GitlabPages,
    ];

    /// The name that `--host` takes.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// Whether it serves `name.html` for `/name`, without being configured to.
    pub fn appends_html(self) -> bool {
        self.profile().routes.bare.iter().any(|&(probe, _)| probe == Page)
    }

    pub(crate) fn configuration_file(self) -> Option<&'static str> {
        self.profile().configuration_file
    }

    pub(super) fn profile(self) -> &'static Profile {
        match self {
            Self::Plain => &PLAIN,
            Self::GithubPages => &GITHUB_PAGES,
            Self::Netlify => &NETLIFY,
            Self::Cloudflare => &CLOUDFLARE,
            Self::Vercel => &VERCEL,
            Self::GitlabPages => &GITLAB_PAGES,
        }
    }
}

pub(super) struct Profile {
    name: &'static str,
    configuration_file: Option<&'static str>,
    pub(super) routes: Routes,
    pub(super) ignores_case: bool,
    /// Whether its own redirects, such as adding a slash, come before the site's rules.
    pub(super) tidies_first: bool,
    /// Whether it serves the root page for anything missing when there is no `404.html`.
    pub(super) falls_back_to_root: bool,
    /// Paths from the root that it leaves out, with all below them.
    pub(super) hidden_paths: &'static [&'static str],
    /// Whether it leaves out a file or directory of this name at any depth.
    pub(super) hides_name: fn(&[u8]) -> bool,
    /// Paths that the platform answers itself.
    pub(super) platform_paths: &'static [&'static str],
    /// The project's directory of server functions, which answer under the same name.
    pub(super) functions: Option<&'static str>,
    pub(super) redirects: Option<&'static RedirectsDialect>,
    pub(super) headers: Option<&'static HeadersDialect>,
}

/// For each shape of URL, what is tried in order. `html` and `index` go on with `bare`.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    /// `/name`
    pub(super) bare: &'static [Step],
    /// `/name/`
    pub(super) slash: &'static [Step],
    /// `/name.html`
    pub(super) html: &'static [Step],
    /// `/name/index.html`
    pub(super) index: &'static [Step],
}

pub(super) type Step = (Probe, Action);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// There is a file at exactly the URL's path.
    Exact,
    /// There is a `name.html`.
    Page,
    /// There is a `name/index.html`.
    Index,
    /// There is a directory `name`.
    Directory,
    /// The name has an extension.
    Dotted,
    Dotless,
    Always,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Serve,
    /// Redirect to `/name`.
    ToBare,
    /// Redirect to `/name/`.
    ToSlash,
    NotFound,
}

use Action::{NotFound, Serve, ToBare, ToSlash};
use Probe::{Always, Directory, Dotless, Dotted, Exact, Index, Page};

const PLAIN: Profile = Profile {
    name: "plain",
    configuration_file: None,
    routes: Routes {
        bare: &[(Exact, Serve), (Index, ToSlash)],
        slash: &[(Index, Serve)],
        html: &[],
        index: &[],
    },
    ignores_case: false,
    tidies_first: false,
    falls_back_to_root: false,
    hidden_paths: &[],
    hides_name: |_| false,
    platform_paths: &[".netlify/"],
    functions: None,
    redirects: Some(&NETLIFY_REDIRECTS),
    headers: Some(&NETLIFY_HEADERS),
};

const GITHUB_PAGES: Profile = Profile {
    name: "github-pages",
    routes: Routes { bare: &[(Exact, Serve), (Page, Serve), (Index, ToSlash)], ..PLAIN.routes },
    platform_paths: &[],
    redirects: None,
    headers: None,
    ..PLAIN
};

const NETLIFY: Profile = Profile {
    name: "netlify",
    configuration_file: Some("netlify.toml"),
    routes: Routes { slash: &[(Page, ToBare), (Index, Serve)], ..GITHUB_PAGES.routes },
    ignores_case: true,
    hidden_paths: &["_redirects", "_headers"],
    hides_name: |name| name.starts_with(b".") && name != b".well-known",
    ..PLAIN
};

const CLOUDFLARE: Profile = Profile {
    name: "cloudflare",
    routes: Routes {
        slash: &[(Index, Serve), (Page, ToBare)],
        html: &[(Exact, ToBare)],
        index: &[(Exact, ToSlash)],
        ..GITHUB_PAGES.routes
    },
    falls_back_to_root: true,
    hidden_paths: &["_redirects", "_headers", "_worker.js", "_routes.json", "functions"],
    hides_name: |name| matches!(name, b"node_modules" | b".git"),
    platform_paths: &["cdn-cgi/"],
    redirects: Some(&CLOUDFLARE_REDIRECTS),
    headers: Some(&CLOUDFLARE_HEADERS),
    ..PLAIN
};

const GITLAB_PAGES: Profile = Profile {
    name: "gitlab-pages",
    routes: Routes {
        bare: &[(Exact, Serve), (Directory, ToSlash), (Page, Serve)],
        slash: &[(Index, Serve), (Directory, NotFound), (Page, Serve)],
        ..PLAIN.routes
    },
    redirects: Some(&GITLAB_REDIRECTS),
    ..GITHUB_PAGES
};

const VERCEL: Profile = Profile {
    name: "vercel",
    configuration_file: Some("vercel.json"),
    routes: vercel_routes(false, None),
    tidies_first: true,
    platform_paths: &["_vercel/"],
    functions: Some("api"),
    ..GITHUB_PAGES
};

/// Vercel's routes under its `cleanUrls` and `trailingSlash` settings.
pub(super) const fn vercel_routes(clean_urls: bool, trailing_slash: Option<bool>) -> Routes {
    let tidy: &[Step] = match (clean_urls, trailing_slash) {
        (false, _) => &[],
        (true, Some(true)) => &[(Always, ToSlash)],
        (true, _) => &[(Always, ToBare)],
    };
    let bare: &[Step] = match (clean_urls, trailing_slash) {
        (false, Some(true)) => &[(Exact, Serve), (Dotless, ToSlash), (Index, Serve)],
        (false, _) => &[(Exact, Serve), (Index, Serve)],
        (true, Some(true)) => &[(Exact, Serve), (Dotless, ToSlash), (Page, Serve), (Index, Serve)],
        (true, _) => &[(Exact, Serve), (Page, Serve), (Index, Serve)],
    };
    let slash: &[Step] = match (clean_urls, trailing_slash) {
        (_, Some(false)) => &[(Always, ToBare)],
        (false, Some(true)) => &[(Dotted, ToBare), (Index, Serve)],
        (false, None) => &[(Index, Serve)],
        (true, Some(true)) => &[(Dotted, ToBare), (Index, Serve), (Page, Serve)],
        (true, None) => &[(Index, Serve), (Page, Serve)],
    };
    Routes { bare, slash, html: tidy, index: tidy }
}

/// One host's reading of `_redirects`.
pub(super) struct RedirectsDialect {
    pub(super) default_status: u16,
    /// Empty if it takes any.
    pub(super) statuses: &'static [u16],
    pub(super) has_trailing_comments: bool,
    /// Whether it knows `!`, query parameters, conditions and proxying.
    pub(super) has_netlify_options: bool,
    pub(super) rules_beat_files: bool,
    pub(super) splats: Splats,
    pub(super) ignores_trailing_slash: bool,
    pub(super) ignores_case: bool,
    pub(super) has_absolute_sources: bool,
    /// Whether rules spell out the site's own path, as in `/project/old`.
    pub(super) includes_site_path: bool,
    /// Whether it discards a rule from a directory to a local `index.html` as a loop.
    pub(super) discards_index_targets: bool,
    /// The most rules before the first with a pattern, from that one on, and in all.
    pub(super) max_rules: [usize; 3],
    pub(super) max_line_characters: usize,
    pub(super) max_bytes: usize,
}

/// Where `*` may stand in a pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Splats {
    AtEnd,
    OneAnywhere,
    WholeSegments,
}

const UNLIMITED: usize = usize::MAX;

pub(super) const NETLIFY_REDIRECTS: RedirectsDialect = RedirectsDialect {
    default_status: 301,
    statuses: &[],
    has_trailing_comments: true,
    has_netlify_options: true,
    rules_beat_files: false,
    splats: Splats::AtEnd,
    ignores_trailing_slash: true,
    ignores_case: false,
    has_absolute_sources: true,
    includes_site_path: false,
    discards_index_targets: false,
    max_rules: [UNLIMITED; 3],
    max_line_characters: UNLIMITED,
    max_bytes: UNLIMITED,
};

const CLOUDFLARE_REDIRECTS: RedirectsDialect = RedirectsDialect {
    default_status: 302,
    statuses: &[200, 301, 302, 303, 307, 308],
    has_netlify_options: false,
    rules_beat_files: true,
    splats: Splats::OneAnywhere,
    ignores_trailing_slash: false,
    has_absolute_sources: false,
    discards_index_targets: true,
    max_rules: [2000, 100, UNLIMITED],
    max_line_characters: 1000,
    ..NETLIFY_REDIRECTS
};

const GITLAB_REDIRECTS: RedirectsDialect = RedirectsDialect {
    statuses: &[200, 301, 302],
    has_trailing_comments: false,
    has_netlify_options: false,
    splats: Splats::WholeSegments,
    ignores_case: true,
    includes_site_path: true,
    max_rules: [UNLIMITED, UNLIMITED, 1000],
    max_bytes: 64 << 10,
    ..NETLIFY_REDIRECTS
};

/// One host's reading of `_headers`.
pub(super) struct HeadersDialect {
    /// Whether it knows `! Name` and rules for absolute URLs.
    pub(super) has_cloudflare_options: bool,
    pub(super) max_rules: usize,
    pub(super) max_line_characters: usize,
}

const NETLIFY_HEADERS: HeadersDialect = HeadersDialect {
    has_cloudflare_options: false,
    max_rules: UNLIMITED,
    max_line_characters: UNLIMITED,
};
const CLOUDFLARE_HEADERS: HeadersDialect =
    HeadersDialect { has_cloudflare_options: true, max_rules: 100, max_line_characters: 2000 };
