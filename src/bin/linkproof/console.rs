//! Standard error: notices, errors and the progress bar.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use linkproof::{Notice, Observer, Progress, Stage};
use linkproof_report::plain;

const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(80);

/// Prints a run's notices, and on a terminal a bar for each stage that takes long enough.
#[derive(Default)]
pub(crate) struct Console {
    /// Dropping the sender stops the thread that draws the bar.
    bar: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Observer for Console {
    fn notice(&mut self, notice: &Notice) {
        note(&notice.to_string());
    }

    fn stage_started(&mut self, stage: Stage, progress: Arc<Progress>) {
        if stderr().is_terminal() {
            let (sender, receiver) = mpsc::channel();
            self.bar = Some((sender, thread::spawn(move || draw_bar(stage, &progress, &receiver))));
        }
    }

    fn stage_ended(&mut self) {
        if let Some((sender, thread)) = self.bar.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

pub(crate) fn note(text: &str) {
    print("note", AnsiColor::Blue, text);
}

pub(crate) fn error(text: &str) {
    print("error", AnsiColor::Red, text);
}

fn print(label: &str, colour: AnsiColor, text: &str) {
    let style = Style::new().fg_color(Some(colour.into())).bold();
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", plain(text));
}

fn draw_bar(stage: Stage, progress: &Progress, stop: &Receiver<()>) {
    let is_running_after = |wait| stop.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(BAR_DELAY) {
        return;
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}");
    let bar = ProgressBar::new(0)
        .with_style(style.expect("the template is well-formed"))
        .with_message(stage.label());
    while is_running_after(BAR_INTERVAL) {
        bar.set_length(progress.total.load(Relaxed) as u64);
        bar.set_position(progress.done.load(Relaxed) as u64);
    }
    bar.finish_and_clear();
}
