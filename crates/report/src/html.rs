//! One self-contained HTML file.

use std::io::{self, Write};

use crate::Report;

pub(crate) fn write(_: &Report<'_>, _: &mut dyn Write) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
