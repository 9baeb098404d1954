//! An output file is replaced whole or left as it was.

use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::project::Project;

/// Its graph is larger than a pipe's buffer.
fn large() -> Project {
    Project::with_page(&"<a href=no></a>".repeat(5000))
}

fn files(project: &Project) -> Vec<String> {
    let mut names: Vec<_> = project
        .path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_status() {
    let project = large();
    let mut child = project
        .command(&["check", "public", "--format", "json", "--site-url", "/"])
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn a_full_disk_leaves_the_earlier_file() {
    let project = large();
    project.write("graph.json", "earlier");
    let script = format!(
        "trap '' XFSZ; ulimit -f 8; exec '{}' graph public -o graph.json",
        env!("CARGO_BIN_EXE_linkproof")
    );
    let output =
        Command::new("sh").args(["-c", &script]).current_dir(project.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("error: cannot write graph.json: "));
    assert_eq!((output.status.code(), &*project.read("graph.json")), (Some(2), "earlier"));
    assert_eq!(files(&project), ["graph.json", "public"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_leaves_the_earlier_file_and_nothing_else() {
    let project = large();
    project.write("report.txt", "earlier");
    // The report's file is open by the time that the graph blocks on the pipe.
    let mut child =
        project.command(&["check", "public", "--graph", "-", "-o", "report.txt"]).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(project.read("report.txt"), "earlier");
    assert_eq!(files(&project), ["public", "report.txt"]);
}

#[test]
fn a_place_that_cannot_be_written_is_refused() {
    large()
        .check(&["--graph", "nowhere/graph.json"])
        .assert_refused("cannot write nowhere/graph.json");
    large().check(&["--output", "public"]).assert_refused("cannot write public");
}

#[test]
fn a_link_a_mode_and_a_device_stay_what_they_are() {
    let project = Project::with_page("");
    project.write("real.txt", "");
    std::fs::set_permissions(project.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.txt", project.path("link.txt")).unwrap();
    assert_eq!(project.check(&["-o", "link.txt", "--graph", "/dev/null"]).status, 0);
    assert!(project.read("real.txt").starts_with("No broken links"));
    assert_eq!(project.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read("/dev/null").unwrap(), b"");
}
