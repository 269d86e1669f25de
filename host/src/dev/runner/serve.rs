//! The runner process.
//!
//! One thread calls the game. A second reads the host's orders, and so sees the host go even while
//! the game is stuck. The main thread waits to report a crash.

use std::fs::File;
use std::io::{BufReader, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use serde_bytes::ByteBuf;

use super::loaded::{self, Loaded};
use super::wire::{self, Order, Report};
use crate::game::panics::{self, News};
use crate::game::{CallList, Fault, FaultKind, Frame};
use crate::os::{self, Cause, Stop};
use crate::stack;

static TO_HOST: Mutex<Option<File>> = Mutex::new(None);

/// Runs one library until the host has no more use for it.
pub fn serve() -> Result<ExitCode> {
    let (from_host, to_host) = os::runner_channel()?;
    *TO_HOST.lock().unwrap_or_else(PoisonError::into_inner) = Some(to_host);
    let crashes = os::CrashWatch::start()?;
    os::on_exit(exiting);
    let _ = panics::LISTENER.set(|news| match news {
        News::Panicking => send(&Report::Tracing),
        News::Stray(fault) => fail(fault),
    });

    let orders = read_orders(from_host);
    on_game_thread(stack::size_for(0), move || load(orders));
    let stop = crashes.wait()?;
    send(&Report::Tracing);
    fail(explain(&stop))
}

fn read_orders(channel: File) -> Receiver<Order<'static>> {
    let (sender, orders) = mpsc::channel();
    let (mut channel, mut buffer) = (BufReader::new(channel), Vec::new());
    thread::spawn(move || {
        loop {
            match wire::read(&mut channel, &mut buffer) {
                Ok(Order::Locate) => os::stop_game_thread(),
                Ok(order) => drop(sender.send(order)),
                Err(_) => os::exit_now(),
            }
        }
    });
    orders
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

fn load(orders: Receiver<Order<'static>>) {
    let Ok(Order::Load(library)) = orders.recv() else {
        os::exit_now()
    };
    let (entries, described) = loaded::open(library.as_ref()).unwrap_or_else(|fault| fail(fault));
    let size = loaded::check(&described)
        .unwrap_or_else(|fault| fail(fault))
        .size();
    on_game_thread(stack::size_for(size), move || {
        send(&Report::Ready(described));
        obey(Loaded::new(entries, size), &orders);
    });
}

fn obey(mut game: Loaded, orders: &Receiver<Order>) {
    let mut ask = |question: &CallList| {
        send(&Report::Asked(question.clone()));
        match orders.recv() {
            Ok(Order::Answer(answer)) => answer.map(ByteBuf::into_vec),
            _ => None,
        }
    };
    let mut buffer = Vec::new();
    while let Ok(Order::Call(request)) = orders.recv() {
        let reply = game
            .call(request, &mut ask)
            .unwrap_or_else(|fault| fail(fault));
        send_by(&Report::Done(reply), &mut buffer);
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
    send(&Report::Tracing);
    let mut stack = Vec::new();
    backtrace::trace(|frame| {
        stack.push(frame.ip().addr());
        stack.len() < 128
    });
    send(&Report::Exiting(look_up(&stack)));
}

fn look_up(stack: &[usize]) -> Vec<Frame> {
    let mut frames = Vec::new();
    for &address in stack {
        backtrace::resolve(address as *mut _, |symbol| {
            let place = symbol.filename().zip(symbol.lineno());
            frames.push(Frame {
                function: symbol
                    .name()
                    .map_or_else(String::new, |name| format!("{name:#}")),
                location: place.map_or_else(String::new, |(file, line)| {
                    format!("{}:{line}", file.display())
                }),
            });
        });
    }
    frames
}

fn send(report: &Report) {
    send_by(report, &mut Vec::new());
}

fn send_by(report: &Report, buffer: &mut Vec<u8>) {
    wire::encode(report, buffer);
    if let Some(channel) = &mut *TO_HOST.lock().unwrap_or_else(PoisonError::into_inner) {
        let _ = channel.write_all(buffer);
    }
    wire::recycle(buffer);
}

fn fail(fault: Fault) -> ! {
    send(&Report::Failed(fault));
    os::exit_now()
}
