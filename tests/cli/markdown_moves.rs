//! `--since` and `fix` on a repository's Markdown.

use crate::markdown::{check, repository};

const STORY: &str = "Unpack the kite, join the spars, and tie the line to the bridle with care.\n";

#[test]
fn since_finds_what_moved_after_a_revision() {
    let guide = format!("# Start\n\n{STORY}\n## Knots\n\n{STORY}");
    let project = repository(&[("README.md", "[a](guide.md#knots)"), ("guide.md", &guide)]);
    project.commit_all().git(&["mv", "guide.md", "manual.md"]);
    for paths in ["--markdown", "README.md"] {
        let run = check(&project, &[paths, "--since", "HEAD@{0}"]);
        assert_eq!(run.findings("rule"), ["missing-file"]);
        assert_eq!(
            run.json()["findings"][0]["source"]["replacement"],
            "manual.md#knots",
            "{}",
            run.stdout
        );
    }
    let run = check(&project, &["--markdown", "--since", "main", "--warn", "removed-page"]);
    assert!(run.findings("rule").contains(&"removed-page".to_owned()), "{}", run.stdout);
}

#[test]
fn fix_follows_a_move_with_every_link_that_the_forge_accepts() {
    let own = "https://github.com/kites/kit/blob/main";
    let readme = |links: &[(&str, &str, &str)], path: &str, is_new: bool| {
        let link = |&(start, old, new): &(&str, &str, &str)| {
            format!("[a]({start}/{path}{})\n", if is_new { new } else { old })
        };
        links.iter().map(link).collect::<String>()
    };
    let endings = [
        ("", ""),
        ("?plain=1#L3", "?plain=1#L3"),
        ("#user-content-start", "#user-content-start"),
        ("#Start", "#Start"),
        ("#readme", "#readme"),
        ("#knots", "#hitches"),
        ("#Knots", "#hitches"),
        ("#user-content-knots", "#hitches"),
    ];
    let links = Vec::from_iter(
        ["", own].into_iter().flat_map(|start| endings.map(|(old, new)| (start, old, new))),
    );
    let knots = "Pass the end behind the standing part twice, then pull it through the loop.\n";
    let guide = |heading: &str| format!("# Start\n\n{STORY}\n## {heading}\n\n{knots}");
    for new_path in ["guide.md", "docs/manual.md"] {
        let old_readme = readme(&links, "guide.md", false);
        let project = repository(&[("README.md", &old_readme), ("guide.md", &guide("Knots"))]);
        assert_eq!(check(project.commit_all(), &["--markdown"]).status, 0);
        std::fs::remove_file(project.path("guide.md")).unwrap();
        project.write(new_path, guide("Hitches"));
        let run = project.run(&["fix", "--markdown", "--since", "main"]);
        assert_eq!(project.read("README.md"), readme(&links, new_path, true), "{}", run.stderr);
        assert_eq!(check(&project, &["--markdown"]).status, 0);
    }
}

#[test]
fn fix_leaves_a_link_whose_fragment_the_moved_file_lacks() {
    let readme =
        "[a](a.md#L1) [b](a.md?plain=1#L9) https://github.com/kites/kit/blob/main/a.md#zzz";
    let project = repository(&[("README.md", readme), ("a.md", STORY)]);
    project.commit_all().git(&["mv", "a.md", "b.md"]);
    project.run(&["fix", "--markdown", "--since", "main", "--accept-guesses"]);
    assert_eq!(project.read("README.md"), readme);
}

/// The README after `git mv from to` and `fix`. `OWN` stands for the repository's URL.
fn after_move(readme: &str, from: &str, to: &str, options: &[&str]) -> String {
    let own = "https://github.com/kites/kit";
    let project = repository(&[("README.md", &readme.replace("OWN", own))]);
    project.write("docs/README.md", format!("<a name='my knot'></a>\n\n{STORY}"));
    project.write("notes/wind.md", "A steady breeze from the sea lifts even a heavy frame.\n");
    project.commit_all();
    std::fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    project.git(&["mv", from, to]);
    project.run(&[&["fix", "--markdown", "--since", "main"], options].concat());
    project.read("README.md").replace(own, "OWN")
}

