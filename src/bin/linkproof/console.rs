//! Standard error: notices, errors and the progress bar.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use linkproof::report::plain;
use linkproof::site::Progress;

const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(80);

pub(crate) fn notice(text: &str) {
    say("note", AnsiColor::Blue, text);
}

pub(crate) fn error(text: &str) {
    say("error", AnsiColor::Red, text);
}

fn say(label: &str, colour: AnsiColor, text: &str) {
    let style = Style::new().fg_color(Some(colour.into())).bold();
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", plain(text));
}

/// Runs `work`, with a bar on a terminal if it takes long enough to need one.
pub(crate) fn with_progress<T>(
    label: &'static str,
    progress: &Progress,
    work: impl FnOnce() -> T,
) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let is_working = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_working(BAR_DELAY) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}");
            let bar = ProgressBar::new(0)
                .with_style(style.expect("the template is well-formed"))
                .with_message(label);
            while is_working(BAR_INTERVAL) {
                bar.set_length(progress.total.load(Relaxed) as u64);
                bar.set_position(progress.done.load(Relaxed) as u64);
            }
            bar.finish_and_clear();
        });
        work()
    })
}
