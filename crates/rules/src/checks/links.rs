//! Rules about broken links within the site.

use linkproof_extract::{RemarkKind, Role};
use linkproof_files::decoded_path;
use linkproof_site::{
    ExternalMove, FallbackResponse, Fault, LinkId, OtherBase, Outcome, last_line, name_of, up_to,
};
use url::ParseError;

use super::definition::{
    Check, Definition, FaultyLink, JudgedSite, Level, Occurrence, RuleText, Wording,
};

pub(super) const MISSING_FILE: Definition = Definition {
    text: RuleText {
        name: "missing-file",
        level: Level::Error,
        summary: "An internal link that the host would not serve.",
        explanation: "The visitor gets an error page, or the page loads without its resource. Letter case \
            matters, and the file that is served for `/name` or `/name/` depends on `--host`. A \
            relative link must also work under each URL by which the site links to its page.",
        example: r#"<a href="/instal.html">"#,
    },
    checks: &[
        Check::Fault(missing_file),
        Check::Site(|site| at_other_bases(site, |fault| *fault == Fault::MissingFile)),
    ],
};

fn missing_file(faulty: &FaultyLink<'_>) -> Option<String> {
    let url = faulty.url;
    match (faulty.fault, last_location(faulty)) {
        (Fault::MissingFile, Some(last)) => {
            Some(format!("{url} redirects to {last}, which does not exist"))
        }
        (Fault::MissingFile, None) => Some(not_served(faulty)),
        (Fault::MissingInRepository(path), _) => {
            Some(format!("{url} does not exist: the checkout of that branch has no {path}"))
        }
        (&Fault::OnlyFallback(response), _) if !response.may_work() => {
            Some(only_fallback(faulty, response))
        }
        _ => None,
    }
}

/// Reports the relative links that are dead where a browser does not resolve them against their
/// page's own URL.
fn at_other_bases(site: &JudgedSite<'_>, is_wanted: fn(&Fault) -> bool) -> Vec<Occurrence> {
    let graph = site.graph;
    let faults = site.verdicts.faults_at_other_bases().iter().filter(|dead| is_wanted(&dead.fault));
    let occurrences = faults.map(|dead| {
        let url = graph.site_url().display(dead.url.as_str());
        let fault = match dead.fault.missing_name() {
            Some((file, name)) => format!("{} has no anchor \"{name}\"", name_of(graph, file)),
            None => format!("{} does not exist", up_to(url, *b"#")),
        };
        let reason = match &dead.base {
            None => return Occurrence::on_link(dead.from, dead.used, fault),
            Some(OtherBase::ServedAt(url)) => {
                let url = graph.site_url().display(url.as_str());
                format!("for a visitor who opens this page as {url}, as a link of the site does")
            }
            Some(OtherBase::InsertedInto(page)) => {
                format!("once a script inserts this HTML into {}", name_of(graph, *page))
            }
        };
        Occurrence::on_link(dead.from, dead.used, format!("{fault}; the link leads there {reason}"))
    });
    occurrences.collect()
}

pub(super) const CATCH_ALL_LINK: Definition = Definition {
    text: RuleText {
        name: "catch-all-link",
        level: Level::Warning,
        summary: "A link without a file, which a single-page application or server code may handle.",
        explanation: "The host passes every missing path to the same page or the same code, so only \
            that script knows whether the route exists. If the page is the error page, has no script \
            or is reached by a redirect, the link is `missing-file`.",
        example: "/* /index.html 200",
    },
    checks: &[Check::Fault(catch_all_link)],
};

fn catch_all_link(faulty: &FaultyLink<'_>) -> Option<String> {
    let Fault::OnlyFallback(response) = *faulty.fault else { return None };
    response.may_work().then(|| only_fallback(faulty, response))
}

fn only_fallback(faulty: &FaultyLink<'_>, response: FallbackResponse) -> String {
    let file = response.file().map(|file| name_of(faulty.graph, file)).unwrap_or_default();
    let instead = match response {
        FallbackResponse::Router(_) | FallbackResponse::WrongKind(_) => {
            format!("answers with {file} instead")
        }
        FallbackResponse::Code => "passes it to code that runs for the whole site".to_owned(),
        FallbackResponse::ErrorPage(_) => format!("shows the error page {file} instead"),
        FallbackResponse::NoScript(_) => {
            format!("answers with {file} instead, which has no script that could route it")
        }
        FallbackResponse::Redirect(_) => format!("sends the visitor to {file} instead"),
    };
    format!("{}; the host {instead}", not_served(faulty))
}

fn not_served(faulty: &FaultyLink<'_>) -> String {
    if names_a_built_file(faulty) {
        format!("{} has a file, but the host does not serve it", faulty.url)
    } else {
        format!("{} does not exist", faulty.url)
    }
}

