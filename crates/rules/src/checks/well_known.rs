//! The files that hosts, crawlers, browsers and site search ask for by name, with no link to them.

use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

const ERROR_PAGES: &[&str] = &[
    "{40[0-9],410,429,451,50[0-9x]}{.html,.htm,/index.html}",
    "{_not-found,offline}{.html,/index.html}",
];

/// They prove to a search engine or a social network who owns the site.
const VERIFICATION_PAGES: &[&str] = &[
    "google[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*.html",
    "naver[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*.html",
    "yandex_[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*.html",
    "pinterest-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].html",
    "{baidu_verify_,mailru-verification}*.html",
    "verifyforzoho.html",
    ".well-known/**",
];

const HOST_FILES: &[&str] = &[
    "{CNAME,.nojekyll,.htaccess,.assetsignore,web.config,_redirects,_headers,_routes.json,_worker.js}",
    "{netlify.toml,vercel.json,firebase.json,staticwebapp.config.json,wrangler.*}",
    "_worker.js/**",
];

const CRAWLER_FILES: &[&str] = &[
    "{robots,humans,security,ads,app-ads,llms,llms-full}.txt",
    "{sitemap*.xml,sitemap*.txt,sellers.json,BingSiteAuth.xml,apple-app-site-association}",
    "{feed,rss,atom,index}.{xml,rss,atom}",
    "feed.json",
    // Other manuals' builds read these: Sphinx's and Javadoc's lists of what can be linked to.
    "{objects.inv,element-list,package-list}",
];

const BROWSER_FILES: &[&str] =
    &["{favicon.ico,apple-touch-icon*.png,browserconfig.xml,sw.js,service-worker.js}"];

/// Scripts put these names together, so no file holds them whole.
const SEARCH_INDEXES: &[&str] = &[
    "{pagefind,_pagefind,search.index,search.desc}/**",
    "*search{index,_index,-index}*.{js,json,zip}",
    "{search.json,search.xml,index.json,lunr*.js,lunr*.json,search-doc*.json}",
    "search/*.js",
];

/// Whether the page at `path` is an error page, or proves who owns the site.
pub(super) fn is_service_page(path: &str) -> bool {
    static GLOBS: LazyLock<GlobSet> =
        LazyLock::new(|| at_any_depth(&[ERROR_PAGES, VERIFICATION_PAGES]));
    GLOBS.is_match(path)
}

/// Whether the file at `path` is asked for by its name.
pub(super) fn is_asked_for_by_name(path: &str) -> bool {
    static GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
        at_any_depth(&[
            VERIFICATION_PAGES,
            HOST_FILES,
            CRAWLER_FILES,
            BROWSER_FILES,
            SEARCH_INDEXES,
        ])
    });
    GLOBS.is_match(path)
}

/// A language, a version or a mounted build has its own of each.
fn at_any_depth(lists: &[&[&str]]) -> GlobSet {
    let globs = lists.iter().copied().flatten().map(|pattern| {
        let glob = GlobBuilder::new(&format!("**/{pattern}")).literal_separator(true).build();
        glob.expect("the patterns are well-formed")
    });
    GlobSet::new(globs).expect("the patterns are few")
}
