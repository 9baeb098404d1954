//! Asks the `git` program for the files of a checkout, or of a revision.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use linkproof_extract::{LimitExceeded, MAX_FILE_BYTES};
use linkproof_files::ReadBuffer;

/// One path of a tree, from its root and with `/`.
pub(super) struct Entry {
    pub(super) path: Vec<u8>,
    pub(super) content: Content,
}

/// Where the bytes of an [`Entry`] are.
#[derive(PartialEq)]
pub(super) enum Content {
    OnDisk,
    /// In the object with this id.
    Blob(Box<[u8]>),
    /// A sparse checkout leaves the file out, or it was deleted.
    NotCheckedOut,
    /// It is a directory, a submodule or a symbolic link. A forge shows such a link as a file that
    /// holds its target's name.
    None,
}

/// A path in the index.
pub(super) struct Tracked {
    pub(super) path: Vec<u8>,
    pub(super) is_regular_file: bool,
    pub(super) is_submodule: bool,
    /// Whether it is marked `skip-worktree`. A sparse checkout marks the files that it leaves out,
    /// and people mark files that they keep.
    pub(super) may_be_left_out: bool,
}

/// The paths in the index of the checkout at `root`. One that has a merge conflict repeats.
pub(super) fn list_tracked(root: &Path) -> io::Result<Vec<Tracked>> {
    let listed = output(root, &["ls-files", "-z", "-t", "--stage"])?;
    // A record is `TAG MODE OBJECT STAGE`, a tab and the path.
    let tracked = records(&listed).filter_map(split_at_tab).map(|(facts, path)| Tracked {
        path: path.to_vec(),
        is_regular_file: matches!(facts, [_, b' ', b'1', b'0', ..]),
        is_submodule: matches!(facts, [_, b' ', b'1', b'6', ..]),
        may_be_left_out: facts.starts_with(b"S"),
    });
    Ok(tracked.collect())
}

/// The paths that git would add. That of a checkout inside this one ends in a slash.
pub(super) fn list_untracked(root: &Path) -> io::Result<Vec<Vec<u8>>> {
    let listed = output(root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    Ok(records(&listed).map(<[u8]>::to_vec).collect())
}

/// The files of `revision`.
pub(super) fn list_revision(root: &Path, revision: &str) -> io::Result<Vec<Entry>> {
    let name = format!("{revision}^{{tree}}");
    let tree = output(root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]);
    let Ok(tree) = tree else { return Err(unknown_revision(root)) };
    let listed = output(root, &["ls-tree", "-r", "-z", String::from_utf8_lossy(&tree).trim()])?;
    // A record is `MODE TYPE OBJECT`, a tab and the path.
    let entries = records(&listed).filter_map(split_at_tab).map(|(facts, path)| {
        let object = facts.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        let is_file = facts.starts_with(b"10");
        let content = if is_file { Content::Blob(object.into()) } else { Content::None };
        Entry { path: path.to_vec(), content }
    });
    Ok(entries.collect())
}

fn unknown_revision(root: &Path) -> io::Error {
    match output(root, &["rev-parse", "--is-shallow-repository"]) {
        Ok(is_shallow) if is_shallow.starts_with(b"true") => io::Error::other(
            "this clone is shallow and lacks that revision; fetch it first, or clone with full \
             history (fetch-depth: 0 on GitHub Actions, GIT_DEPTH: 0 on GitLab CI)",
        ),
        Ok(_) => io::Error::other(
            "git knows no such revision; fetch it first, or name a remote branch as origin/BRANCH",
        ),
        Err(error) => error,
    }
}

/// A running `git cat-file`, which reads one object after another.
pub(super) struct ObjectReader {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl ObjectReader {
    pub(super) fn start(root: &Path) -> io::Result<Self> {
        let mut command = git(root, &["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let requests = process.stdin.take().expect("its input is piped");
        let replies = BufReader::new(process.stdout.take().expect("its output is piped"));
        Ok(Self { process, requests, replies })
    }

    pub(super) fn read<'a>(
        &mut self,
        id: &[u8],
        buffer: &'a mut ReadBuffer,
    ) -> io::Result<&'a [u8]> {
        self.requests.write_all(&[id, b"\n"].concat())?;
        // The reply is a line `OBJECT TYPE SIZE`, the content, and a line break.
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let size = size.ok_or_else(|| io::Error::other("this clone lacks its content"))?;
        if size > MAX_FILE_BYTES {
            io::copy(&mut self.replies.by_ref().take(size as u64 + 1), &mut io::sink())?;
            return Err(io::Error::other(LimitExceeded::FileSize));
        }
        let content = buffer.room(size + 1);
        self.replies.read_exact(content)?;
        Ok(&content[..size])
    }
}

impl Drop for ObjectReader {
    fn drop(&mut self) {
        // It only reads, so nothing is lost if it has ended already or is ended here.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn git(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // A file system monitor is a program that the checkout's config names. None is ever run.
    command.arg("-C").arg(root).args(["-c", "core.fsmonitor="]).args(arguments);
    command
}

fn output(root: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let output = git(root, arguments).output();
    let output = output.map_err(|cause| io::Error::other(format!("cannot run git: {cause}")))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        let words: Vec<_> = message.split_whitespace().collect();
        return Err(io::Error::other(format!("git failed: {}", words.join(" "))));
    }
    Ok(output.stdout)
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn split_at_tab(record: &[u8]) -> Option<(&[u8], &[u8])> {
    let tab = memchr::memchr(b'\t', record)?;
    Some((&record[..tab], &record[tab + 1..]))
}

#[cfg(unix)]
pub(super) fn os_path(path: &[u8]) -> &OsStr {
    std::os::unix::ffi::OsStrExt::from_bytes(path)
}

/// Outside Unix, git stores paths in UTF-8.
#[cfg(not(unix))]
pub(super) fn os_path(path: &[u8]) -> &OsStr {
    str::from_utf8(path).unwrap_or("\u{FFFD}").as_ref()
}
