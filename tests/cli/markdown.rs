//! A repository's Markdown, from the command line. `fixtures/cases/markdown.toml` has the verdicts.

use crate::project::{Project, Run, column};

pub(crate) fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.git(&["init", "--initial-branch", "main"]);
    project.git(&["remote", "add", "origin", "https://github.com/kites/kit.git"]);
    for (path, text) in files {
        project.write(path, text);
    }
    project
}

pub(crate) fn check(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["check", "--format", "json"], args].concat())
}

#[test]
fn a_finding_is_at_its_url_in_the_markdown() {
    let project = repository(&[("docs/a.md", "# Setup\n\nSée [this](#setpu).\n")]);
    let run = check(&project, &["--markdown"]);
    let finding = &run.json()["findings"][0];
    assert_eq!((&finding["line"], &finding["column"]), (&3.into(), &12.into()));
    assert_eq!(finding["url"], "/docs/a.md#setpu");
    assert_eq!(finding["suggestion"]["href"], "#setup");
    for format in ["text", "short", "github", "gitlab", "sarif", "junit", "markdown", "html"] {
        let run = project.run(&["check", "--markdown", "--format", format]);
        assert_eq!(run.status, 1, "{format}: {}", run.stderr);
        assert!(format == "html" || run.stdout.contains("docs/a.md"), "{format}: {}", run.stdout);
    }
}

#[test]
fn paths_choose_the_files_to_check() {
    let dead = "[a](gone.md) [b](/c.md#c)";
    let project = repository(&[("a.md", dead), ("b/b.md", dead), ("b.md", dead), ("c.md", "# C")]);
    assert_eq!(check(&project, &["a.md", "b/b.md"]).findings("path"), ["a.md", "b/b.md"]);
    let run = check(&project, &["--markdown", "b"]);
    assert_eq!(run.findings("path"), ["b/b.md"]);
    assert_eq!(run.json()["summary"]["pages"], 1);

    let mut from_below = project.command(&["check", "b.md", "--format", "short"]);
    let output = from_below.current_dir(project.path("b")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("b.md:1:5"), "{output:?}");
}

#[test]
fn a_path_that_cannot_be_checked_is_refused() {
    let project = repository(&[(".gitignore", "out.md"), ("out.md", ""), ("src/a.c", "")]);
    project.run(&["check", "gone.md"]).assert_refused("gone.md");
    project.run(&["check", "out.md"]).assert_refused("git ignores it");
    project.run(&["check", "--markdown", "src/a.c"]).assert_refused("it is not Markdown");
    project.run(&["check", "--markdown"]).assert_refused("found no Markdown");
    project.run(&["check", "--markdown", "https://a:b@site.test/"]).assert_refused("not URLs");
    project
        .run(&["check", "--markdown", "--site-url", "/a/"])
        .assert_refused("--site-url describes");
    project.run(&["check", "src", "src"]).assert_refused("--markdown");
}

#[test]
fn only_what_git_would_publish_is_a_target() {
    let project = repository(&[
        ("README.md", "[a](built.txt) [b](deleted.txt) [c](new.txt) [d](forced.txt)"),
        (".gitignore", "built.txt\nforced.txt\n"),
        ("built.txt", ""),
        ("forced.txt", ""),
        ("deleted.txt", ""),
    ]);
    project.git(&["add", "--force", "forced.txt"]).commit_all().write("new.txt", "");
    std::fs::remove_file(project.path("deleted.txt")).unwrap();
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["built.txt", "deleted.txt"]);
}

#[test]
fn a_change_to_a_clean_checkout_is_seen_at_any_depth() {
    for added in ["new.txt", "a/b/new.txt", "a/new/new.txt", "a/b/was-a-file/new.txt"] {
        let project =
            repository(&[("README.md", &format!("[a]({added})")), ("a/b/was-a-file", "")]);
        assert_eq!(check(project.commit_all(), &["--markdown"]).findings("href"), [added]);
        std::fs::remove_file(project.path("a/b/was-a-file")).unwrap();
        assert_eq!(check(project.write(added, ""), &["--markdown"]).status, 0, "{added}");
    }
}

#[test]
fn a_finding_has_its_place_and_its_repair_whether_or_not_its_url_has_escapes() {
    for (written, href) in [("My_Kite.md", "My_Kite.md"), (r"My\_Kite.md", "My_Kite.md")] {
        let readme = format!("[a](my_kite.md)\n\nPlain prose.\n\n[b]({written})");
        let project = repository(&[("README.md", &readme), ("my_kite.md", "")]);
        let report = check(&project, &["--markdown"]).json();
        let finding = &report["findings"][0];
        assert_eq!((&finding["href"], &finding["line"]), (&href.into(), &5.into()));
        assert_eq!(finding["source"]["end"]["column"], 5 + written.len());
        assert_eq!(report["summary"]["repairable"], 1);
    }
}

