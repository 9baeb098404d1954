//! Stands in for `network` in a build without the `http` feature.

use anyhow::bail;
use linkproof::rules::{ExternalAnswers, Policy};
use linkproof::site::{Graph, ReadOptions};

use crate::args::{NetworkArgs, SiteArgs};

const WHY: &str = "this linkproof was built without its \"http\" feature";

pub(crate) fn crawl(_: &str, _: &SiteArgs, _: ReadOptions, _: &Policy) -> anyhow::Result<Graph> {
    bail!("cannot crawl a URL: {WHY}")
}

pub(crate) fn check_external(
    _: &Graph,
    _: &Policy,
    _: &NetworkArgs,
    _: Option<&str>,
) -> anyhow::Result<ExternalAnswers> {
    bail!("cannot check external links: {WHY}")
}
