//! `links`: one document, with no look at any other file.

use std::fs::File;
use std::io::{self, Read};

use anyhow::Context;
use linkproof::Url;
use linkproof::extract::{LimitExceeded, MAX_FILE_BYTES};
use linkproof::report::{Layout, Report};
use linkproof::site::{Graph, LoneDocument};

use crate::Status;
use crate::args::LinksArgs;
use crate::check::{conclude, say_how_it_was_read};
use crate::config::Config;
use crate::output::Output;
use crate::values::PlainFormat;

pub(crate) fn run(mut args: LinksArgs) -> anyhow::Result<Status> {
    let (read, policy) = Config::load(args.shared.config.as_deref())?.settle(&mut args.shared)?;
    let output = Output::open(args.shared.output.as_deref())?;
    let name = args.file.to_string_lossy().into_owned();
    let (bytes, own_url) = if name == "-" {
        (read_all(io::stdin()), None)
    } else {
        // Parsing it again takes out any `..`, as it does in the links.
        let url = std::path::absolute(&args.file)
            .ok()
            .and_then(|path| Url::parse(Url::from_file_path(path).ok()?.as_str()).ok());
        (File::open(&args.file).and_then(read_all), url)
    };
    let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
    let headers = args.shared.header.into_iter().map(|header| header.0).collect();
    let graph =
        Graph::read(Box::new(LoneDocument::new(name, bytes, args.url.or(own_url), headers)), read);
    say_how_it_was_read(&graph, args.shared.verbose);
    let findings = linkproof::rules::check(&graph, &policy, None);
    let report = Report { verbose: args.shared.verbose, ..Report::new(&graph, &findings) };
    if graph.unreadable().is_empty() {
        output.write_report(
            if args.format == PlainFormat::Json {
                Layout::DocumentJson
            } else {
                Layout::DocumentText
            },
            &report,
        )?;
    }
    Ok(conclude(&report))
}

fn read_all(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(io::Error::other(LimitExceeded::FileSize));
    }
    Ok(bytes)
}
