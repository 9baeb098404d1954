//! The one table of rules. It feeds `linkproof rules`, the manual and the reports.

use std::fmt;

/// What a rule's findings do to a run.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// They fail it.
    Error,
    /// They are reported.
    Warning,
    /// There are none.
    Off,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Off => "off",
        })
    }
}

/// What users are told of a rule.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct RuleText {
    /// Its name.
    pub name: &'static str,
    /// Its level unless configured.
    pub level: Level,
    /// What it fires on.
    pub summary: &'static str,
    /// Why that matters, and what to do.
    pub explanation: &'static str,
    /// Something that it fires on.
    pub example: &'static str,
}

macro_rules! rules {
    ($($variant:ident $name:literal $level:ident $summary:literal $explanation:literal $example:literal;)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule { $(#[doc = $summary] $variant),* }

        impl Rule {
            /// Every rule, the gravest first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What users are told of it.
            pub fn text(self) -> &'static RuleText {
                const TEXTS: &[RuleText] = &[$(RuleText {
                    name: $name, level: Level::$level, summary: $summary, explanation: $explanation, example: $example,
                }),*];
                &TEXTS[self as usize]
            }
        }
    };
}

rules! {
    MissingFile "missing-file" Error "An internal link that the host would not serve."
        "The visitor gets an error page, or the page loads without its resource. Paths are exact in \
        letter case, and what is served for `/name` or `/name/` depends on `--host`."
        r#"<a href="/instal.html">"#;
    MissingAnchor "missing-anchor" Error "A fragment that names nothing in its target."
        "The visitor lands at the top of the page instead of at the section. A fragment must equal an \
        `id`, or the `name` of an `a`, exactly. A `usemap` must name a `map` of its own page."
        r##"<a href="#Setup">  <h2 id="setup">"##;
    InvalidUrl "invalid-url" Error "A value that does not parse, or has no base."
        "A browser cannot follow it. Often it is a placeholder that became a link by mistake."
        r#"<a href="http://<server>/admin">"#;
    OutsideSite "outside-site" Error "A relative link that leaves the site URL's path."
        "On a site under `/docs/`, `/guide/` is not the site's guide. Add the path, or write a link that \
        is meant to leave the site as an absolute URL."
        r#"<a href="/guide/">  with --site-url /docs/"#;
    RedirectLoop "redirect-loop" Error "Redirects that never end."
        "Browsers give up after 20 HTTP redirects, and pages that refresh to each other at once never settle."
        "/a /b\n/b /a";
    LocalResource "local-resource" Error "A resource or canonical link on localhost, `file:` or a drive letter."
        "It works on the author's machine and nowhere else. Often the site was built by a development \
        server, or without its base URL."
        r#"<link rel="stylesheet" href="http://localhost:1313/site.css">"#;
    BrokenExternal "broken-external" Error "With `--external`: an address that is gone."
        "The other site answers 404 or 410, redirects forever, or its name no longer exists."
        r#"<a href="https://example.org/removed">"#;
    DuplicateAnchor "duplicate-anchor" Warning "Each repeat of an anchor name in a page."
        "Only one of them can be linked to. `id` and the `name` of an `a` share one namespace."
        r#"<h2 id="usage">  <a name="usage">"#;
    CaseClash "case-clash" Warning "An anchor name that differs from an earlier one only in case."
        "HTML 4 forbids it. Browsers keep the two apart, but people and some tools do not."
        r#"<h2 id="Usage">  <h3 id="usage">"#;
    IdNameMismatch "id-name-mismatch" Warning "An `a` or `map` whose `id` and `name` differ."
        "HTML requires them to be equal when both are given."
        r#"<a id="intro" name="start">"#;
    NestedAnchor "nested-anchor" Warning "An `<a>` before the previous one's end tag."
        "Links cannot nest: the browser ends the first one early. `<a/>` counts as ended."
        r#"<a href="a.html">one <a href="b.html">two</a></a>"#;
    IgnoredBase "ignored-base" Warning "A second, unparsable, `data:` or `javascript:` base."
        "Browsers use the first `<base href>` only, and only if it is a usable URL."
        r#"<base href="/a/"><base href="/b/">"#;
    LateBase "late-base" Warning "A base after an element with a URL."
        "It applies to earlier links too, but a resource before it may already have been fetched without it."
        r#"<link rel="icon" href="icon.png"><base href="/docs/">"#;
    HeaderBase "header-base" Warning "Once a page: a response header changes where a link goes."
        "linkproof follows `Content-Base`, `Base` and `Content-Location` as HTML 4 says, but browsers \
        ignore them. Use `<base>` instead."
        "Content-Location: /other/";
    LocalLink "local-link" Warning "A hyperlink to localhost, `file:` or a drive letter."
        "It leads to the visitor's own machine. That is right in a tutorial, and a mistake elsewhere."
        r#"<a href="http://localhost:8000/admin/">"#;
    CatchAllLink "catch-all-link" Warning "A hyperlink that only a single-page fallback answers."
        "The host answers every missing path with the same page, so only the page's script knows \
        whether the route exists."
        "/* /index.html 200";
    RelativeLinkIn404 "relative-link-in-404" Warning "A path-relative link in the root `404.html`."
        "The error page is shown at the URL that was missing, at any depth. Start its links with `/`."
        r#"<link rel="stylesheet" href="site.css">"#;
    InvalidTel "invalid-tel" Warning "A `tel:` address that cannot be dialled."
        "A number is digits with `+-.()` and spaces. iOS will not dial one with `*` or `#`."
        r#"<a href="tel:call us">"#;
    InvalidMailto "invalid-mailto" Warning "A `mailto:` address that cannot be mailed."
        "Each recipient must be `local@domain`, with commas between them. There may be none."
        r#"<a href="mailto:team.example.org">"#;
    InvalidSitemap "invalid-sitemap" Warning "A sitemap or entry that a search engine would reject."
        "A sitemap is well-formed, with at most 50,000 entries and 50 MB unpacked. Each location is \
        absolute, under 2,048 characters, and in or below the sitemap's own directory."
        "<url><loc>/about/</loc></url>";
    InvalidRedirectRule "invalid-redirect-rule" Warning "A redirect or header rule that the host would reject."
        "The host skips it without failing the deploy. The file's other rules still apply."
        "/old /new permanent";
    UnverifiedExternal "unverified-external" Warning "With `--external`: no answer that proves anything."
        "The other site refused, failed or did not answer, its address is private, or its HTML lacks a \
        fragment that a script may create."
        r#"<a href="https://example.org/members-only">"#;
    NonAsciiAnchor "non-ascii-anchor" Off "An anchor name with characters outside ASCII."
        "Browsers handle it, but its links are percent-encoded when they are copied."
        r#"<h2 id="café">"#;
    LinkOutsideHead "link-outside-head" Off "A `<link>` after `<body>` whose type is not allowed there."
        "Only style sheets, resource hints and pingbacks may be in the body. Others may be ignored."
        r#"<body><link rel="canonical" href="/">"#;
    EmptyHref "empty-href" Off "An `href` with no value."
        "It leads to the page itself, and is usually a template variable that was not set."
        r#"<a href="">"#;
    UnknownRel "unknown-rel" Off "A `rel` or `rev` type that is in no common registry."
        "It is usually a typing mistake. Types that hold `:` or `.` count as extensions."
        r#"<link rel="stylesheets" href="site.css">"#;
    OneWayRelation "one-way-relation" Off "A `next` without its `prev`, or the reverse."
        "If one page names another as next, that one should name the first as previous."
        r#"<link rel="next" href="2.html">  and 2.html has no rel="prev""#;
    OrphanPage "orphan-page" Off "A page that cannot be reached from the root page."
        "No chain of links leads to it. Error pages and redirect pages are exempt."
        "drafts/old.html";
    RedirectedLink "redirected-link" Off "An internal link that is redirected."
        "It works, at the cost of a further request."
        r#"<a href="/guide">  where the host redirects to /guide/"#;
    InsecureLink "insecure-link" Off "A link that is written with `http:`."
        "Browsers block or upgrade such resources on an HTTPS page, and may warn of such pages."
        r#"<script src="http://example.org/a.js">"#;
    PageNotInSitemap "page-not-in-sitemap" Off "A page that the site's sitemaps leave out."
        "Search engines may miss it. Error pages, redirect pages and sites with no sitemap are exempt."
        "about.html";
}

impl Rule {
    /// Its name, such as `missing-file`.
    pub fn name(self) -> &'static str {
        self.text().name
    }

    /// The rule called `name`.
    ///
    /// # Errors
    ///
    /// A message with the nearest name, if there is no such rule.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            match crate::nearest(name, Self::ALL.iter().map(|rule| rule.name())) {
                Some(known) => format!("there is no rule \"{name}\"; did you mean \"{known}\"?"),
                None => format!("there is no rule \"{name}\"; `linkproof rules` lists them"),
            }
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
