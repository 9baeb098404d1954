//! The tables by which a host gets from a URL's path to a file.

/// For each shape of URL, what is tried in order. `html` and `index` go on with `bare`.
#[derive(Clone, Copy)]
pub(super) struct Routes {
    /// `/name`
    pub(super) bare: &'static [Step],
    /// `/name/`
    pub(super) slash: &'static [Step],
    /// `/name.html`
    pub(super) html: &'static [Step],
    /// `/name/index.html`
    pub(super) index: &'static [Step],
}

pub(super) type Step = (Probe, Action);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// There is a file at exactly the URL's path.
    Exact,
    /// There is a `name.html`.
    Page,
    /// There is a `name/index.html`.
    Index,
    /// There is a directory `name`.
    Directory,
    /// The name has an extension.
    Dotted,
    Dotless,
    Always,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Serve,
    /// Redirect to `/name`.
    ToBare,
    /// Redirect to `/name/`.
    ToSlash,
    NotFound,
}

impl Routes {
    pub(super) fn appends_html(&self) -> bool {
        self.bare.iter().any(|&(probe, _)| probe == Probe::Page)
    }
}
