//! The host's handle on a runner: it makes calls, and finds out why one does not return.
//!
//! The two processes exchange messages over a *channel*, which is separate from what the runner prints.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use host_core::game::{Call, CallbackList, Described, Fault, FaultKind, StackFrame};
use host_wire::{CallResult, Connection, Received, Request, ToHost, ToRunner};
use serde_bytes::ByteBuf;

use super::hang_timer::{HangTimer, SLICE, TIME_TO_TRACE};
use super::library::Library;
use super::reaper::{Remains, wait_until};
use super::{debugger, output};
use crate::dev::terminal::Stream;
use crate::os;

/// How long a runner may take to react when it is asked where the game is stuck. It gets the same
/// time to exit once its channel has closed.
const TIME_TO_REACT: Duration = Duration::from_millis(500);

/// Most calls are over sooner than a thread could go to sleep and be woken. So the host busy-waits
/// this long for a reply before it sleeps.
const TIME_AWAKE: Duration = Duration::from_micros(400);

/// What the host does while it waits for the game.
pub trait Waiter {
    /// Answers one of the game's questions.
    fn answer(&mut self, _question: &CallbackList) -> Option<Vec<u8>> {
        None
    }

    /// Called every few milliseconds of a long call. Returns whether to go on waiting.
    fn keep_waiting(&mut self, _waited: Duration) -> bool {
        true
    }
}

/// The waiter for a library that is only being loaded. It answers nothing, and never gives up.
struct IdleWaiter;

impl Waiter for IdleWaiter {}

/// A runner. Dropping this ends it.
pub struct Process {
    /// `None` once the process has exited and its exit status has been read.
    child: Option<Child>,
    /// The library is held here so that its file stays until the runner has gone.
    library: Option<Arc<Library>>,
    connection: Connection,
    /// The threads that pass on what the runner prints.
    printers: Vec<JoinHandle<()>>,
    is_muted: Arc<AtomicBool>,
    /// How long a call may take before it counts as hung. Zero means no limit.
    hang_timeout: Duration,
    /// The backtrace of the game's call to `exit`. Empty if there has been no such call.
    exit_stack: Vec<StackFrame>,
    /// Whether the last `draw` took more than [`TIME_AWAKE`].
    was_last_draw_long: bool,
}

