//! Builds a [`Document`] from the tags that a parser found. Its *facts* are the links, anchors,
//! base and remarks. Every parser calls this module, so all of them agree on what is a link.

mod anchors;
mod json_scripts;
pub(crate) mod link_table;
mod links;
mod loads;
mod script_hints;
mod url_shape;

use std::borrow::Cow;

use self::link_table::DESCRIPTIVE_ATTRIBUTES;
use crate::character_references::{Context, Value, attribute_value};
use crate::html::names::{Element, Key, Keys, Namespace};
use crate::html::tag::Tag;
use crate::limits::{MAX_LINKS, MAX_REPETITION};
use crate::{
    Anchor, AnchorKind, AnchorSet, Base, Document, Generator, LimitExceeded, Link, LinkDetails,
    Options, Remark, RemarkKind, Role, Span,
};

/// These size the first allocations. Few pages have denser links or anchors, and unused capacity is
/// never touched.
const BYTES_PER_LINK: usize = 128;
const BYTES_PER_ANCHOR: usize = 256;

/// The context of an element in the document tree.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    pub(crate) namespace: Namespace,
    /// Increases in tree order, which differs from source order in misnested tables.
    pub(crate) tree_order: u32,
    pub(crate) in_shadow_root: bool,
    pub(crate) ignored: bool,
    pub(crate) is_xml: bool,
}

impl Surroundings {
    /// The surroundings of an HTML element that the parser does not move.
    #[inline]
    pub(crate) fn html_at(offset: usize) -> Self {
        Self {
            namespace: Namespace::Html,
            tree_order: offset as u32,
            in_shadow_root: false,
            ignored: false,
            is_xml: false,
        }
    }
}

/// Collects a [`Document`] from the tags of one page or SVG file.
pub(crate) struct Facts<'a, 'o> {
    text: &'a str,
    options: Options<'o>,
    srcdoc_depth: u8,
    document: Document<'a>,
    bases: Vec<BaseElement<'a>>,
    base_target: Option<String>,
    scripts: Vec<&'a str>,
    templates: Vec<&'a str>,
    map_names: Vec<Cow<'a, str>>,
    /// The indexes of the anchors that are in inline SVG.
    svg_anchors: Vec<usize>,
    seen_url: bool,
    seen_refresh: bool,
    seen_body: bool,
    in_anchor: bool,
    repeated_bytes: usize,
    refusal: Option<LimitExceeded>,
}

struct BaseElement<'a> {
    base: Base<'a>,
    tree_order: u32,
    /// Whether an element with a URL came before it.
    is_late: bool,
}

/// An element that is part of the document, and so is not in a `<template>`.
#[derive(Clone, Copy)]
struct LiveElement<'t> {
    tag: &'t Tag<'t>,
    surroundings: Surroundings,
}

/// Lets a list grow to one item over the limit, so that [`Facts::finish`] refuses the document.
#[inline(always)]
fn push_up_to_limit<T>(list: &mut Vec<T>, item: T) {
    if list.len() <= MAX_LINKS {
        list.push(item);
    }
}

impl<'a, 'o> Facts<'a, 'o> {
    pub(crate) fn new(text: &'a str, options: &Options<'o>) -> Self {
        Self {
            text,
            options: *options,
            srcdoc_depth: 0,
            document: Document {
                links: Vec::with_capacity(text.len() / BYTES_PER_LINK),
                anchors: Vec::with_capacity(text.len() / BYTES_PER_ANCHOR),
                ..Document::default()
            },
            bases: Vec::new(),
            base_target: None,
            scripts: Vec::new(),
            templates: Vec::new(),
            map_names: Vec::new(),
            svg_anchors: Vec::new(),
            seen_url: false,
            seen_refresh: false,
            seen_body: false,
            in_anchor: false,
            repeated_bytes: 0,
            refusal: None,
        }
    }

    pub(crate) fn in_srcdoc(self, srcdoc_depth: u8) -> Self {
        Self { srcdoc_depth, ..self }
    }

