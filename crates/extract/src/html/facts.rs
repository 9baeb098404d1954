//! Turns the tags that a reader found into a [`Document`]. All link policy is here, once for
//! every reader.

use std::borrow::Cow;

use super::link_table::{
    DESCRIPTIVE_ATTRIBUTES, Holds, holds, link_element_role, link_types, social_role,
};
use super::names::{Element, Key, Namespace};
use super::raw_text::CDATA_START;
use super::tag::{Attribute, Tag};
use super::{anchors, script_hints};
use crate::character_references::{Context, Value};
use crate::css::{self, Holder};
use crate::{
    Anchor, AnchorKind, Base, Document, Generator, LimitExceeded, Link, LinkBase, LinkDetails,
    Options, Refresh, Remark, RemarkKind, Role, Span, refresh, srcset,
};

/// Each level of `srcdoc` reads its text again.
const MAX_SRCDOC_DEPTH: u8 = 4;

/// What a reader knows of the place of an element.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    pub(crate) namespace: Namespace,
    /// Rises in the order of the finished tree, which misnested tables set apart from the source's.
    pub(crate) tree_order: u32,
    pub(crate) in_shadow_root: bool,
    pub(crate) ignored: bool,
    pub(crate) is_xml: bool,
}

impl Surroundings {
    /// Those of an HTML element that stays where its tag is.
    #[inline]
    pub(crate) fn at(offset: usize) -> Self {
        Self {
            namespace: Namespace::Html,
            tree_order: offset as u32,
            in_shadow_root: false,
            ignored: false,
            is_xml: false,
        }
    }
}

pub(crate) struct Facts<'a, 'o> {
    text: &'a str,
    options: Options<'o>,
    srcdoc_depth: u8,
    document: Document<'a>,
    /// Each with its tree order, and whether an element with a URL came before.
    bases: Vec<(u32, Base<'a>, bool)>,
    base_target: Option<String>,
    scripts: Vec<&'a str>,
    seen_url: bool,
    seen_refresh: bool,
    seen_body: bool,
    in_anchor: bool,
    refusal: Option<LimitExceeded>,
}

/// An element whose facts are being read.
#[derive(Clone, Copy)]
struct Found<'t> {
    tag: &'t Tag<'t>,
    at: Surroundings,
}

impl<'a, 'o> Facts<'a, 'o> {
    pub(crate) fn new(text: &'a str, options: &Options<'o>) -> Self {
        Self {
            text,
            options: *options,
            srcdoc_depth: 0,
            document: Document::default(),
            bases: Vec::new(),
            base_target: None,
            scripts: Vec::new(),
            seen_url: false,
            seen_refresh: false,
            seen_body: false,
            in_anchor: false,
            refusal: None,
        }
    }

    pub(super) fn in_srcdoc(self, srcdoc_depth: u8) -> Self {
        Self { srcdoc_depth, ..self }
    }

    #[inline]
    pub(crate) fn anchor_end_tag(&mut self) {
        self.in_anchor = false;
    }

    #[inline]
    fn anchor_start_tag(&mut self, tag: &Tag<'_>) {
        if std::mem::replace(&mut self.in_anchor, !tag.self_closing) {
            self.remark(RemarkKind::NestedAnchor, Span { start: tag.name.start - 1, ..tag.name });
        }
    }

    /// Takes a tag that made a live element. `content` is the text of a script, style or title.
    #[inline(always)]
    pub(crate) fn start_tag(&mut self, tag: &Tag<'_>, at: Surroundings, content: Span) {
        // Nearly every tag that gets here is an `<a href>` with no other fact.
        let is_only_hyperlink = tag.element == Element::A
            && at.namespace == Namespace::Html
            && !self.options.details
            && self.options.url_attributes.is_empty();
        match tag.only_fact(Key::Href).filter(|_| is_only_hyperlink) {
            Some(href) => {
                self.seen_url = true;
                self.document.links.push(Link {
                    ignored: at.ignored,
                    ..Link::new(self.value(href).text, href, Role::Hyperlink)
                });
                self.anchor_start_tag(tag);
            }
            None => self.any_start_tag(tag, at, content),
        }
    }