/// Whether the build has the file. If so, a rule or an ignore list keeps the host from serving it.
fn names_a_built_file(faulty: &FaultyLink<'_>) -> bool {
    let (graph, site) = (faulty.graph, faulty.graph.site());
    let (Some(_), Some(url)) = (graph.server(), graph.target_url(faulty.link.target)) else {
        return false;
    };
    let site_url = graph.site_url();
    let path = site_url.served_path(url.path()).filter(|_| site_url.is_on_origin(&url));
    let Some(path) = path else { return false };
    let path = decoded_path(&path);
    if url.path().ends_with('/') {
        graph.index_files().iter().any(|name| site.file_at(&format!("{path}{name}")).is_some())
    } else {
        site.file_at(&path).is_some()
    }
}

pub(super) const MISSING_ANCHOR: Definition = Definition {
    text: RuleText {
        name: "missing-anchor",
        level: Level::Error,
        summary: "A fragment that matches no anchor in its target.",
        explanation: "The visitor lands at the top of the page instead of at the section. A fragment must \
            equal an `id`, or the `name` of an `a`, exactly. A `usemap` must name a `map` of its \
            own page.",
        example: r##"<a href="#Setup">  <h2 id="setup">"##,
    },
    checks: &[
        Check::Fault(missing_anchor),
        Check::Site(|site| at_other_bases(site, |fault| *fault != Fault::MissingFile)),
    ],
};

fn missing_anchor(faulty: &FaultyLink<'_>) -> Option<String> {
    let lacks = |page: &str, name: &str| match last_line(name) {
        Some(line) => format!("{page} has no line {line}"),
        None => format!("{page} has no anchor \"{name}\""),
    };
    if let Fault::MissingAnchorInRepository(missing) = faulty.fault {
        return Some(format!("in the checkout, {}", lacks(&missing.0, &missing.1)));
    }
    let (file, name) = faulty.fault.missing_name()?;
    let page = name_of(faulty.graph, file);
    Some(match faulty.fault {
        Fault::LostFragment(..) => {
            format!("{page} is a redirect page that drops the fragment \"{name}\"")
        }
        Fault::MissingMap(..) if faulty.link.fragment.is_none() => {
            "a usemap must be # and the name of a map".to_owned()
        }
        Fault::MissingMap(..) => format!("{page} has no image map \"{name}\""),
        _ if faulty.graph.site().repository().is_some() => lacks(&page, name),
        _ => format!("{page} has no anchor \"{name}\""),
    })
}

pub(super) const INVALID_URL: Definition = Definition {
    text: RuleText {
        name: "invalid-url",
        level: Level::Error,
        summary: "A value that does not parse, has no base, or is a mistyped URL.",
        explanation: "A browser cannot follow it. Often it is a placeholder that became a link by \
            mistake. It also fires on a near miss of `http` or `https`, on `//` before a folder of the \
            site, and on a refresh that browsers discard.",
        example: r#"<a href="http://<server>/admin">"#,
    },
    checks: &[Check::Fault(invalid_url), Check::Remark(discarded_refresh)],
};

fn invalid_url(faulty: &FaultyLink<'_>) -> Option<String> {
    let why = match faulty.fault {
        Fault::InvalidUrl(ParseError::RelativeUrlWithoutBase) => {
            "it is relative, and the document has no base URL".to_owned()
        }
        Fault::InvalidUrl(error) => error.to_string(),
        Fault::MistypedScheme(scheme) => {
            format!("its scheme {scheme}: is neither http: nor https:")
        }
        Fault::FolderAsHost(folder) => {
            return Some(format!(
                "the // makes a host of the folder {folder}, so the link leads to {}",
                faulty.url
            ));
        }
        _ => return None,
    };
    Some(format!("\"{}\" is no valid URL: {why}", faulty.graph.display_link(&faulty.link)))
}

fn discarded_refresh(remark: &RemarkKind) -> Option<Wording> {
    let RemarkKind::DiscardedRefresh(content) = remark else { return None };
    let message = format!(
        "browsers discard the refresh \"{content}\": it must start with a delay, as in \"0; url=…\""
    );
    Some(Wording::about(content, message))
}

pub(super) const OUTSIDE_SITE: Definition = Definition {
    text: RuleText {
        name: "outside-site",
        level: Level::Error,
        summary: "A relative link that leaves the site URL's path.",
        explanation: "On a site under `/docs/`, `/guide/` is not the site's guide. Add the path, or write \
            a link that is meant to leave the site as an absolute URL.",
        example: r#"<a href="/guide/">  with --site-url /docs/"#,
    },
    checks: &[Check::Fault(outside_site)],
};

fn outside_site(faulty: &FaultyLink<'_>) -> Option<String> {
    let site = faulty.graph.site_url();
    (*faulty.fault == Fault::OutsideSite)
        .then(|| format!("{} is outside the site, which is at {site}", faulty.url))
}

