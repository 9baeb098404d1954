//! What the config file and the baseline share: how they are read, and how a mistake is worded.

use anyhow::Context;
use linkproof::extract::{Format, decode};
use linkproof::rules::nearest;
use std::path::Path;

/// A settings file, with or without a byte order mark.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(decode(&bytes, Format::Text, None).text.into_owned())
}

/// Shortens serde's "unknown field \`a\`, expected one of \`b\`, \`c\`" to the one that was meant.
pub(crate) fn with_nearest_spelling(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let found = names.next().filter(|_| message.starts_with("unknown ")).and_then(|wanted| {
        let spelled = wanted.to_lowercase().replace('_', "-");
        Some((
            wanted,
            names
                .clone()
                .find(|name| name.starts_with(&spelled))
                .or_else(|| nearest(&spelled, names))?,
        ))
    });
    let kind = if message.starts_with("unknown field") { "key" } else { "value" };
    found.map_or(message.replacen("unknown field", "unknown key", 1), |(wanted, known)| {
        format!("unknown {kind} \"{wanted}\"; did you mean \"{known}\"?")
    })
}
