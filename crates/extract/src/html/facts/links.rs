//! The links in a tag's attributes and in the text of a `<style>`.

use std::borrow::Cow;

use super::link_table::{
    DESCRIPTIVE_ATTRIBUTES, Holds, holds, link_element_role, link_types, social_role,
};
use super::script_hints;
use super::{Facts, LiveElement};
use crate::character_references::{Context, Value};
use crate::css::{self, Holder};
use crate::html::names::{Element, Key, Namespace};
use crate::html::raw_text::CDATA_START;
use crate::html::tag::{Attribute, Tag};
use crate::limits::MAX_SRCDOC_DEPTH;
use crate::{LimitExceeded, Link, LinkBase, LinkDetails, Refresh, Role, Span, refresh, srcset};

impl<'a> Facts<'a, '_> {
    #[inline]
    pub(super) fn attribute(&mut self, element: LiveElement<'_>, attribute: &Attribute) {
        let name = attribute.name;
        let holds = holds(element.surroundings.namespace, element.tag.element, attribute.key);
        let Some(holds) = holds.or_else(|| self.holds_by_option(name)) else { return };
        let value = self.value(attribute.value);
        self.seen_url |= !matches!(holds, Holds::Css | Holds::Metadata | Holds::Html);
        match holds {
            Holds::Url(role) => self.url(element, name, value, role),
            Holds::QualifiedUrl => {
                if let Some(role) = self.qualified_role(element, attribute.key, &value.text) {
                    self.url(element, name, value, role);
                }
            }
            Holds::Srcset => {
                for url in srcset::urls(&value.text) {
                    self.push(element, Some(name), part_of(&value, url, Role::Resource));
                }
            }
            Holds::Css => self.css(element, Some(name), &value),
            Holds::Html => self.srcdoc(element, &value),
            Holds::Metadata => self.metadata(element, name, value),
        }
    }

    fn holds_by_option(&self, name: Span) -> Option<Holds> {
        let mut named = self.options.url_attributes.iter();
        let name = named.find(|named| named.eq_ignore_ascii_case(&self.text[name.range()]))?;
        let is_list = name.to_ascii_lowercase().ends_with("srcset");
        Some(if is_list { Holds::Srcset } else { Holds::Url(Role::Resource) })
    }

    fn qualified_role(
        &self,
        LiveElement { tag, surroundings }: LiveElement<'_>,
        key: Key,
        href: &str,
    ) -> Option<Role> {
        Some(match (surroundings.namespace, tag.element) {
            // SVG 2 §16.1.6: `href` wins.
            (Namespace::Svg, _) if key == Key::XlinkHref && tag.keys.has(Key::Href) => {
                Role::Unchecked
            }
            (Namespace::Svg, Element::A) => Role::Hyperlink,
            (Namespace::Svg, _) => Role::Resource,
            (_, Element::Link) => link_element_role(
                &self.get(tag, Key::Rel).unwrap_or_default(),
                self.get(tag, Key::Type).as_deref(),
                tag.keys.has(Key::Hreflang),
            ),
            (_, Element::Input) if !self.has_value(tag, Key::Type, "image") => return None,
            (_, Element::Iframe) if tag.keys.has(Key::Srcdoc) => Role::Unchecked,
            // The class may be in the archive, or named without its extension.
            (_, Element::Applet) if tag.keys.has(Key::Archive) || !href.ends_with(".class") => {
                Role::Unchecked
            }
            _ => Role::Resource,
        })
    }

    fn url(&mut self, element: LiveElement<'_>, attribute: Span, value: Value<'a>, role: Role) {
        let mut link = Link { is_attribute: true, ..Link::new(value.text, value.span, role) };
        let is_svg_reference =
            element.surroundings.namespace == Namespace::Svg && role == Role::Resource;
        if role == Role::ImageMap
            || (is_svg_reference && link.href.trim_ascii_start().starts_with('#'))
        {
            link.base = LinkBase::OwnUrl;
        } else if matches!(element.tag.element, Element::Object | Element::Applet)
            && let Some(codebase) =
                self.get(element.tag, Key::Codebase).filter(|codebase| !codebase.is_empty())
        {
            // An applet's codebase is a directory, with or without the slash.
            let slash = if element.tag.element == Element::Applet && !codebase.ends_with('/') {
                "/"
            } else {
                ""
            };
            link.base = self.local_base(format!("{codebase}{slash}"));
        }
        // Nothing is loaded for `src=""`.
        if link.href.is_empty() && (role.is_resource() || role == Role::ImageMap) {
            link.role = Role::Unchecked;
        }
        self.push(element, Some(attribute), link);
    }

    fn local_base(&mut self, href: String) -> LinkBase {
        self.document.local_bases.push(href);
        LinkBase::Local(self.document.local_bases.len() as u32 - 1)
    }

    fn metadata(&mut self, element: LiveElement<'_>, attribute: Span, content: Value<'a>) {
        let tag = element.tag;
        if self.has_value(tag, Key::HttpEquiv, "refresh") {
            let Some(directive) = refresh::parse(&content.text) else { return };
            let counts = !element.surroundings.in_shadow_root
                && !std::mem::replace(&mut self.seen_refresh, true);
            if directive.url.is_empty() {
                return;
            }
            if counts {
                self.document.refresh =
                    Some(Refresh { link: self.document.links.len(), instant: directive.instant });
            }
            self.seen_url = true;
            let role = if counts { Role::Refresh } else { Role::Hyperlink };
            self.push(element, Some(attribute), part_of(&content, directive.url, role));
        } else if self.has_value(tag, Key::Name, "generator") {
            self.document.scripts.generator =
                self.document.scripts.generator.or(script_hints::generator(&content.text));
        } else if let Some(role) =
            [Key::Property, Key::Name].iter().find_map(|&key| social_role(&self.get(tag, key)?))
            && !content.text.is_empty()
        {
            self.push(element, Some(attribute), Link::new(content.text, content.span, role));
        }
    }

    pub(super) fn style_element(&mut self, element: LiveElement<'_>, content: Span) {
        if self
            .get(element.tag, Key::Type)
            .is_some_and(|name| !name.is_empty() && !name.eq_ignore_ascii_case("text/css"))
        {
            return;
        }
        let css = &self.text[content.range()];
        let (css, context) = match css.split_once(CDATA_START) {
            _ if element.surroundings.namespace == Namespace::Html
                && !element.surroundings.is_xml =>
            {
                (css, Context::Raw)
            }
            // A comment around the marker, as in `/*<![CDATA[*/`, already hides it.
            Some((before, section)) => {
                (if before.trim().is_empty() { section } else { css }, Context::Raw)
            }
            None => (css, Context::Text),
        };
        self.css(element, None, &Value::new(self.text, Span::of(css, self.text), context));
    }

    fn css(&mut self, element: LiveElement<'_>, attribute: Option<Span>, css: &Value<'a>) {
        css::for_each_link(&css.text, Holder::Page, |link, _| {
            self.push(
                element,
                attribute,
                Link { span: link.span.map(|span| css.source_span(span)), ..link },
            );
        });
    }

    /// Takes the links of a nested document. Its anchors are not this page's.
    fn srcdoc(&mut self, element: LiveElement<'_>, html: &Value<'a>) {
        let nested = match self.srcdoc_depth {
            MAX_SRCDOC_DEPTH => Err(LimitExceeded::SrcdocDepth),
            depth => crate::html::read_nested(&html.text, &self.options, depth + 1),
        };
        let Ok(nested) = nested.map_err(|limit| self.refusal = Some(limit)) else { return };
        let own_base = nested.base.map(|base| self.local_base(base.href.into_owned()));
        for link in nested.links {
            let mut link = link.into_owned();
            link.span = link.span.map(|span| html.source_span(span));
            link.is_attribute = false;
            link.ignored |= element.surroundings.ignored;
            match link.base {
                LinkBase::Document => link.base = own_base.unwrap_or(LinkBase::Document),
                LinkBase::OwnUrl | LinkBase::Local(_) => {
                    (link.base, link.role) = (LinkBase::Document, Role::Unchecked)
                }
            }
            if matches!(link.role, Role::Refresh | Role::Canonical | Role::SharedAs) {
                link.role = Role::Hyperlink;
            }
            self.document.links.push(link);
        }
    }

    #[inline]
    fn push(&mut self, element: LiveElement<'_>, attribute: Option<Span>, mut link: Link<'a>) {
        link.ignored = element.surroundings.ignored;
        // A shadow root has its own ids, which are not collected.
        if element.surroundings.in_shadow_root && link.base == LinkBase::OwnUrl {
            link.role = Role::Unchecked;
        }
        if !link.is_attribute {
            self.count_repeated(described_bytes(element.tag));
        }
        if self.options.details && self.refusal.is_none() {
            link.details = Some(Box::new(self.details(element.tag, attribute)));
        }
        self.document.links.push(link);
    }

    fn details(&self, tag: &Tag<'_>, attribute: Option<Span>) -> LinkDetails {
        let lower_case = |name: Span| match &self.text[name.range()] {
            "a" => Cow::Borrowed("a"),
            "href" => Cow::Borrowed("href"),
            other => Cow::Owned(other.to_ascii_lowercase()),
        };
        let attribute = attribute.map(lower_case);
        // The rest of a tag says nothing of its background image, and `imagesrcset` repeats no relation.
        let is_style = attribute.as_deref() == Some("style");
        let own = |key| if tag.keys.has(key) && !is_style { self.get(tag, key) } else { None };
        let types = |key| {
            own(key)
                .filter(|_| attribute.as_deref() != Some("imagesrcset"))
                .map_or_else(Vec::new, |value| link_types(&value))
        };
        LinkDetails {
            element: lower_case(tag.name),
            rel: types(Key::Rel),
            rev: types(Key::Rev),
            attributes: DESCRIPTIVE_ATTRIBUTES
                .iter()
                .filter_map(|&key| Some((key.name(), own(key)?.into_owned())))
                .collect(),
            attribute,
            after_body: self.seen_body,
        }
    }
}

/// How much of `tag` the details of one link can hold.
fn described_bytes(tag: &Tag<'_>) -> usize {
    let keys = DESCRIPTIVE_ATTRIBUTES.into_iter().chain([Key::Rel, Key::Rev]);
    keys.filter_map(|key| tag.get(key)).chain([tag.name]).map(|span| span.range().len()).sum()
}

/// The link for `url`, a slice of a longer value.
fn part_of<'a>(value: &Value<'a>, url: &str, role: Role) -> Link<'a> {
    let part = Span::of(url, &value.text);
    Link::new(value.part(part), value.source_span(part), role)
}
