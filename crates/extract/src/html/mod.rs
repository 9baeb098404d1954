//! HTML: two readers that feed one [`Facts`].

mod anchors;
mod facts;
mod instructions;
mod lexer;
mod link_table;
mod names;
mod nesting;
mod perfect_hash;
mod prescan;
mod raw_text;
mod scanner;
mod script_hints;
mod tag;
mod tag_heads;
mod tree;
mod tree_reader;
mod usual_tags;
mod vector;
mod work;

pub(crate) use facts::{Facts, Surroundings};
pub(crate) use link_table::{DESCRIPTIVE_ATTRIBUTES, link_element_role, link_types};
pub(crate) use names::{Element, Namespace};
pub(crate) use prescan::meta_charset;
pub(crate) use raw_text::foreign_text;
pub(crate) use tag::{Tag, TagBuffer};
pub(crate) use vector::holds_any;

use crate::{Document, LimitExceeded, Options, Parser};
use scanner::Stop;

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    read_nested(text, options, 0)
}

/// Reads a document that lies inside `depth` levels of `srcdoc`.
fn read_nested<'a>(
    text: &'a str,
    options: &Options<'_>,
    depth: u8,
) -> Result<Document<'a>, LimitExceeded> {
    let new_facts = || Facts::new(text, options).in_srcdoc(depth);
    let handed_over = match options.parser {
        Parser::Html5ever => None,
        Parser::Auto => {
            let mut facts = new_facts();
            match scanner::scan(text, options, &mut facts) {
                Ok(()) => return facts.finish(),
                Err(Stop::Refused(limit)) => return Err(limit),
                Err(Stop::Doubt(reason)) => Some(reason),
            }
        }
    };
    let mut facts = new_facts();
    tree_reader::read(text, options, &mut facts)?;
    Ok(Document { handed_over, ..facts.finish()? })
}
