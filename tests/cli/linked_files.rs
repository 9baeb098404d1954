//! Symbolic links in a site: they serve files, and they never get a secret read.

use std::os::unix::fs::symlink;

use crate::project::{Project, Run};

const SECRET: &str = "TOKEN=hunter2 <a href=hunter2> url(hunter2)\n";

fn link(project: &Project, path: &str, target: &str) {
    symlink(target, project.path(path)).unwrap();
}

#[track_caller]
fn assert_kept_secret(run: &Run, name: &str) {
    assert!(!run.stdout.contains("hunter2") && !run.stderr.contains("hunter2"), "{}", run.stdout);
    run.assert_refused(name);
}

#[test]
fn a_link_to_another_kind_of_file_outside_the_site_is_refused() {
    let page = "<link rel=manifest href=app.json><link rel=alternate type=application/rss+xml href=feed.xml>";
    for name in [
        "_redirects",
        "_headers",
        "sitemap.xml",
        "robots.txt",
        "CNAME",
        "a.html",
        "a.css",
        "a.svg",
        "app.json",
        "feed.xml",
        "netlify.toml",
    ] {
        let project = Project::with_page(page);
        link(project.write("secret.env", SECRET), &format!("public/{name}"), "../secret.env");
        assert_kept_secret(&project.check(&[]), name);
    }
}

#[test]
fn the_last_link_of_a_chain_decides() {
    let project = Project::with_page("");
    link(project.write("secret.env", SECRET), "sitemap.xml", "secret.env");
    link(&project, "public/sitemap.xml", "../sitemap.xml");
    assert_kept_secret(&project.check(&[]), "sitemap.xml: it is a symbolic link to secret.env");
}

#[test]
fn a_host_config_of_the_project_is_held_to_the_same_rule() {
    let project = Project::with_page("");
    link(project.write("secret.env", SECRET), "netlify.toml", "secret.env");
    assert_kept_secret(&project.check(&[]), "netlify.toml");
    assert_kept_secret(&project.run(&["check"]), "netlify.toml");
}

#[test]
fn a_page_cannot_name_a_secret_as_its_sitemap_or_manifest() {
    for path in ["linked/secret.env", "linked/secret.txt", "secret.env", ".git/config"] {
        for rel in ["sitemap", "manifest", "alternate type=application/atom+xml"] {
            let project = Project::with_page(&format!("<link rel={rel} href={path}>"));
            for file in ["home/secret.env", "home/secret.txt", "public/.git/config"] {
                project.write(file, SECRET);
            }
            link(&project, "public/linked", "../home");
            link(&project, "public/secret.env", "../home/secret.env");
            assert_kept_secret(&project.check(&[]), path);
        }
    }
}

#[test]
fn a_header_rule_cannot_make_a_page_of_a_secret() {
    let project =
        Project::with_site(&[("index.html", ""), ("_headers", "/*\n  Content-Type: text/html")]);
    link(project.write("home/id_rsa", SECRET), "public/linked", "../home");
    assert_kept_secret(&project.check(&[]), "linked/id_rsa");
}

#[test]
fn shared_assets_and_linked_directories_are_checked() {
    let project = Project::with_page(
        "<link rel=stylesheet href=ui.css><a href=notes.pdf></a><a href=v1/a.html#no></a>\
         <link rel=sitemap href=v1/pages.xml><a href=copy.html#top></a>",
    );
    project.write("shared/jquery-ui.min.css", "a{background:url(no.png)}");
    project.write("shared/notes.bin", SECRET).write("shared/v1/a.html", "");
    project.write(
        "shared/v1/pages.xml",
        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'/>",
    );
    project.write("public/page.tmpl", "<a href=gone></a>");
    link(&project, "public/ui.css", "../shared/jquery-ui.min.css");
    link(&project, "public/notes.pdf", "../shared/notes.bin");
    link(&project, "public/v1", "../shared/v1");
    link(&project, "public/copy.html", "page.tmpl");
    let run = project.check_json(&["--allow", "warnings"]);
    assert_eq!(run.findings("href"), ["gone", "v1/a.html#no", "no.png"]);
    assert_eq!(run.status, 1);
}

#[test]
fn a_linked_directory_may_link_to_its_own_parent() {
    let project = Project::with_site(&[
        ("index.html", "<a href=stable/all/v1/a.html></a>"),
        ("docs/v1/a.html", ""),
        ("docs/v2/a.html", ""),
    ]);
    link(&project, "public/stable", "docs/v2");
    link(&project, "public/docs/v2/all", "..");
    assert_eq!(project.check(&[]).status, 0);
}

#[test]
fn what_is_left_out_is_named() {
    let project = Project::with_page("");
    link(&project, "public/up", "..");
    link(&project, "public/a.html", "nowhere.html");
    link(&project, "public/b.html", "b.html");
    link(&project, "public/null.html", "/dev/null");
    let run = project.check(&[]);
    for notice in [
        "up is a symbolic link to a directory above the site, so it is left out\n",
        "a.html is a symbolic link to nowhere.html, which does not exist, so it is left out, with 1 more",
        "null.html is not a regular file",
    ] {
        assert!(run.stderr.contains(notice), "{}", run.stderr);
    }
}

#[test]
fn a_long_chain_of_linked_directories_is_refused() {
    let project = Project::with_page("");
    link(&project, "public/next", "../0");
    for index in 0..1000 {
        std::fs::create_dir(project.path(&index.to_string())).unwrap();
        link(&project, &format!("{index}/next"), &format!("../{}", index + 1));
    }
    project.check(&[]).assert_refused("public/next is over the limit of 40 symbolic links");
}

#[test]
fn real_directories_may_be_as_deep_as_the_limit_and_no_deeper() {
    let project = Project::with_page("");
    project.write(&format!("public/{}a.html", "d/".repeat(256)), "<a href=no></a>");
    assert_eq!(project.check(&[]).status, 1);
    for top in ["d", "e", "f"] {
        project.write(&format!("public/{top}/{}a.html", "d/".repeat(256)), "");
    }
    for jobs in ["1", "4"] {
        project.check(&["--jobs", jobs]).assert_refused("public/d is over the limit of 256 levels");
    }
}

#[test]
fn links_that_multiply_are_refused_as_such() {
    let project = Project::with_page("");
    for from in 0..30 {
        project.write(&format!("public/version-{from:04}/a.html"), "");
        for to in 0..30 {
            let path = format!("public/version-{from:04}/version-{to:04}");
            link(&project, &path, &format!("../version-{to:04}"));
        }
    }
    project.check(&[]).assert_refused("200000 directories reached through symbolic links");
}
