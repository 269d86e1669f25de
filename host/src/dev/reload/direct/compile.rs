//! Runs rustc for several crates, each as soon as those that it uses allow.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::rustc_command::RustcCommand;
use crate::dev::reload::compiler::Compiler;

/// How rustc's codes begin for a crate that is missing, or is not the one expected: cargo's business.
const CRATE_ERRORS: [&str; 3] = ["E046", "E0514", "E0786"];

/// One crate to compile.
pub struct Job<'a> {
    pub rustc: &'a RustcCommand,
    pub arguments: Vec<String>,
    /// The jobs that must have got some way first, by their index.
    pub waits_for: Vec<usize>,
}

/// How far a job has got.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    Waiting,
    Started,
    /// Enough for a crate that does not link to start.
    HasMetadata,
    /// Rustc still has its cache to tidy, but nothing need wait for that.
    Linked,
}

/// How a job ended.
pub struct Report {
    pub job: usize,
    pub ending: Ending,
    /// Warnings and errors, as cargo would print them.
    pub text: String,
    pub time: Duration,
}

#[derive(Clone, PartialEq)]
pub enum Ending {
    Built,
    /// There has been a newer save.
    Cancelled,
    /// There are errors in the author's code.
    CodeErrors,
    /// A file of cargo's is gone or has been replaced.
    MissingCrate,
    /// Anything else, with the first that rustc said of it.
    Other(String),
}

/// One line of rustc's JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RustcMessage {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<serde::de::IgnoredAny>,
    rendered: Option<String>,
    emit: String,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

enum News {
    Progress(usize, Progress),
    Ended(Report),
}

/// Runs the jobs until one fails, and tells `linked` of each as soon as its file is written.
pub fn compile_all(
    jobs: &[Job],
    compiler: &Compiler,
    mut linked: impl FnMut(usize),
) -> Vec<Report> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (sender, news) = mpsc::channel();
    let mut progress = vec![Progress::Waiting; jobs.len()];
    let (mut reports, mut running) = (Vec::<Report>::new(), 0);
    thread::scope(|scope| {
        loop {
            let is_ready = |&index: &usize| {
                let needed = match jobs[index].rustc.needs_only_metadata() {
                    true => Progress::HasMetadata,
                    false => Progress::Linked,
                };
                let mut others = jobs[index].waits_for.iter();
                progress[index] == Progress::Waiting && others.all(|&it| progress[it] >= needed)
            };
            let may_start = running < cores && reports.iter().all(|it| it.ending == Ending::Built);
            if let Some(index) = (0..jobs.len()).find(is_ready).filter(|_| may_start) {
                (progress[index], running) = (Progress::Started, running + 1);
                let sender = sender.clone();
                scope.spawn(move || compile(index, &jobs[index], compiler, &sender));
                continue;
            }
            match (running > 0).then(|| news.recv().ok()).flatten() {
                Some(News::Progress(index, reached)) if reached > progress[index] => {
                    progress[index] = reached;
                    (reached == Progress::Linked).then(|| linked(index));
                }
                Some(News::Progress(..)) => {}
                Some(News::Ended(report)) => {
                    reports.push(report);
                    running -= 1;
                }
                None => return reports,
            }
        }
    })
}

fn compile(index: usize, job: &Job, compiler: &Compiler, news: &mpsc::Sender<News>) {
    let (mut text, began) = (String::new(), Instant::now());
    let (mut has_code_errors, mut misses_crate, mut is_linked) = (false, false, false);
    let mut complaint = None;
    let result = compiler.run_rustc(job.rustc, &job.arguments, |line| {
        let message: RustcMessage = serde_json::from_str(&line).unwrap_or(RustcMessage {
            rendered: Some(format!("{line}\n")),
            message: line,
            ..RustcMessage::default()
        });
        let code = message.code.map_or(String::new(), |it| it.code);
        misses_crate |= CRATE_ERRORS.iter().any(|it| code.starts_with(it))
            || message.message.starts_with("extern location");
        has_code_errors |= message.level == "error" && !message.spans.is_empty();
        // Cargo leaves out the closing counts too.
        if message.level.is_empty() || message.level == "failure-note" || !message.spans.is_empty()
        {
            text.extend(message.rendered);
        }
        if message.level != "warning" && !message.message.is_empty() {
            complaint.get_or_insert(message.message);
        }
        let reached = match &*message.emit {
            "metadata" => Progress::HasMetadata,
            "link" => Progress::Linked,
            _ => return,
        };
        is_linked |= reached == Progress::Linked;
        let _ = news.send(News::Progress(index, reached));
    });
    let ending = match result {
        Ok(None) => Ending::Cancelled,
        Ok(Some(true)) if is_linked => Ending::Built,
        Ok(_) if misses_crate => Ending::MissingCrate,
        Ok(_) if has_code_errors => {
            text += &format!("error: could not compile `{}`\n", job.rustc.package());
            Ending::CodeErrors
        }
        Ok(_) => Ending::Other(complaint.unwrap_or_else(|| "rustc gave no reason".to_owned())),
        Err(error) => Ending::Other(format!("cannot start `{}`: {error}", job.rustc.program)),
    };
    let _ = news.send(News::Ended(Report {
        job: index,
        ending,
        text,
        time: began.elapsed(),
    }));
}
