//! The runner process.
//!
//! One thread calls the game. A second reads the host's messages, and so sees the host go even while
//! the game is stuck. The main thread waits to report a crash.

use std::fs::File;
use std::io::BufReader;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use serde_bytes::ByteBuf;

use super::loaded::{self, Loaded};
use super::wire::{self, ToHost, ToRunner};
use crate::os::{self, Cause, Stop};
use crate::stack;
use host_core::game::panics::{self, PanicReport};
use host_core::game::{CallbackList, Fault, FaultKind, StackFrame};

static TO_HOST: Mutex<Option<File>> = Mutex::new(None);

/// Runs one library until the host has no more use for it.
pub fn serve() -> Result<ExitCode> {
    let (channel, to_host) = os::runner_channel()?;
    *TO_HOST.lock().unwrap_or_else(PoisonError::into_inner) = Some(to_host);
    let crashes = os::CrashWatch::start()?;
    os::on_exit(exiting);
    let _ = panics::LISTENER.set(|report| match report {
        PanicReport::Panicking => send(&ToHost::Tracing),
        PanicReport::Stray(fault) => fail(fault),
    });

    let from_host = read_from_host(channel);
    on_game_thread(stack::size_for(0), move || load(from_host));
    let stop = crashes.wait()?;
    send(&ToHost::Tracing);
    fail(explain(&stop))
}

fn read_from_host(channel: File) -> Receiver<ToRunner<'static>> {
    let (sender, from_host) = mpsc::channel();
    let (mut channel, mut buffer) = (BufReader::new(channel), Vec::new());
    thread::spawn(move || {
        loop {
            match wire::read(&mut channel, &mut buffer) {
                Ok(ToRunner::Locate) => os::stop_game_thread(),
                Ok(message) => drop(sender.send(message)),
                Err(_) => os::exit_now(),
            }
        }
    });
    from_host
}

/// Runs `code` on a thread that then stays, so that it can always be asked where it is.
fn on_game_thread(stack: usize, code: impl FnOnce() + Send + 'static) {
    let thread = thread::Builder::new()
        .name("game".to_owned())
        .stack_size(stack);
    let started = thread.spawn(move || {
        os::watch_game_thread(stack);
        code();
        loop {
            thread::park();
        }
    });
    if let Err(error) = started {
        fail(Fault::crash(format!(
            "cannot start the game's thread: {error}"
        )));
    }
}

fn load(from_host: Receiver<ToRunner<'static>>) {
    let Ok(ToRunner::Load(library)) = from_host.recv() else {
        os::exit_now()
    };
    let (entries, described) = loaded::open(library.as_ref()).unwrap_or_else(|fault| fail(fault));
    let layout = loaded::check(&described).unwrap_or_else(|fault| fail(fault));
    on_game_thread(stack::size_for(layout.size()), move || {
        send(&ToHost::Ready(described));
        serve_calls(Loaded::new(entries), &from_host);
    });
}

fn serve_calls(mut game: Loaded, from_host: &Receiver<ToRunner>) {
    let mut ask = |question: &CallbackList| {
        send(&ToHost::Asked(question.clone()));
        match from_host.recv() {
            Ok(ToRunner::Answer(answer)) => answer.map(ByteBuf::into_vec),
            _ => None,
        }
    };
    while let Ok(ToRunner::Call(request)) = from_host.recv() {
        let result = game
            .call(request, &mut ask)
            .unwrap_or_else(|fault| fail(fault));
        send(&ToHost::Done(result));
    }
}

fn explain(stop: &Stop) -> Fault {
    let frames = look_up(&stop.stack);
    let is_in = |name: &str| frames.iter().any(|it| it.function.contains(name));
    let fault = match (stop.cause, panics::last()) {
        (Cause::Asked, _) => Fault::new(FaultKind::Hang, ""),
        (Cause::StackOverflow, _) => Fault::crash("stack overflow"),
        (Cause::Abort, _) if is_in("alloc_error") || is_in("rust_oom") => {
            Fault::crash("out of memory: an allocation failed")
        }
        (Cause::Abort, Some(panic)) if is_in("panic") => {
            return Fault {
                kind: FaultKind::Crash,
                ..panic
            };
        }
        (Cause::Abort, _) => Fault::crash("the game aborted (SIGABRT)"),
        (Cause::Other(cause), _) => Fault::crash(cause),
    };
    fault.traced(frames)
}

extern "C" fn exiting() {
    send(&ToHost::Tracing);
    let mut stack = Vec::new();
    backtrace::trace(|frame| {
        stack.push(frame.ip().addr());
        stack.len() < 128
    });
    send(&ToHost::Exiting(look_up(&stack)));
}

fn look_up(stack: &[usize]) -> Vec<StackFrame> {
    let mut frames = Vec::new();
    for &address in stack {
        backtrace::resolve(address as *mut _, |symbol| {
            let place = symbol.filename().zip(symbol.lineno());
            let location = place.map(|(file, line)| format!("{}:{line}", file.display()));
            let function = symbol.name().map(|name| format!("{name:#}"));
            frames.push(StackFrame {
                function: function.unwrap_or_default(),
                location: location.unwrap_or_default(),
            });
        });
    }
    frames
}

fn send(report: &ToHost) {
    if let Some(channel) = &mut *TO_HOST.lock().unwrap_or_else(PoisonError::into_inner) {
        let _ = wire::write(report, channel);
    }
}

fn fail(fault: Fault) -> ! {
    send(&ToHost::Failed(fault));
    os::exit_now()
}
