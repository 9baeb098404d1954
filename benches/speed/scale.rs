//! Whether ten times the job costs at most eleven times the time and memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::measure::{LINKPROOF, medians};

/// Writes a site with a number of something.
type Generate = fn(&Path, usize) -> io::Result<()>;

const JOBS: [(&str, usize, Generate); 8] = [
    ("pages", 2, pages),
    ("pages", 50_000, pages),
    ("links on one line", 100_000, |site, count| {
        one_line(site, count, |n| format!("<a href='?{n}'></a>"))
    }),
    ("anchors on one line", 100_000, |site, count| {
        one_line(site, count, |n| format!("<a id=a{n} href=#a{n}></a>"))
    }),
    ("duplicates on one line", 100_000, |site, count| {
        one_line(site, count, |_| "<p id=a>".to_owned())
    }),
    ("case clashes on one line", 100_000, |site, count| {
        one_line(site, count, |n| {
            format!("<p id={}>", format!("{n:020b}").replace('0', "a").replace('1', "A"))
        })
    }),
    ("broken links on one line", 100_000, |site, count| {
        one_line(site, count, |n| format!("<a id=a{n} href=#b{n}></a>"))
    }),
    ("redirect rules and links", 10_000, rules),
];

pub(crate) const HEADING: &str =
    "| Job | Its cost | Ten times the job | Time | Memory |\n|---|---|---|---|---|";

pub(crate) fn run() -> anyhow::Result<()> {
    println!("{HEADING}");
    for (name, count, generate) in JOBS {
        let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
        generate(small.path(), count)?;
        generate(large.path(), 10 * count)?;
        let [small, large] = [&small, &large]
            .map(|site| [LINKPROOF, "check", &site.path().to_string_lossy()].map(str::to_owned));
        compare(&format!("{count} {name}"), &small, &large)?;
    }
    Ok(())
}

/// Prints the row of a job, given the commands for it and for ten times it.
pub(crate) fn compare(job: &str, small: &[String], large: &[String]) -> anyhow::Result<()> {
    let [small, large] =
        [small, large].map(|command| Vec::from_iter(command.iter().map(String::as_str)));
    let [small, large] = medians(5, [&small, &large])?;
    println!(
        "| {job} | {small} | {large} | {:.1}× | {:.1}× |",
        large.seconds / small.seconds,
        large.megabytes / small.megabytes
    );
    Ok(())
}

fn pages(site: &Path, count: usize) -> io::Result<()> {
    for page in 0..count {
        let directory = site.join((page / 100).to_string());
        fs::create_dir_all(&directory)?;
        let section = |n: usize| {
            let other = (page + n * n * n) % count;
            format!(
                "<h2 id=s{n}>Section</h2><p>Some text, and <a href='../{}/{other}.html#s{n}'>a link</a>.</p>\n",
                other / 100
            )
        };
        fs::write(
            directory.join(format!("{page}.html")),
            (0..20).map(section).collect::<String>(),
        )?;
    }
    Ok(())
}

fn one_line(site: &Path, count: usize, markup: fn(usize) -> String) -> io::Result<()> {
    write_all(&site.join("index.html"), count, markup)
}

fn rules(site: &Path, count: usize) -> io::Result<()> {
    write_all(&site.join("_redirects"), count, |n| {
        if n % 2 == 0 { format!("/old/{n}/a /\n") } else { format!("/:part/{n}/* /\n") }
    })?;
    one_line(site, count, |n| format!("<a href=/old/{n}/a></a>"))
}

/// Streams, as a child's peak memory counts from this process's own.
fn write_all(path: &Path, count: usize, text: fn(usize) -> String) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    (0..count).try_for_each(|n| file.write_all(text(n).as_bytes()))?;
    file.flush()
}