    #[inline]
    pub(crate) fn anchor_end_tag(&mut self) {
        self.in_anchor = false;
    }

    #[inline(always)]
    pub(crate) fn anchor_start_tag(&mut self, name: Span, self_closing: bool) {
        if std::mem::replace(&mut self.in_anchor, !self_closing) {
            self.remark(RemarkKind::NestedAnchor, Span { start: name.start - 1, ..name });
        }
    }

    /// Whether [`Self::plain_link`] is enough to record an `a` whose attributes are `keys`.
    #[inline(always)]
    pub(super) fn is_plain_link(&self, keys: Keys) -> bool {
        const DESCRIBING: Keys = Keys::of(&DESCRIPTIVE_ATTRIBUTES)
            .with(Key::Rel)
            .with(Key::Rev)
            .without(Keys::of(&[Key::Title]));
        // The links of an `srcdoc` are copied to the outer document, but `plain_titles` is not.
        !self.options.details || (!keys.intersects(DESCRIBING) && self.srcdoc_depth == 0)
    }

    #[inline(always)]
    pub(crate) fn plain_link(
        &mut self,
        href: Cow<'a, str>,
        span: Span,
        title: Option<Span>,
        ignored: bool,
    ) {
        if self.options.details
            && let Some(title) = title
        {
            push_up_to_limit(&mut self.document.plain_titles, (self.document.links.len(), title));
        }
        self.seen_url = true;
        self.link(Link { ignored, is_attribute: true, ..Link::new(href, span, Role::Hyperlink) });
    }

    #[inline(always)]
    pub(crate) fn link(&mut self, link: Link<'a>) {
        push_up_to_limit(&mut self.document.links, link);
    }

    /// Adds the `id` of an element that has no other anchor.
    #[inline(always)]
    pub(crate) fn id(&mut self, name: Cow<'a, str>, span: Span, element: Span) {
        if !name.is_empty() {
            let element = &self.text[element.range()];
            let anchor = Anchor { name, kind: AnchorKind::Id, element, span };
            push_up_to_limit(&mut self.document.anchors, anchor);
        }
    }