impl Process {
    /// Starts a runner, with no library yet.
    pub fn start(runner: &Path, hang_timeout: Duration) -> Result<Self, Fault> {
        // Threads take turns to start processes, so that no process inherits another's pipes.
        let _turn = os::lock_spawning();
        let mut command = Command::new(runner);
        command.arg("--runner");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, channel) = os::spawn_runner(command)
            .map_err(|error| Fault::crash(format!("cannot start a runner: {error}")))?;
        let is_muted = Arc::<AtomicBool>::default();
        let mut printers = Vec::new();
        if let Some(stdout) = child.stdout.take() {
            printers.push(output::forward(stdout, Stream::Out, is_muted.clone()));
        }
        if let Some(stderr) = child.stderr.take() {
            printers.push(output::forward(stderr, Stream::Error, is_muted.clone()));
        }
        Ok(Self {
            child: Some(child),
            library: None,
            connection: Connection::start(channel.reader, channel.writer),
            printers,
            is_muted,
            hang_timeout,
            exit_stack: Vec::new(),
            was_last_draw_long: false,
        })
    }

    /// Drops all that the runner prints from now on.
    pub fn mute(&self) {
        self.is_muted.store(true, SeqCst);
    }

    /// Has the runner load a library, and waits for it to describe that library.
    pub fn load(&mut self, library: &Arc<Library>) -> Result<Described, Fault> {
        self.library = Some(library.clone());
        self.connection.send(&ToRunner::Load {
            library: library.path().into(),
            is_quick: library.twin.is_some(),
        });
        let timer = HangTimer::for_load(self.hang_timeout);
        let reply = self.wait(timer, TIME_AWAKE, &mut IdleWaiter)?;
        match reply {
            ToHost::Ready(described) => Ok(described),
            _ => Err(out_of_turn()),
        }
    }

    /// Has the runner make one call, and waits for the result. The larger `state_size` is, the longer
    /// the call may take before it counts as hung.
    pub fn call(
        &mut self,
        request: Request,
        state_size: usize,
        waiter: &mut dyn Waiter,
    ) -> Result<CallResult, Fault> {
        let began = Instant::now();
        let is_draw = matches!(request.call, Call::Draw(_));
        // Busy-waiting through a long `draw` would only slow the runner, which may be on the same
        // CPU core.
        let time_awake = if is_draw && self.was_last_draw_long {
            Duration::ZERO
        } else {
            TIME_AWAKE
        };
        self.connection.send(&ToRunner::Call(request));
        let timer = HangTimer::for_call(self.hang_timeout, state_size);
        let reply = self.wait(timer, time_awake, waiter)?;
        if is_draw {
            self.was_last_draw_long = began.elapsed() > TIME_AWAKE;
        }
        match reply {
            ToHost::Done(result) => Ok(result),
            _ => Err(out_of_turn()),
        }
    }

    /// Returns the fault, if the runner has had one between calls.
    pub fn take_fault(&mut self) -> Option<Fault> {
        let received = match self.connection.try_receive() {
            Ok(received) => received,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => return Some(self.explain_death()),
        };
        match self.reply_in(received) {
            Ok(None) => None,
            Ok(Some(_)) => Some(out_of_turn()),
            Err(fault) => Some(fault),
        }
    }

    /// Waits for the reply that ends a call, and answers questions meanwhile. It busy-waits up to
    /// `time_awake` for each message, and then sleeps for at most one [`SLICE`] of time.
    fn wait(
        &mut self,
        mut timer: HangTimer,
        time_awake: Duration,
        waiter: &mut dyn Waiter,
    ) -> Result<ToHost, Fault> {
        let mut checked_at = Instant::now();
        loop {
            let began = Instant::now();
            let received = match self.connection.spin_for_message(time_awake) {
                Some(received) => Ok(received),
                None => self.connection.receive(SLICE),
            };
            timer.add_slice(began.elapsed());

            // The outer `Result` says whether a message has come, and the inner one whether it could
            // be read.
            match received {
                Ok(Ok(ToHost::Tracing)) => timer.allow_for_backtrace(),
                Ok(Ok(ToHost::Asked(question))) => {
                    let answer = waiter.answer(&question).map(ByteBuf::from);
                    self.connection.send(&ToRunner::Answer(answer));
                }
                Ok(received) => {
                    if let Some(reply) = self.reply_in(received)? {
                        return Ok(reply);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.explain_death()),
            }

            // Once in each slice of time, decide whether to give the call up.
            if checked_at.elapsed() >= SLICE {
                if let Some(child) = &self.child {
                    timer.is_debugged = debugger::look_for(child);
                }
                if timer.has_run_out() {
                    return Err(self.locate_hang(timer.waited(), waiter));
                }
                let keeps_waiting = waiter.keep_waiting(timer.waited());
                if !keeps_waiting {
                    return Err(self.locate_hang(timer.waited(), waiter));
                }
                checked_at = Instant::now();
            }
        }
    }

    /// Returns the reply in a message. Fails if the message tells of a fault, or could not be read.
    /// `Tracing` and `Exiting` can come at any time and are not replies, so they give `None`.
    fn reply_in(&mut self, received: Received) -> Result<Option<ToHost>, Fault> {
        match received {
            Ok(ToHost::Tracing) => Ok(None),
            Ok(ToHost::Exiting(stack)) => {
                self.exit_stack = stack;
                Ok(None)
            }
            Ok(ToHost::Failed(fault)) => Err(fault),
            Ok(reply) => Ok(Some(reply)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(Fault::crash(format!(
                "the game's process sent {error} on its channel to the host"
            ))),
            Err(_) => Err(self.explain_death()),
        }
    }

    /// Asks the runner where the game is stuck, and returns the fault to report.
    fn locate_hang(&mut self, waited: Duration, waiter: &mut dyn Waiter) -> Fault {
        let message = format!("it has not returned after {:.1} s", waited.as_secs_f32());
        self.connection.send(&ToRunner::Locate);
        let asked_at = Instant::now();
        let mut patience = TIME_TO_REACT;
        while asked_at.elapsed() < patience {
            match self.connection.receive(SLICE) {
                // The runner's fault says where the game is stuck, but only the host knows for how long.
                Ok(Ok(ToHost::Failed(fault))) if fault.kind == FaultKind::Hang => {
                    return Fault { message, ..fault };
                }
                Ok(Ok(ToHost::Failed(fault))) => return fault,
                // The runner is making a backtrace, which can take a while.
                Ok(Ok(ToHost::Tracing)) => patience = TIME_TO_TRACE,
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {
                    // This only keeps the window alive, since the call has been given up already.
                    waiter.keep_waiting(waited);
                }
            }
        }
        Fault::new(FaultKind::Hang, message)
    }

    /// Finds out why the channel has closed, and returns the reason as a fault.
    fn explain_death(&mut self) -> Fault {
        let Some(status) = self.wait_for_exit() else {
            return Fault::crash("the game closed its channel to the host");
        };
        if let Some(cause) = os::cause_of_death(status) {
            return Fault::crash(cause);
        }
        let message = format!("the game ended its process ({status})");
        let exit_stack = std::mem::take(&mut self.exit_stack);
        Fault::new(FaultKind::Exit, message).traced(exit_stack)
    }

    /// Waits a moment for the runner to exit, and returns its exit status. Returns `None` if it is
    /// still running, or if this function has returned the status before.
    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let child = self.child.as_mut()?;
        let mut status = None;
        wait_until(TIME_TO_REACT, || {
            status = child.try_wait().ok().flatten();
            status.is_some()
        });
        if status.is_some() {
            // Forget the child. Its id may soon belong to another process, which must not be
            // killed.
            self.child = None;
        }
        status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            os::kill_child(child);
        }
        let remains = Remains {
            child: self.child.take(),
            library: self.library.take(),
            printers: std::mem::take(&mut self.printers),
        };
        remains.reap_in_background();
    }
}

fn out_of_turn() -> Fault {
    Fault::crash("the game's process sent a message that the host did not expect")
}