    #[inline(never)]
    fn any_start_tag(&mut self, tag: &Tag<'_>, at: Surroundings, content: Span) {
        let found = Found { tag, at };
        if tag.keys.has(Key::Id) || tag.keys.has(Key::Name) {
            self.anchors(found);
        }
        for attribute in tag.attributes {
            self.attribute(found, attribute);
        }
        match (at.namespace, tag.element) {
            (Namespace::Html, Element::A) => self.anchor_start_tag(tag),
            (Namespace::Html, Element::Base) if !at.in_shadow_root => self.base(found),
            (Namespace::Html, Element::Body) => self.seen_body = true,
            (Namespace::Html, Element::Redoc) => {
                self.document.scripts.generator = Some(Generator::Redoc)
            }
            (Namespace::Html, Element::Script) => {
                self.scripts.push(&self.text[content.range()]);
                self.document.scripts.loads_type_impls |= tag.keys.has(Key::DataSelfPath)
                    && self.get(tag, Key::Src).is_some_and(|src| src.contains("type.impl/"));
            }
            (Namespace::Html, Element::Title)
                if self.options.details && self.document.title.is_none() =>
            {
                let title = Value::new(self.text, content, Context::Text).text;
                self.document.title =
                    Some(title.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
            }
            (Namespace::Html | Namespace::Svg, Element::Style) => {
                self.style_element(found, content)
            }
            _ => {}
        }
    }

    pub(crate) fn finish(mut self) -> Result<Document<'a>, LimitExceeded> {
        if let Some(limit) = self.refusal {
            return Err(limit);
        }
        self.bases.sort_by_key(|&(tree_order, ..)| tree_order);
        for (index, (_, base, is_late)) in std::mem::take(&mut self.bases).into_iter().enumerate() {
            if index > 0 {
                self.remark(
                    RemarkKind::IgnoredBase("only the first <base href> counts"),
                    base.span,
                );
                continue;
            }
            if is_late {
                self.remark(RemarkKind::LateBase, base.span);
            }
            self.document.base = Some(base);
        }
        let mut document = self.document;
        if let Some(target) = self.base_target {
            let takes_target = |details: &&mut Box<LinkDetails>| {
                matches!(&*details.element, "a" | "area" | "form")
                    && details.attributes.iter().all(|(name, _)| *name != "target")
            };
            for details in document
                .links
                .iter_mut()
                .filter_map(|link| link.details.as_mut())
                .filter(takes_target)
            {
                details.attributes.push(("target", target.clone()));
            }
        }
        document.targets = anchors::index(&document.anchors, &mut document.remarks);
        script_hints::read_scripts(&mut document, &self.scripts, self.text);
        Ok(document)
    }