#[test]
fn the_graph_has_the_findings_of_a_check() {
    let readme = r"[a](docs\a.md) [b](docs/A.md?x\y) [c](/../docs/a.md) <img src=A.png> [d](#no)";
    let project = repository(&[("README.md", readme), ("docs/a.md", ""), ("a.png", "")]);
    let findings = check(&project, &["--markdown"]).json()["findings"].take();
    assert_eq!(findings.as_array().unwrap().len(), 5);
    assert_eq!(project.run(&["graph", "--markdown"]).json()["findings"], findings);
}

#[test]
fn a_directory_outside_git_is_checked_whole() {
    let project = Project::empty();
    project.write("README.md", "[a](docs) [b](gone.md)").write("docs/a.txt", "");
    project.write("node_modules/x/README.md", "[a](lost.md)");
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["gone.md"]);
    project.run(&["check", "--markdown", "--since", "main"]).assert_refused("not a git repository");
}

#[test]
fn a_sparse_checkout_gives_no_false_error() {
    let own = "https://github.com/kites/kit/blob/main/far";
    let readme = format!("[a](far/a.md#x) [b](far/a.c#L9) [c]({own}/a.md#x) [d](far/gone.md)");
    let project = repository(&[("README.md", &readme), ("far/a.md", "[a](gone)"), ("far/a.c", "")]);
    project.commit_all().git(&["sparse-checkout", "set", "near"]);
    let run = check(&project, &["--markdown"]);
    assert_eq!(run.findings("href"), ["far/gone.md"]);
    assert!(run.stderr.contains("skipped 1 Markdown file that this sparse"), "{}", run.stderr);
}

#[test]
fn a_file_that_git_skips_is_checked_if_it_is_there() {
    let project = repository(&[("README.md", "[a](gone.md)"), ("b.md", "")]);
    project.commit_all().git(&["update-index", "--skip-worktree", "README.md"]);
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["gone.md"]);
}

#[test]
fn a_tracked_file_that_became_a_directory_is_not_read() {
    let project = repository(&[("README.md", "[a](a.md) [b](b.md)"), ("a.md", ""), ("b.md", "")]);
    project.commit_all();
    for name in ["a.md", "b.md"] {
        std::fs::remove_file(project.path(name)).unwrap();
        std::fs::create_dir(project.path(name)).unwrap();
    }
    let run = check(project.write("a.md/inside.txt", ""), &["--markdown"]);
    assert_eq!((run.status, run.findings("href")), (1, vec!["b.md".to_owned()]));
}

#[test]
fn a_footnote_is_checked_only_if_it_is_shown() {
    let readme = "[^early]: [a](a.md)\n\nText[^Early][^late].\n\n[^unused]: [b](b.md)\n\n    \
                  [c][label]\n\n[d](d.md)\n\n[^late]: [e](e.md)\n\n[label]: c.md\n";
    let project = repository(&[("README.md", readme)]);
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["a.md", "d.md", "e.md"]);
}

#[test]
fn a_footnote_is_found_as_the_parser_finds_it() {
    let readme = "Text[^Straße][^inner] [a](#hidden)\n\n[^STRASSE]: [b](b.md)\n\n\
                  [^unused]: [c][undefined] <a name=hidden></a>\n\n    > [^inner]: [d](d.md)\n\n    \
                  [e](e.md)\n";
    let project = repository(&[("README.md", readme)]);
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["#hidden", "b.md", "d.md"]);
}