pub(super) const REDIRECT_LOOP: Definition = Definition {
    text: RuleText {
        name: "redirect-loop",
        level: Level::Error,
        summary: "Redirects that never end.",
        explanation: "Browsers give up after 20 HTTP redirects, and pages that refresh to each other at \
            once never settle.",
        example: "/a /b\n/b /a",
    },
    checks: &[Check::Fault(redirect_loop)],
};

fn redirect_loop(faulty: &FaultyLink<'_>) -> Option<String> {
    (*faulty.fault == Fault::RedirectLoop).then(|| format!("{} redirects without end", faulty.url))
}

pub(super) const LOCAL_RESOURCE: Definition = Definition {
    text: RuleText {
        name: "local-resource",
        level: Level::Error,
        summary: "A resource or canonical link on localhost, `file:` or a drive letter.",
        explanation: "It works on the author's machine and nowhere else. Often the site was built by a \
            development server, or without its base URL.",
        example: r#"<link rel="stylesheet" href="http://localhost:1313/site.css">"#,
    },
    checks: &[Check::Fault(local_resource)],
};

fn local_resource(faulty: &FaultyLink<'_>) -> Option<String> {
    if must_be_public(faulty.link.role) { local(faulty) } else { None }
}

pub(super) const LOCAL_LINK: Definition = Definition {
    text: RuleText {
        name: "local-link",
        level: Level::Warning,
        summary: "A hyperlink to localhost, `file:` or a drive letter.",
        explanation: "It leads to the visitor's own machine. That is right in a tutorial, and a mistake \
            elsewhere.",
        example: r#"<a href="http://localhost:8000/admin/">"#,
    },
    checks: &[Check::Fault(local_link)],
};

fn local_link(faulty: &FaultyLink<'_>) -> Option<String> {
    if must_be_public(faulty.link.role) { None } else { local(faulty) }
}

fn must_be_public(role: Role) -> bool {
    role.is_resource() || matches!(role, Role::Canonical | Role::SharedAs)
}

fn local(faulty: &FaultyLink<'_>) -> Option<String> {
    let url = last_location(faulty).unwrap_or(faulty.url);
    (*faulty.fault == Fault::Local).then(|| format!("{url} is on the visitor's own machine"))
}

fn last_location<'a>(faulty: &FaultyLink<'a>) -> Option<&'a str> {
    let location = faulty.graph.last_location(faulty.link.target)?;
    Some(faulty.graph.site_url().display(location.as_str()))
}

pub(super) const REDIRECTED_LINK: Definition = Definition {
    text: RuleText {
        name: "redirected-link",
        level: Level::Off,
        summary: "A link that is redirected.",
        explanation: "It works, at the cost of a further request. With `--external`, a link to another \
            site counts if all its redirects are permanent, and `fix --external` can rewrite it.",
        example: r#"<a href="/guide">  where the host redirects to /guide/"#,
    },
    checks: &[Check::Link(redirected_link)],
};

fn redirected_link(site: &JudgedSite<'_>, id: LinkId) -> Option<String> {
    let (graph, link) = (site.graph, site.graph.link(id));
    if matches!(link.role, Role::Unchecked | Role::RedirectTarget) || link.is_within_document() {
        return None;
    }
    let url = || graph.display_url(&link.without_fragment());
    if let Some(ExternalMove { url: to, is_safe_to_follow }) = site.verdicts.external_move(id) {
        return Some(if *is_safe_to_follow {
            format!("{} has moved permanently to {to}", url()?)
        } else {
            format!(
                "{} redirects permanently to {to}, which may not be a replacement for it",
                url()?
            )
        });
    }
    match (graph.outcome(link.target), graph.last_location(link.target)) {
        (Outcome::File(_) | Outcome::External, Some(last)) => {
            Some(format!("{} redirects to {}", url()?, graph.site_url().display(last.as_str())))
        }
        (Outcome::File(file), None) if graph.is_redirect_page(file) => {
            Some(format!("{} is a redirect page", url()?))
        }
        _ => None,
    }
}

pub(super) const UNCHECKED_LINK: Definition = Definition {
    text: RuleText {
        name: "unchecked-link",
        level: Level::Off,
        summary: "A link within the site that could not be judged.",
        explanation: "It lists the links that the summary counts as unchecked, each with its reason. \
            They may well work, but only a browser or the real server could tell.",
        example: r##"<a href="#/settings">"##,
    },
    checks: &[Check::Link(unchecked_link)],
};

fn unchecked_link(site: &JudgedSite<'_>, id: LinkId) -> Option<String> {
    let reason = site.verdicts.get(id).unchecked_reason()?;
    Some(format!("{} is unchecked: {reason}", site.graph.display_link(&site.graph.link(id))))
}
