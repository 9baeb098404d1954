//! XML: XHTML pages, SVG files, sitemaps and feeds. One [`reader`] serves them all. It notes the
//! first syntax error and reads on, so that one run also finds the dead links after it.

mod attributes;
mod doctype;
pub(crate) mod page;
mod reader;
pub(crate) mod sitemap;
mod style_sheet;
mod syntax;