#[test]
fn a_file_has_one_name_from_any_working_directory() {
    let project = repository(&[("README.md", "[a](docs/a.md) [b](no)"), ("docs/a.md", "[a](#no)")]);
    for args in [&["check", "--markdown"][..], &["inbound", "--markdown", "a.md"]] {
        let output = project.command(args).current_dir(project.path("docs")).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains("../README.md:1:") && text.contains("a.md:1:5"), "{text}");
        assert!(!text.contains("../docs") && !text.contains("built into"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_never_read() {
    let outside = Project::empty();
    outside.write("secret.md", "# Secret\n\n[hunter2](hunter2)\n");
    for project in [repository(&[]), Project::empty()] {
        project.write("README.md", "[a](s.md#secrte) [b](s.txt#L9) [c](linked/secret.md#secrte)");
        for (name, target) in [("s.md", "secret.md"), ("s.txt", "secret.md"), ("linked", "")] {
            std::os::unix::fs::symlink(outside.path(target), project.path(name)).unwrap();
        }
        let run = project.run(&["graph", "--markdown"]);
        assert_eq!(column(&run.json()["pages"], "path"), ["README.md"]);
        assert!(!run.findings("rule").contains(&"missing-anchor".to_owned()), "{}", run.stdout);
    }
}

#[cfg(unix)]
#[test]
fn a_tracked_directory_that_became_a_symbolic_link_is_not_read() {
    let outside = Project::empty();
    outside.write("deep/a.md", "[hunter2](hunter2)\n");
    let project = repository(&[("README.md", "[a](docs/deep/a.md)"), ("docs/deep/a.md", "")]);
    project.git(&["add", "."]);
    std::fs::remove_dir_all(project.path("docs")).unwrap();
    std::os::unix::fs::symlink(outside.path(""), project.path("docs")).unwrap();
    assert_eq!(check(&project, &["--markdown"]).findings("href"), ["docs/deep/a.md"]);
}

#[test]
fn a_huge_file_is_refused_and_the_others_are_checked() {
    let project =
        repository(&[("huge.md", &"a".repeat(17 << 20)), ("a.md", "[a](huge.md#x) [b](c)")]);
    let run = check(&project, &["--markdown"]);
    assert_eq!((run.status, run.findings("href")), (2, vec!["c".to_owned()]));
    assert!(run.stderr.contains("huge.md") && run.stderr.contains("16 MiB"), "{}", run.stderr);
}

#[test]
fn an_unbuilt_site_is_not_taken_for_markdown() {
    let plain = repository(&[("README.md", "[a](gone.md)")]).run(&["check"]);
    assert!(plain.status == 1 && plain.stderr.contains("no sign of a site"), "{}", plain.stderr);
    let workflow = "jobs:\n  a:\n    steps:\n      - uses: actions/deploy-pages@v4\n";
    for sign in [
        ("package.json", "{}"),
        ("mkdocs.yml", "site_name: Kites"),
        ("netlify.toml", ""),
        (".github/workflows/pages.yml", workflow),
    ] {
        repository(&[("README.md", ""), sign]).run(&["check"]).assert_refused("--markdown");
    }
    repository(&[("README.md", "")]).run(&["check", "."]).assert_refused("--markdown");
}

#[test]
fn one_config_and_one_baseline_serve_a_site_and_its_markdown() {
    let config = "site = 'public'\nmarkdown = ['README.md', 'b.md']\nbaseline = 'known.json'\n";
    let project = repository(&[
        ("linkproof.toml", config),
        ("public/index.html", "<a href=lost.html>a</a>"),
        ("README.md", "[a](gone.md)"),
        ("b.md", "[a](absent.md)"),
        ("other.md", "[a](unasked.md)"),
    ]);
    let runs = [&[][..], &["--markdown"], &["README.md"]];
    for args in runs {
        assert_eq!(check(&project, &[args, &["--update-baseline"]].concat()).status, 0);
    }
    let baseline: serde_json::Value = serde_json::from_str(&project.read("known.json")).unwrap();
    assert_eq!(column(&baseline["entries"], "target"), ["/absent.md", "/gone.md", "/lost.html"]);
    for args in runs {
        let run = check(&project, args);
        assert!(run.status == 0 && run.json().get("fixed").is_none(), "{}", run.stdout);
    }
    project.write("README.md", "");
    assert_eq!(column(&check(&project, &["--markdown"]).json()["fixed"], "target"), ["/gone.md"]);
}

#[test]
fn a_config_can_choose_markdown() {
    let project = repository(&[("README.md", "[a](gone.md)"), ("index.html", "")]);
    for (config, status) in [("markdown = true", 1), ("markdown = false", 0)] {
        project.write("linkproof.toml", config);
        assert_eq!(project.run(&["check"]).status, status, "{config}");
        assert_eq!(project.run(&["check", "."]).status, 0, "{config}");
    }
    project.write("linkproof.toml", "markdown = ['..']");
    project.run(&["check"]).assert_refused("outside the repository");
}

#[test]
fn inbound_lists_the_links_to_a_file() {
    let project =
        repository(&[("README.md", "[a](docs) [b](/docs/README.md#x)"), ("docs/README.md", "")]);
    let run = project.run(&["inbound", "--markdown", "docs/README.md", "--format", "json"]);
    assert_eq!(column(&run.json(), "href"), ["docs", "/docs/README.md#x"]);
}

#[test]
fn a_link_to_the_target_of_a_pull_request_is_checked_in_the_checkout() {
    let project = repository(&[("README.md", "https://github.com/kites/kit/blob/main/gone.md")]);
    project.commit_all().git(&["switch", "--create", "topic"]);
    let status = |variables: &[(&str, &str)]| {
        let mut command = project.command(&["check", "--markdown"]);
        command.envs(variables.iter().copied()).output().unwrap().status.code().unwrap()
    };
    assert_eq!(status(&[]), 0);
    assert_eq!(status(&[("GITHUB_BASE_REF", "main")]), 1);
    assert_eq!(status(&[("GITHUB_BASE_REF", "main"), ("GITHUB_REPOSITORY", "kites/other")]), 0);
}

#[test]
fn a_detached_head_is_on_no_branch_except_in_a_branch_pipeline() {
    let project = repository(&[("README.md", "https://github.com/kites/kit/blob/main/gone.md")]);
    project.commit_all().git(&["switch", "--detach"]);
    let commit = project.read(".git/HEAD");
    let status = |variables: &[(&str, &str)]| {
        let mut command = project.command(&["check", "--markdown"]);
        command.envs(variables.iter().copied()).output().unwrap().status.code().unwrap()
    };
    assert_eq!(status(&[]), 0);
    assert_eq!(status(&[("CI_COMMIT_BRANCH", "main"), ("CI_COMMIT_SHA", "aa11")]), 0);
    assert_eq!(status(&[("CI_COMMIT_BRANCH", "main"), ("CI_COMMIT_SHA", commit.trim())]), 1);
    assert_eq!(status(&[("GITHUB_BASE_REF", "main")]), 1);
}
