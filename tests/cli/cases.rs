//! The small sites of `fixtures/cases`, each with the rules that must fire on it.

use std::collections::BTreeMap;

use linkproof::{Level, Rule};
use serde::Deserialize;

use crate::project::Project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The site: path and text.
    files: BTreeMap<String, String>,
    /// Files of the working directory.
    #[serde(default)]
    project: BTreeMap<String, String>,
    /// For a file that is not in UTF-8: its encoding's label.
    #[serde(default)]
    encoding: BTreeMap<String, String>,
    #[serde(default)]
    symlinks: BTreeMap<String, String>,
    site_url: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    /// The rule of every finding, in any order.
    #[serde(default)]
    want: Vec<Rule>,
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
    let project = Project::with_site(&[]);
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
        project.write(&format!("public/{path}"), bytes);
    }
    for (path, text) in &case.project {
        project.write(path, save(text));
    }
    #[cfg(unix)]
    for (path, target) in &case.symlinks {
        std::os::unix::fs::symlink(target, project.path("public").join(path)).unwrap();
    }
    project
}

fn run_all(parser: &str, save: Save) {
    let mut wrong = Vec::new();
    let mut count = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/cases")).unwrap() {
        let cases: BTreeMap<String, Case> =
            toml::from_str(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        for (name, case) in cases.iter().filter(|(_, case)| cfg!(unix) || case.symlinks.is_empty())
        {
            let mut args = vec!["--parser", parser];
            args.extend(case.site_url.iter().flat_map(|url| ["--site-url", url]));
            args.extend(case.args.iter().map(String::as_str));
            let run = lay_out(case, save).check_json(&args);
            let (mut got, mut want) = (
                run.findings("rule"),
                case.want.iter().map(|rule| rule.name()).collect::<Vec<_>>(),
            );
            got.sort();
            want.sort_unstable();
            let status = i32::from(case.want.iter().any(|rule| rule.text().level == Level::Error));
            if got != want || run.status != status {
                wrong.push(format!(
                    "{name}: want {want:?}, got {:?} and exit {}",
                    run.findings("message"),
                    run.status
                ));
            }
            count += 1;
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
