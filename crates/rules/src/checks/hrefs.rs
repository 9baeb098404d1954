//! Rules about the spelling of a link, wherever it leads.

use linkproof_site::up_to;

use super::definition::{Check, Definition, InspectedPage, Level, RuleText};

pub(super) const EMPTY_HREF: Definition = Definition {
    text: RuleText {
        name: "empty-href",
        level: Level::Off,
        summary: "An `href` or `src` with no value.",
        explanation: "It leads to the page itself or loads nothing, and is usually a template variable \
            that was not set.",
        example: r#"<a href="">"#,
    },
    checks: &[Check::PageWithDetails(empty_href)],
};

fn empty_href(inspected: &mut InspectedPage<'_>) {
    for (link, used) in inspected.links() {
        if let Some(name @ ("href" | "src")) = link.attribute()
            && link.href.trim_ascii().is_empty()
        {
            inspected.report_link(used, format!("the {name} is empty"));
        }
    }
}

pub(super) const INSECURE_LINK: Definition = Definition {
    text: RuleText {
        name: "insecure-link",
        level: Level::Off,
        summary: "A link that is written with `http:`.",
        explanation: "The request is not encrypted. On an HTTPS page, browsers upgrade such images and \
            media. They block such scripts, style sheets and frames, which is `unusable-resource`.",
        example: r#"<script src="http://example.org/a.js">"#,
    },
    checks: &[Check::Page(insecure_link)],
};

fn insecure_link(inspected: &mut InspectedPage<'_>) {
    for (link, used) in inspected.links() {
        let href = link.href.trim_ascii();
        let is_http = href.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http:"));
        if is_http && !inspected.page.is_local(link) {
            inspected.report_link(used, format!("{} is not encrypted", up_to(href, *b"#")));
        }
    }
}