    /// The value at `span`, which must need no decoding.
    #[inline(always)]
    pub(crate) fn verbatim(&self, span: Span) -> Cow<'a, str> {
        Cow::Borrowed(&self.text[span.range()])
    }

    /// Adds the facts of a start tag. `content` is the text of a script, style or title.
    #[inline(always)]
    pub(crate) fn start_tag(&mut self, tag: &Tag<'_>, surroundings: Surroundings, content: Span) {
        // Nearly every tag that gets here has only an `href` or an `id` to record.
        let is_simple = (tag.element == Element::Other
            || (tag.element == Element::A && self.is_plain_link(tag.keys)))
            && tag.has_facts_only_in(const { Keys::of(&[Key::Href, Key::Id, Key::Target]) })
            && surroundings.namespace == Namespace::Html
            && !surroundings.in_shadow_root;
        if !is_simple {
            return self.any_start_tag(tag, surroundings, content);
        }
        if let Some(id) = tag.get(Key::Id) {
            self.id(attribute_value(self.text, id), id, tag.name);
        }
        if tag.element == Element::A {
            if let Some(href) = tag.get(Key::Href) {
                let title = tag.get(Key::Title);
                self.plain_link(
                    attribute_value(self.text, href),
                    href,
                    title,
                    surroundings.ignored,
                );
            }
            self.anchor_start_tag(tag.name, tag.self_closing);
        }
    }

    #[inline(never)]
    fn any_start_tag(&mut self, tag: &Tag<'_>, surroundings: Surroundings, content: Span) {
        let element = LiveElement { tag, surroundings };
        if tag.keys.has(Key::Id) || tag.keys.has(Key::Name) {
            self.anchors(element);
        }
        for attribute in tag.attributes {
            let first = self.document.links.len();
            self.attribute(element, attribute);
            self.add_loads(element, attribute.key, first);
        }
        match (surroundings.namespace, tag.element) {
            (Namespace::Html, Element::A) => self.anchor_start_tag(tag.name, tag.self_closing),
            (Namespace::Html, Element::Base) if !surroundings.in_shadow_root => self.base(element),
            (Namespace::Html, Element::Body) => {
                self.seen_body = true;
                self.document.scripts.has_script |= tag.keys.has(Key::Onload);
                self.scripts.extend(tag.get(Key::Onload).map(|script| &self.text[script.range()]));
            }
            (Namespace::Html, Element::Redoc) => {
                self.document.scripts.generator = Some(Generator::Redoc)
            }
            (Namespace::Html, Element::Script) => self.script_element(element, content),
            (Namespace::Html, Element::Title)
                if self.options.details && self.document.title.is_none() =>
            {
                let title = Value::new(self.text, content, Context::Text).text;
                self.document.title =
                    Some(title.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
            }
            (Namespace::Html | Namespace::Svg, Element::Style) => {
                self.style_element(element, content)
            }
            _ => {}
        }
    }

    pub(crate) fn finish(mut self) -> Result<Document<'a>, LimitExceeded> {
        let target = self.base_target.as_ref().map_or(0, String::len);
        self.count_repeated(target.saturating_mul(self.document.links.len()));
        if let Some(limit) = self.refusal {
            return Err(limit);
        }
        let Document { links, anchors, remarks, .. } = &self.document;
        if [links.len(), anchors.len(), remarks.len(), self.bases.len()]
            .iter()
            .any(|&count| count > MAX_LINKS)
        {
            return Err(LimitExceeded::Links);
        }
        self.bases.sort_by_key(|element| element.tree_order);
        for (index, BaseElement { base, is_late, .. }) in
            std::mem::take(&mut self.bases).into_iter().enumerate()
        {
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
        if let Some(target) = self.base_target
            && self.options.details
        {
            document.describe_plain_links(self.text);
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
        anchors::index(&mut document, &self.svg_anchors);
        document.image_maps = AnchorSet::new(&self.map_names, |name| name, |_, _| {});
        document.template_anchors = script_hints::template_anchors(&self.templates);
        script_hints::read_scripts(&mut document, &self.scripts, self.text);
        Ok(document)
    }

    /// Counts the bytes that details would copy. It counts even if none are collected, so that
    /// every command refuses the same pages.
    fn count_repeated(&mut self, bytes: usize) {
        self.repeated_bytes = self.repeated_bytes.saturating_add(bytes);
        if self.repeated_bytes / MAX_REPETITION > self.text.len() {
            self.refuse(LimitExceeded::Repeated);
        }
    }

    #[inline(always)]
    fn value(&self, span: Span) -> Value<'a> {
        Value::new(self.text, span, Context::Attribute)
    }

    fn get(&self, tag: &Tag<'_>, key: Key) -> Option<Cow<'a, str>> {
        tag.get(key).map(|span| attribute_value(self.text, span))
    }

    fn has_value(&self, tag: &Tag<'_>, key: Key, keyword: &str) -> bool {
        self.get(tag, key).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    fn remark(&mut self, kind: RemarkKind, span: Span) {
        push_up_to_limit(&mut self.document.remarks, Remark { kind, span });
    }

    fn refuse(&mut self, limit: LimitExceeded) {
        self.refusal = Some(limit);
    }

    fn base(&mut self, LiveElement { tag, surroundings }: LiveElement<'_>) {
        if let Some(span) = tag.get(Key::Href) {
            let base = Base { href: self.value(span).text, span };
            push_up_to_limit(
                &mut self.bases,
                BaseElement { base, tree_order: surroundings.tree_order, is_late: self.seen_url },
            );
        }
        if self.base_target.is_none() {
            self.base_target = self.get(tag, Key::Target).map(Cow::into_owned);
        }
    }
}
