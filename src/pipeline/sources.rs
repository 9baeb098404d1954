//! Decides whether a run needs the site's source files, and reads them.

use std::path::Path;

use linkproof_fix::{NamedSources, SourceFiles, SourceOptions};
use linkproof_project::Project;
use linkproof_rules::Findings;
use linkproof_site::Graph;

use super::notice::Notice;
use super::observer::RunLog;
use crate::files::destination::Destination;
use crate::settings::site::Site;
use crate::{Command, Error, FileRole, Settings};

/// The sources are read after the site, but a mistyped directory should not wait for that.
pub(super) fn refuse_missing(settings: &Settings) -> Result<(), Error> {
    for NamedSources { directory, .. } in settings.sources.iter().flatten() {
        std::fs::read_dir(Path::new(".").join(directory))
            .map_err(|cause| Error::Read { path: directory.clone(), cause })?;
    }
    Ok(())
}

/// Whether the run needs the sources even if it has no finding to place: to show them, or to keep
/// an output from replacing one.
pub(super) fn are_always_needed(settings: &Settings) -> bool {
    let mut replaced = settings.written_files.iter().filter(|file| file.replaced_file().is_some());
    let could_be_source = |file: &Destination| {
        file.path.metadata().is_ok_and(|metadata| metadata.len() > 0)
            && !file.holds_earlier_output()
    };
    matches!(settings.command, Command::Graph | Command::Fix | Command::Inbound)
        || settings.written_file(FileRole::Graph).is_some()
        || replaced.any(could_be_source)
}

/// Reads the sources of the site at `root`, if any are known. With `findings`, only the sources of
/// their pages are needed.
pub(super) fn read(
    graph: &Graph,
    findings: Option<&Findings>,
    root: &str,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<Option<SourceFiles>, Error> {
    let Some(mut named) =
        settings.sources.clone().filter(|_| settings.command != Command::Redirects)
    else {
        return Ok(None);
    };
    let here = Path::new(".");
    let is_served = matches!(settings.site, Site::Served(_));
    let directory = if is_served { here.to_owned() } else { here.join(root) };
    let project = match graph.site().directory() {
        Some(site) => site.project().clone(),
        None => Project::with_generator(&directory, here, settings.directory.generator)?,
    };
    let is_whole_project = !is_served
        && directory.canonicalize().is_ok_and(|real| {
            real == project.root() && project.working_directory.starts_with(real)
        });
    // A site that is the whole project, with no generator, is written by hand.
    if named.is_empty()
        && settings.command == Command::Fix
        && is_whole_project
        && project.generator().is_none()
    {
        named.push(NamedSources { url_path: None, directory: directory.clone() });
    }
    let options = SourceOptions {
        findings,
        named,
        project: &project,
        site: (!is_served).then_some(&directory),
        url_attributes: &settings.reading.url_attributes,
    };
    let sources = SourceFiles::read(&options, graph);
    for notice in sources.iter().flat_map(SourceFiles::notices) {
        log.notice(Notice::Sources(notice.clone()));
    }
    Ok(sources)
}
