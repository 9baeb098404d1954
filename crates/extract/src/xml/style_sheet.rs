//! The CSS or XSLT that an `<?xml-stylesheet?>` loads.

use quick_xml::events::BytesStart;

use crate::{Link, LinkBase, Options, Role, Span, attribute_value};

const TARGET: &str = "xml-stylesheet";
const MEDIA_TYPES: [&str; 5] =
    ["text/css", "text/xsl", "application/xslt+xml", "text/xml", "application/xml"];

/// The link of `instruction`, a slice of `text`. A browser skips an instruction that is malformed.
pub(super) fn link<'a>(
    instruction: &str,
    text: &'a str,
    options: &Options<'_>,
) -> Option<Link<'a>> {
    if !instruction.strip_prefix(TARGET)?.starts_with(|c: char| c.is_ascii_whitespace()) {
        return None;
    }
    let (mut href, mut is_loaded) = (None, true);
    for attribute in
        BytesStart::from_content(instruction, TARGET.len()).attributes().with_checks(false)
    {
        let attribute = attribute.ok()?;
        match (attribute.key.0, &*attribute.value) {
            (_, "") => {}
            ("href", value) => href = Some(Span::of(value, text)),
            ("type", value) => is_loaded = MEDIA_TYPES.contains(&value),
            _ => {}
        }
    }
    let span = href.filter(|_| is_loaded)?;
    let link = Link::new(attribute_value(text, span), span, Role::Resource);
    Some(Link { base: LinkBase::OwnUrl, ..link }.held_by(TARGET, Some("href"), options.details))
}
