//! What each format and option costs on a real site, as a multiple of a plain check.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use linkproof::{Content, Level, ReportFormat, Rule};

use crate::measure::{LINKPROOF, medians};

const ROUNDS: usize = 11;

pub(crate) fn run(site: &str) -> anyhow::Result<()> {
    println!("| On {site} | To a plain check |\n|---|---|");
    for format in ReportFormat::all(Content::Findings) {
        row(site, &format!("`--format {}`", format.name()), &["--format", format.name()])?;
    }
    for rule in Rule::ALL.iter().filter(|rule| rule.text().level == Level::Off) {
        row(site, &format!("`--warn {}`", rule.name()), &["--warn", rule.name()])?;
    }
    let scratch = tempfile::tempdir()?;
    for (name, key) in [("1,000 ignores", "ignore-url"), ("1,000 excludes", "exclude")] {
        let config = scratch.path().join("linkproof.toml");
        fs::write(&config, format!("{key} = {:?}", globs(1_000)))?;
        row(site, name, &["--config", &config.to_string_lossy()])?;
    }
    redirect_rules(site, scratch.path())?;
    row(site, "`--since` the same directory", &["--since", site])?;
    for format in ReportFormat::all(Content::Graph) {
        let graph = [LINKPROOF, "graph", site, "--format", format.name()];
        compare(
            &format!("`graph --format {}`", format.name()),
            &[LINKPROOF, "check", site],
            &graph,
        )?;
    }
    Ok(())
}

fn row(site: &str, name: &str, options: &[&str]) -> anyhow::Result<()> {
    let plain = [LINKPROOF, "check", site];
    compare(name, &plain, &[&plain, options].concat())
}

fn compare(name: &str, plain: &[&str], command: &[&str]) -> anyhow::Result<()> {
    let [plain, cost] = medians(ROUNDS, [plain, command])?;
    println!("| {name} | {:.2}× |", cost.seconds / plain.seconds);
    Ok(())
}

/// Globs of the usual shapes: a path, a directory, a name anywhere, and a directory anywhere.
fn globs(count: usize) -> Vec<String> {
    let glob = |n: usize| match n % 4 {
        0 => format!("old/{n}.html"),
        1 => format!("old-{n}/**"),
        2 => format!("**/old-{n}.html"),
        _ => format!("**/old-{n}/*.html"),
    };
    (0..count).map(glob).collect()
}

/// The site is mounted in a directory that holds the rules, so that it stays as it is.
fn redirect_rules(site: &str, scratch: &Path) -> anyhow::Result<()> {
    let expressions: Vec<_> = (0..200)
        .map(|n| format!(r#"{{"source": "/:lang(en|de)/old-{n}/:id(\\d+)", "destination": "/"}}"#))
        .collect();
    let vercel = format!(r#"{{"redirects": [{}]}}"#, expressions.join(","));
    let mut queries = String::new();
    for n in 0..200 {
        writeln!(queries, "/* page{n}=:id / 301!")?;
    }
    let mount = format!("/docs/={site}");
    for (name, host, file, rules) in [
        ("200 regular-expression rules", "vercel", "vercel.json", vercel),
        ("200 query rules", "netlify", "_redirects", queries),
    ] {
        let root = scratch.join(host);
        fs::create_dir(&root)?;
        fs::write(root.join("index.html"), "<a href=/docs/>Docs</a>")?;
        fs::write(root.join(file), rules)?;
        let root = root.to_string_lossy();
        let plain = [LINKPROOF, "check", &root, "--mount", &mount, "--host", "plain"];
        compare(name, &plain, &[LINKPROOF, "check", &root, "--mount", &mount, "--host", host])?;
    }
    Ok(())
}
