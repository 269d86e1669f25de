//! The runner process.
//!
//! One thread calls the game. A second reads the host's messages, and so notices if the host exits,
//! even while the game is stuck. The main thread waits to report a crash.
//!
//! Making a backtrace is slow. So [`ToHost::Tracing`] is sent before each one, to tell the host that the
//! delay is not a hang.

use std::fs::File;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;
use host_core::game::panics::{self, PanicReport};
use host_core::game::{CallbackList, Fault};
use host_wire::{FromHost, ToHost, ToRunner};
use serde_bytes::ByteBuf;

use super::explain;
use super::loaded::{self, Loaded};
use crate::{os, stack};

/// Runs one library until the host has no more use for it.
pub fn serve() -> Result<ExitCode> {
    let channel = os::runner_channel()?;
    *to_host() = Some(channel.writer);
    let crashes = os::CrashWatch::start()?;
    os::on_exit(report_exit);
    let _ = panics::LISTENER.set(|report| match report {
        PanicReport::Panicking => send(&ToHost::Tracing),
        // A thread that the game has started has panicked.
        PanicReport::Stray(fault) => fail(fault),
    });

    let (to_game, from_host) = mpsc::channel();
    thread::spawn(move || read_from_host(channel.reader, &to_game));
    // This thread only loads the library, so its stack needs no room for the game's state.
    on_game_thread(stack::size_for(0), move || load(from_host));

    // This blocks until the game crashes, or until the host asks where the game is stuck.
    let stop = crashes.wait()?;
    send(&ToHost::Tracing);
    fail(explain::fault_of(&stop))
}

/// Passes the host's messages to the game's thread, and ends the process when the host has gone.
fn read_from_host(reader: File, to_game: &Sender<ToRunner<'static>>) {
    let mut from_host = FromHost::new(reader);
    loop {
        match from_host.receive() {
            // The host asks where the game is stuck. A stuck thread reads no messages, so this
            // interrupts it instead.
            Ok(ToRunner::Locate) => os::locate_game_thread(),
            Ok(message) => {
                let _ = to_game.send(message);
            }
            Err(_) => os::exit_now(),
        }
    }
}

/// Runs `code` on a new thread. The thread never ends, so that it can always be interrupted to find
/// out where the game is.
fn on_game_thread(stack_size: usize, code: impl FnOnce() + Send + 'static) {
    let thread = thread::Builder::new()
        .name("game".to_owned())
        .stack_size(stack_size);
    let started = thread.spawn(move || {
        os::watch_game_thread(stack_size);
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

/// Loads the library that the host names, and starts the thread that serves the calls.
fn load(from_host: Receiver<ToRunner<'static>>) {
    let Ok(ToRunner::Load { library, is_quick }) = from_host.recv() else {
        os::exit_now()
    };
    let (entries, described) = loaded::open(library.as_ref()).unwrap_or_else(|fault| fail(fault));
    let layout = loaded::check(&described).unwrap_or_else(|fault| fail(fault));
    // Only now is the state's size known, and with it how much stack the calls need. A stack cannot
    // grow, so the calls get a new thread.
    let stack_size = if is_quick {
        stack::size_for_quick_library(layout.size())
    } else {
        stack::size_for(layout.size())
    };
    on_game_thread(stack_size, move || {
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
        match game.call(request, &mut ask) {
            Ok(result) => send(&ToHost::Done(result)),
            Err(fault) => fail(fault),
        }
    }
}

/// Tells the host where the game has called `exit`.
extern "C" fn report_exit() {
    send(&ToHost::Tracing);
    let mut stack = Vec::new();
    backtrace::trace(|frame| {
        stack.push(frame.ip().addr());
        // The trace goes on for as long as this is true.
        stack.len() < os::MAX_FRAMES
    });
    send(&ToHost::Exiting(explain::look_up(&stack)));
}

fn send(message: &ToHost) {
    if let Some(writer) = to_host().as_mut() {
        let _ = message.send(writer);
    }
}

/// The channel to the host. It is a static, since the handlers of panics and of `exit` have no
/// other way to reach it.
fn to_host() -> MutexGuard<'static, Option<File>> {
    static WRITER: Mutex<Option<File>> = Mutex::new(None);
    WRITER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reports a fault to the host, and ends the process.
fn fail(fault: Fault) -> ! {
    send(&ToHost::Failed(fault));
    os::exit_now()
}