    #[inline(always)]
    fn value(&self, span: Span) -> Value<'a> {
        Value::new(self.text, span, Context::Attribute)
    }

    fn get(&self, tag: &Tag<'_>, key: Key) -> Option<Cow<'a, str>> {
        tag.get(key).map(|span| self.value(span).text)
    }

    fn has_value(&self, tag: &Tag<'_>, key: Key, keyword: &str) -> bool {
        self.get(tag, key).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    fn remark(&mut self, kind: RemarkKind, span: Span) {
        self.document.remarks.push(Remark { kind, span });
    }

    fn anchors(&mut self, Found { tag, at }: Found<'_>) {
        let is_html = |element| at.namespace == Namespace::Html && tag.element == element;
        let named =
            |key| tag.get(key).filter(|span| span.start < span.end).map(|span| self.value(span));
        let id = named(Key::Id);
        let mut name =
            if is_html(Element::A) || is_html(Element::Map) { named(Key::Name) } else { None };
        if let (Some(id), Some(other)) = (&id, &name) {
            if id.text == other.text {
                name = None;
            } else {
                self.remark(
                    RemarkKind::IdNameMismatch((*id.text).into(), (*other.text).into()),
                    other.span,
                );
            }
        }
        if is_html(Element::Map) {
            for value in id.iter().chain(&name.take()) {
                self.document.image_maps.insert(&value.text);
            }
        }
        if at.in_shadow_root {
            return;
        }
        let element = &self.text[tag.name.range()];
        let anchor =
            |kind, value: Value<'a>| Anchor { name: value.text, kind, element, span: value.span };
        let anchors = &mut self.document.anchors;
        let first = anchors.len();
        anchors.extend(id.map(|id| anchor(AnchorKind::Id, id)));
        if let Some(name) = name {
            anchors.push(anchor(AnchorKind::Name, name));
            anchors[first..].sort_by_key(|anchor| anchor.span);
        }
    }

    fn base(&mut self, Found { tag, at }: Found<'_>) {
        if let Some(span) = tag.get(Key::Href) {
            self.bases.push((
                at.tree_order,
                Base { href: self.value(span).text, span },
                self.seen_url,
            ));
        }
        if self.base_target.is_none() {
            self.base_target = self.get(tag, Key::Target).map(Cow::into_owned);
        }
    }

    #[inline]
    fn attribute(&mut self, found: Found<'_>, attribute: &Attribute) {
        let name = attribute.name;
        let holds = match attribute.key {
            Key::Other if self.text[name.range()].to_ascii_lowercase().ends_with("srcset") => {
                Holds::Srcset
            }
            Key::Other => Holds::Url(Role::Resource),
            key => match holds(found.at.namespace, found.tag.element, key) {
                Some(holds) => holds,
                None if self
                    .options
                    .url_attributes
                    .iter()
                    .any(|named| named.eq_ignore_ascii_case(key.name())) =>
                {
                    Holds::Url(Role::Resource)
                }
                None => return,
            },
        };
        let value = self.value(attribute.value);
        self.seen_url |= !matches!(holds, Holds::Css | Holds::Metadata | Holds::Html);
        match holds {
            Holds::Url(role) => self.url(found, name, value, role),
            Holds::QualifiedUrl => {
                if let Some(role) = self.qualified_role(found, attribute.key, &value.text) {
                    self.url(found, name, value, role);
                }
            }
            Holds::Srcset => {
                for url in srcset::urls(&value.text) {
                    self.push(found, Some(name), part_of(&value, url, Role::Resource));
                }
            }
            Holds::Css => self.css(found, Some(name), &value, Holder::StyleAttribute),
            Holds::Html => self.srcdoc(found, &value),
            Holds::Metadata => self.metadata(found, name, value),
        }
    }

    fn qualified_role(&self, Found { tag, at }: Found<'_>, key: Key, href: &str) -> Option<Role> {
        Some(match (at.namespace, tag.element) {
            // SVG 2 §16.1.6: `href` wins.
            (Namespace::Svg, _) if key == Key::XlinkHref && tag.keys.has(Key::Href) => Role::Listed,
            (Namespace::Svg, Element::A) => Role::Hyperlink,
            (Namespace::Svg, _) => Role::Resource,
            (_, Element::Link) => link_element_role(
                &self.get(tag, Key::Rel).unwrap_or_default(),
                self.get(tag, Key::Type).as_deref(),
                tag.keys.has(Key::Hreflang),
            ),
            (_, Element::Input) if !self.has_value(tag, Key::Type, "image") => return None,
            (_, Element::Iframe) if tag.keys.has(Key::Srcdoc) => Role::Listed,
            // The class may be in the archive, or named without its extension.
            (_, Element::Applet) if tag.keys.has(Key::Archive) || !href.ends_with(".class") => {
                Role::Listed
            }
            _ => Role::Resource,
        })
    }

    fn url(&mut self, found: Found<'_>, attribute: Span, value: Value<'a>, role: Role) {
        let mut link = Link::new(value.text, value.span, role);
        let is_svg_reference = found.at.namespace == Namespace::Svg && role == Role::Resource;
        if role == Role::ImageMap
            || (is_svg_reference && link.href.trim_ascii_start().starts_with('#'))
        {
            link.base = LinkBase::OwnUrl;
        } else if matches!(found.tag.element, Element::Object | Element::Applet)
            && let Some(codebase) =
                self.get(found.tag, Key::Codebase).filter(|codebase| !codebase.is_empty())
        {
            // An applet's codebase is a directory, with or without the slash.
            let slash = if found.tag.element == Element::Applet && !codebase.ends_with('/') {
                "/"
            } else {
                ""
            };
            link.base = self.local_base(format!("{codebase}{slash}"));
        }
        // Nothing is loaded for `src=""`.
        if link.href.is_empty() && (role.is_resource() || role == Role::ImageMap) {
            link.role = Role::Listed;
        }
        self.push(found, Some(attribute), link);
    }

    fn local_base(&mut self, href: String) -> LinkBase {
        self.document.local_bases.push(href);
        LinkBase::Local(self.document.local_bases.len() as u32 - 1)
    }

    fn metadata(&mut self, found: Found<'_>, attribute: Span, content: Value<'a>) {
        let tag = found.tag;
        if self.has_value(tag, Key::HttpEquiv, "refresh") {
            let Some(directive) = refresh::parse(&content.text) else { return };
            let counts =
                !found.at.in_shadow_root && !std::mem::replace(&mut self.seen_refresh, true);
            if directive.url.is_empty() {
                return;
            }
            if counts {
                self.document.refresh =
                    Some(Refresh { link: self.document.links.len(), instant: directive.instant });
            }
            self.seen_url = true;
            let role = if counts { Role::Refresh } else { Role::Hyperlink };
            self.push(found, Some(attribute), part_of(&content, directive.url, role));
        } else if self.has_value(tag, Key::Name, "generator") {
            self.document.scripts.generator =
                self.document.scripts.generator.or(script_hints::generator(&content.text));
        } else if let Some(role) =
            [Key::Property, Key::Name].iter().find_map(|&key| social_role(&self.get(tag, key)?))
            && !content.text.is_empty()
        {
            self.push(found, Some(attribute), Link::new(content.text, content.span, role));
        }
    }

    fn style_element(&mut self, found: Found<'_>, content: Span) {
        if self
            .get(found.tag, Key::Type)
            .is_some_and(|name| !name.is_empty() && !name.eq_ignore_ascii_case("text/css"))
        {
            return;
        }
        let css = &self.text[content.range()];
        let (css, context) = match css.split_once(CDATA_START) {
            _ if found.at.namespace == Namespace::Html && !found.at.is_xml => (css, Context::Raw),
            // A comment around the marker, as in `/*<![CDATA[*/`, already hides it.
            Some((before, section)) => {
                (if before.trim().is_empty() { section } else { css }, Context::Raw)
            }
            None => (css, Context::Text),
        };
        self.css(
            found,
            None,
            &Value::new(self.text, Span::of(css, self.text), context),
            Holder::StyleElement,
        );
    }

    fn css(&mut self, found: Found<'_>, attribute: Option<Span>, css: &Value<'a>, holder: Holder) {
        css::for_each_link(&css.text, holder, |link, _| {
            self.push(
                found,
                attribute,
                Link { span: link.span.map(|span| css.source_span(span)), ..link },
            );
        });
    }

    /// Takes the links of a nested document. Its anchors are not this page's.
    fn srcdoc(&mut self, found: Found<'_>, html: &Value<'a>) {
        let nested = match self.srcdoc_depth {
            MAX_SRCDOC_DEPTH => Err(LimitExceeded::NestingWork),
            depth => super::read_nested(&html.text, &self.options, depth + 1),
        };
        let Ok(nested) = nested.map_err(|limit| self.refusal = Some(limit)) else { return };
        let own_base = nested.base.map(|base| self.local_base(base.href.into_owned()));
        for link in nested.links {
            let mut link = link.into_owned();
            link.span = link.span.map(|span| html.source_span(span));
            link.ignored |= found.at.ignored;
            match link.base {
                LinkBase::Document => link.base = own_base.unwrap_or(LinkBase::Document),
                LinkBase::OwnUrl | LinkBase::Local(_) => {
                    (link.base, link.role) = (LinkBase::Document, Role::Listed)
                }
            }
            if matches!(link.role, Role::Refresh | Role::Canonical) {
                link.role = Role::Hyperlink;
            }
            self.document.links.push(link);
        }
    }

    #[inline]
    fn push(&mut self, found: Found<'_>, attribute: Option<Span>, mut link: Link<'a>) {
        link.ignored = found.at.ignored;
        // A shadow root has its own ids, which are not collected.
        if found.at.in_shadow_root && link.base == LinkBase::OwnUrl {
            link.role = Role::Listed;
        }
        if self.options.details {
            link.details = Some(Box::new(self.details(found.tag, attribute)));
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
        let own = |key| self.get(tag, key).filter(|_| attribute.as_deref() != Some("style"));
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

/// The link for `url`, a slice of a longer value.
fn part_of<'a>(value: &Value<'a>, url: &str, role: Role) -> Link<'a> {
    let part = Span::of(url, &value.text);
    Link::new(value.part(part), value.source_span(part), role)
}