#[test]
fn a_repaired_link_names_a_directory_only_if_it_did_before() {
    let links = "[a](docs) [b](docs/) [c](docs/README.md) [d](OWN/tree/main/docs) \
                 [e](OWN/tree/main/docs/) [f](OWN/raw/main/docs/README.md) \
                 www.github.com/kites/kit/tree/main/docs/";
    assert_eq!(after_move(links, "docs", "manual", &[]), links.replace("docs", "manual"));
    let links = "[a](notes/wind.md) [b](OWN/raw/main/notes/wind.md)";
    let fixed = after_move(links, "notes/wind.md", "wind/README.md", &[]);
    assert_eq!(fixed, links.replace("notes/wind.md", "wind/README.md"));
}

#[test]
fn only_a_readme_that_stays_one_proves_where_a_directory_went() {
    for (links, from, to, guessed) in [
        ("[a](docs) [b](docs/)", "docs/README.md", "intro.md", "[a](intro.md) [b](intro.md)"),
        ("[a](notes) [b](notes/)", "notes", "log", "[a](log) [b](log/)"),
    ] {
        assert_eq!(after_move(links, from, to, &[]), links);
        assert_eq!(after_move(links, from, to, &["--accept-guesses"]), guessed);
    }
}

#[test]
fn a_repaired_absolute_link_keeps_its_view_and_is_escaped() {
    let readme = "[a](OWN/blame/main/docs/README.md#L3) [b](OWN/raw/main/docs/README.md#L9) \
                  [c](OWN/blob/main/docs/README.md#my-knot) [d](OWN/blame/main/docs/README.md#L9)";
    let fixed = "[a](OWN/blame/main/Q%26A%20é.md#L3) [b](OWN/raw/main/Q%26A%20é.md#L9) \
                 [c](OWN/blob/main/Q%26A%20é.md#my%20knot) [d](OWN/blame/main/docs/README.md#L9)";
    assert_eq!(after_move(readme, "docs/README.md", "Q&A é.md", &["--accept-guesses"]), fixed);
}

#[test]
fn a_repaired_bare_url_does_not_end_in_punctuation() {
    let readme = "See OWN/tree/main/docs now.";
    assert_eq!(after_move(readme, "docs", "_docs_", &[]), "See OWN/tree/main/_docs%5F now.");
}

#[test]
fn a_dead_line_is_not_taken_for_a_heading() {
    let readme = "[a](a.md?plain=1#L30) [b](https://github.com/kites/kit/blame/main/a.md#L30)";
    let project = repository(&[("README.md", readme), ("a.md", "## L30\n")]);
    assert_eq!(project.run(&["fix", "--markdown", "--accept-guesses"]).status, 1);
    assert_eq!(project.read("README.md"), readme);
}

#[test]
fn a_diff_starts_at_the_directory_that_holds_its_files() {
    let project = repository(&[("README.md", "[a](docs/A.md)\n"), ("docs/a.md", "[a](A.md)\n")]);
    let mut from_below = project.command(&["fix", "--markdown", "--diff"]);
    let output = from_below.current_dir(project.path("docs")).output().unwrap();
    project.write("links.patch", output.stdout).git(&["apply", "links.patch"]);
    assert_eq!(check(&project, &["--markdown"]).status, 0);
}

#[test]
fn since_says_what_to_do_about_a_revision_that_is_absent() {
    let project = repository(&[("README.md", "")]);
    project.commit_all().write("README.md", "a").commit_all();
    for revision in ["--since=gone", "--since=--output=x"] {
        project.run(&["check", "--markdown", revision]).assert_refused("no such revision");
    }
    project.git(&["clone", "--depth", "1", "--no-local", ".", "shallow"]);
    let run = project.run(&["check", "--markdown", "shallow", "--since", "HEAD~1"]);
    run.assert_refused("fetch-depth: 0");
}
