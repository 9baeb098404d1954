//! The small sites of `fixtures/cases`, each with the rules that must fire on it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::project::Project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The working directory: path and text.
    files: BTreeMap<String, String>,
    /// The directory to check: `.` if absent, and no argument if empty.
    site: Option<String>,
    /// For a file that is not in UTF-8: its encoding's label.
    #[serde(default)]
    encoding: BTreeMap<String, String>,
    #[serde(default)]
    symlinks: BTreeMap<String, String>,
    site_url: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    /// Every finding, in any order: its rule and, after a space, optionally its link as written.
    #[serde(default)]
    want: Vec<String>,
}

/// How a file's text becomes its bytes.
type Save = fn(&str) -> Vec<u8>;

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{}", text.trim_start_matches('\u{FEFF}'))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn lay_out(case: &Case, save: Save) -> Project {
    let project = Project::empty();
    for (path, text) in &case.files {
        let bytes = match case.encoding.get(path).map(String::as_str) {
            None if path.ends_with(".js") => text.clone().into_bytes(),
            None => save(text),
            Some("utf-16") => utf_16(text),
            Some(label) => encoding_rs::Encoding::for_label(label.as_bytes())
                .unwrap()
                .encode(text)
                .0
                .into_owned(),
        };
        project.write(path, bytes);
    }
    #[cfg(unix)]
    for (path, target) in &case.symlinks {
        std::os::unix::fs::symlink(target, project.path(path)).unwrap();
    }
    project
}

/// What is wrong with the run of `case`, if anything.
fn mismatch(case: &Case, parser: &str, save: Save) -> Option<String> {
    let mut args = vec!["check", "--format", "json", "--parser", parser];
    args.extend([case.site.as_deref().unwrap_or(".")].into_iter().filter(|site| !site.is_empty()));
    args.extend(case.site_url.iter().flat_map(|url| ["--site-url", url]));
    args.extend(case.args.iter().map(String::as_str));
    let run = lay_out(case, save).run(&args);
    if run.status == 2 {
        return Some(run.stderr);
    }
    let mut unexpected: Vec<_> =
        run.findings("rule").into_iter().zip(run.findings("href")).collect();
    let (with_href, without_href): (Vec<_>, Vec<_>) =
        case.want.iter().partition(|wanted| wanted.contains(' '));
    let mut missed = Vec::new();
    for wanted in with_href.into_iter().chain(without_href) {
        let is_wanted =
            |(rule, href): &(String, String)| wanted == rule || *wanted == format!("{rule} {href}");
        match unexpected.iter().position(is_wanted) {
            Some(index) => drop(unexpected.remove(index)),
            None => missed.push(wanted),
        }
    }
    let has_error = run.findings("severity").iter().any(|severity| severity == "error");
    let is_right = missed.is_empty() && unexpected.is_empty() && run.status == i32::from(has_error);
    (!is_right).then(|| format!("missed {missed:?}, found {unexpected:?}, exit {}", run.status))
}

fn run_all(parser: &str, save: Save) {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let mut wrong = Vec::new();
    let mut count = 0;
    for file in std::fs::read_dir(fixtures.join("cases")).unwrap() {
        let cases: BTreeMap<String, Case> =
            toml::from_str(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        for (name, case) in cases {
            if cfg!(unix) || case.symlinks.is_empty() {
                wrong.extend(mismatch(&case, parser, save).map(|why| format!("{name}: {why}")));
                count += 1;
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn with_the_scanner() {
    run_all("auto", |text| text.into());
}

#[test]
fn with_html5ever() {
    run_all("html5ever", |text| text.into());
}

#[test]
fn saved_with_a_byte_order_mark_and_crlf() {
    run_all("auto", |text| {
        format!(
            "\u{FEFF}{}",
            text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\n', "\r\n")
        )
        .into()
    });
}

#[test]
fn saved_as_utf_16() {
    run_all("auto", utf_16);
}
