//! What a symbolic link, or a config that was found and not named, may not do. Both come with the
//! checkout, which in CI can be a stranger's pull request.

use std::io;
use std::path::{Path, PathBuf};

use super::options::Options;
use super::values::as_url;
use crate::files::destination::{Destination, STANDARD_STREAM, Target, real_path};
use crate::{Error, FileRole};

/// Their hooks and config files run programs, and their contents cannot be checked out again.
const VERSION_CONTROL_DIRECTORIES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// Fails if an option that the run takes from the config at `config_path` could harm the machine.
/// `given` holds the caller's own options, and `merged` the config's as well.
pub(super) fn refuse_unsafe_options(
    config_path: &Path,
    given: &Options,
    merged: &Options,
    written_files: &[Destination],
) -> Result<(), Error> {
    let refuse =
        |action: String| Err(Error::UntrustedConfig { config: config_path.into(), action });
    let is_crawl = merged.start_url().is_some();
    let fetches_sitemap = merged.since.as_deref().and_then(as_url).is_some();
    if (is_crawl || fetches_sitemap || merged.external)
        && merged.allow_private
        && !given.allow_private
    {
        return refuse("set allow-private".to_owned());
    }
    let chooses_origin =
        (is_crawl && given.site.is_none()) || (fetches_sitemap && given.since.is_none());
    if chooses_origin && !given.request_header.is_empty() {
        return refuse("choose the site that --request-header is sent to".to_owned());
    }
    if let (None, Some(baseline)) = (&given.baseline, &merged.baseline)
        && baseline.exists()
        && !baseline.is_file()
    {
        return refuse(format!("read {}, which is not a regular file", baseline.display()));
    }
    let directory = directory_of(config_path)?;
    if let (None, Some(since), false) = (&given.since, &merged.since, fetches_sitemap) {
        let real = real_path(since).map_err(|cause| Error::Read { path: since.clone(), cause })?;
        let is_stream =
            since == STANDARD_STREAM || (real.exists() && !real.is_file() && !real.is_dir());
        let target = if is_stream { Target::Stream(real) } else { Target::File(real) };
        if let Some(reason) = why_forbidden(&target, &directory) {
            return refuse(format!("read {}, which {reason}", since.display()));
        }
    }
    for file in written_files {
        if !is_given(file, given)
            && let Some(reason) = why_forbidden(&file.target, &directory)
        {
            return refuse(format!("write {}, which {reason}", file.path.display()));
        }
    }
    Ok(())
}

/// Fails if the config at `config_path` may not have the files under `sources` edited.
pub(super) fn refuse_editing_outside(config_path: &Path, sources: &Path) -> Result<(), Error> {
    let real = real_path(sources).map_err(|cause| Error::Read { path: sources.into(), cause })?;
    match why_forbidden(&Target::File(real), &directory_of(config_path)?) {
        Some(reason) => Err(Error::UntrustedConfig {
            config: config_path.into(),
            action: format!("have fix edit {}, which {reason}", sources.display()),
        }),
        None => Ok(()),
    }
}

/// Fails if the caller named a file to write, and the checkout made it a link to a forbidden place.
pub(super) fn refuse_links_out_of_checkout(
    given: &Options,
    written_files: &[Destination],
) -> Result<(), Error> {
    for file in written_files.iter().filter(|file| is_given(file, given)) {
        // The cache follows a link only to a cache, and `/dev/fd/N` is the system's own link.
        if !file.path.is_symlink() || file.role == FileRole::Cache || file.path.starts_with("/dev")
        {
            continue;
        }
        let failed = |cause| Error::Write { path: file.path.clone(), cause };
        let checkout = real_path(Path::new(".")).map_err(failed)?;
        if directory_of(&file.path)?.starts_with(&checkout)
            && why_forbidden(&file.target, &checkout).is_some()
        {
            return Err(failed(io::Error::other(
                "it is a symbolic link out of the working directory or into version control; \
                 name its target to write there",
            )));
        }
    }
    Ok(())
}

/// Whether the caller, and not a config, named `file`.
fn is_given(file: &Destination, given: &Options) -> bool {
    match file.role {
        FileRole::Baseline => given.baseline.is_some(),
        FileRole::Cache => given.cache.is_some(),
        FileRole::Graph => given.graph.is_some(),
        FileRole::Output => given.output.is_some(),
        FileRole::Config => false,
    }
}

fn directory_of(file: &Path) -> Result<PathBuf, Error> {
    real_path(&file.with_file_name(".")).map_err(|cause| Error::Read { path: file.into(), cause })
}

fn why_forbidden(target: &Target, directory: &Path) -> Option<&'static str> {
    let is_version_control = |name: &std::ffi::OsStr| {
        VERSION_CONTROL_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    match target {
        Target::Stdout | Target::Stderr => None,
        Target::Stream(path) if path == "/dev/null" => None,
        Target::Stream(_) => Some("is not a regular file"),
        Target::File(path) => match path.strip_prefix(directory) {
            Err(_) => Some("is outside its directory"),
            Ok(inside) if inside.iter().any(is_version_control) => {
                Some("belongs to version control")
            }
            Ok(_) => None,
        },
    }
}
