//! The host's handle on a runner. Threads do all the reading and writing, so nothing that a runner
//! does, or fails to do, can block the window.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::library::Library;
use super::output;
use super::wire::{self, CallResult, Request, ToHost, ToRunner};
use crate::dev::terminal::Stream;
use crate::os;
use host_core::game::{Call, CallbackList, Described, Fault, FaultKind, StackFrame};

/// How often the window is kept alive during a long call.
const SLICE: Duration = Duration::from_millis(16);

/// How long a runner may take over a backtrace, once it has said that it is making one.
const TIME_TO_TRACE: Duration = Duration::from_secs(10);

/// How long a runner may take to answer at all, or to finish dying.
const TIME_TO_REACT: Duration = Duration::from_millis(500);

/// See [`Process::receive`].
const TIME_AWAKE: Duration = Duration::from_micros(400);

/// Sending and comparing a large state takes time that is not the game's fault.
const TIME_PER_MIB: Duration = Duration::from_millis(15);

/// What a runner gets, beyond the hang timeout, to start and load its library.
const TIME_TO_START: Duration = Duration::from_secs(3);

/// What the host does while it waits for the game.
pub trait Waiter {
    /// Changes whenever its earlier answers are out of date.
    fn answers_version(&self) -> u64 {
        0
    }

    /// Answers one of the game's questions.
    fn answer(&mut self, _question: &CallbackList) -> Option<Vec<u8>> {
        None
    }

    /// Called every few milliseconds of a long call. Returns whether to go on waiting.
    fn keep_waiting(&mut self, _waited: Duration) -> bool {
        true
    }
}

/// For a library that is only being loaded.
struct NobodyWaits;

impl Waiter for NobodyWaits {}

/// The threads that are seeing off old runners.
static REAPERS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

static HAS_MET_DEBUGGER: AtomicBool = AtomicBool::new(false);

/// Whether a debugger has ever stopped a runner.
pub fn has_met_debugger() -> bool {
    HAS_MET_DEBUGGER.load(SeqCst)
}

/// A runner. Dropping this ends it.
pub struct Process {
    /// `None` once it has been waited for.
    child: Option<Child>,
    /// Kept until the runner has gone.
    library: Option<Arc<Library>>,
    to_runner: Sender<Vec<u8>>,
    reports: Receiver<io::Result<ToHost>>,
    printers: Vec<JoinHandle<()>>,
    is_muted: Arc<AtomicBool>,
    /// Zero for never.
    hang_timeout: Duration,
    exit_stack: Vec<StackFrame>,
    /// See [`Process::receive`].
    time_awake: Duration,
    was_last_draw_long: bool,
}

impl Process {
    /// Starts a runner, with no library yet.
    pub fn start(runner: &Path, hang_timeout: Duration) -> Result<Self, Fault> {
        let _turn = os::turn_to_spawn();
        let mut command = Command::new(runner);
        command.arg("--runner");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, reader, writer) = os::spawn_runner(command)
            .map_err(|error| Fault::crash(format!("cannot start a runner: {error}")))?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let is_muted = Arc::<AtomicBool>::default();
        let stdout = stdout.map(|it| output::forward(it, Stream::Out, is_muted.clone()));
        let stderr = stderr.map(|it| output::forward(it, Stream::Error, is_muted.clone()));
        Ok(Self {
            child: Some(child),
            library: None,
            to_runner: write_to_runner(writer),
            reports: read_reports(reader),
            printers: stdout.into_iter().chain(stderr).collect(),
            is_muted,
            hang_timeout,
            exit_stack: Vec::new(),
            time_awake: TIME_AWAKE,
            was_last_draw_long: false,
        })
    }

    /// Drops all that it prints from now on.
    pub fn mute(&self) {
        self.is_muted.store(true, SeqCst);
    }

    /// Waits until the runner has loaded a library.
    pub fn load(&mut self, library: &Arc<Library>) -> Result<Described, Fault> {
        self.library = Some(library.clone());
        self.send(&ToRunner::Load(library.path().into()));
        // Even with no hang timeout, one stuck constructor must not block every later build.
        let limit = self.hang_timeout.saturating_add(TIME_TO_START);
        match self.wait(Some(limit), &mut NobodyWaits)? {
            ToHost::Ready(described) => Ok(described),
            _ => Err(out_of_turn()),
        }
    }

    pub fn call(
        &mut self,
        request: Request,
        state_size: usize,
        waiter: &mut dyn Waiter,
    ) -> Result<CallResult, Fault> {
        let (is_draw, began) = (matches!(request.call, Call::Draw(_)), Instant::now());
        let is_long = is_draw && self.was_last_draw_long;
        self.time_awake = if is_long { Duration::ZERO } else { TIME_AWAKE };
        self.send(&ToRunner::Call(request));
        let allowance = TIME_PER_MIB * (state_size >> 20) as u32;
        let limit =
            (!self.hang_timeout.is_zero()).then(|| self.hang_timeout.saturating_add(allowance));
        let report = self.wait(limit, waiter)?;
        if is_draw {
            self.was_last_draw_long = began.elapsed() > TIME_AWAKE;
        }
        match report {
            ToHost::Done(reply) => Ok(reply),
            _ => Err(out_of_turn()),
        }
    }

    /// A fault that has happened between calls.
    pub fn take_fault(&mut self) -> Option<Fault> {
        match self.reports.try_recv() {
            Ok(report) => self
                .filter(report)
                .map_or_else(Some, |it| it.map(|_| out_of_turn())),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(self.death()),
        }
    }

    /// Waits for the report that ends a call, and answers questions meanwhile.
    fn wait(
        &mut self,
        mut limit: Option<Duration>,
        waiter: &mut dyn Waiter,
    ) -> Result<ToHost, Fault> {
        let (mut waited, mut polled_at, mut is_tracing) = (Duration::ZERO, Instant::now(), false);
        let mut is_debugged = false;
        loop {
            let began = Instant::now();
            let received = self.receive(began);
            // Neither a breakpoint in the runner nor a stop of the host itself counts.
            if !is_debugged {
                waited += began.elapsed().min(4 * SLICE);
            }
            match received {
                Ok(Ok(ToHost::Tracing)) if !is_tracing => {
                    is_tracing = true;
                    limit = limit.map(|it| it.saturating_add(TIME_TO_TRACE));
                }
                Ok(Ok(ToHost::Asked(question))) => {
                    self.send(&ToRunner::Answer(waiter.answer(&question).map(Into::into)));
                }
                Ok(report) => {
                    if let Some(report) = self.filter(report)? {
                        return Ok(report);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.death()),
            }
            if polled_at.elapsed() >= SLICE {
                is_debugged = self.child.iter().any(|it| os::is_debugged(it.id()));
                if is_debugged && !HAS_MET_DEBUGGER.swap(true, SeqCst) {
                    say!(
                        "a debugger is attached to the game. If it finds no variables, save an edit \
                         and attach again: builds have them from now on"
                    );
                }
                let is_overdue = !is_debugged && limit.is_some_and(|limit| waited > limit);
                if is_overdue || !waiter.keep_waiting(waited) {
                    return Err(self.locate_hang(waited, waiter));
                }
                polled_at = Instant::now();
            }
        }
    }

    /// Most calls are over sooner than a core could go to sleep and be woken, so it first stays awake.
    /// For a long `draw` that would only slow the runner, which may share the core.
    fn receive(&self, began: Instant) -> Result<io::Result<ToHost>, RecvTimeoutError> {
        while began.elapsed() < self.time_awake {
            match self.reports.try_recv() {
                Ok(report) => return Ok(report),
                Err(_) => thread::yield_now(),
            }
        }
        self.reports.recv_timeout(SLICE)
    }

    /// Deals with the reports that can come at any time, and passes on the others.
    fn filter(&mut self, report: io::Result<ToHost>) -> Result<Option<ToHost>, Fault> {
        match report {
            Ok(ToHost::Tracing) => Ok(None),
            Ok(ToHost::Exiting(stack)) => {
                self.exit_stack = stack;
                Ok(None)
            }
            Ok(ToHost::Failed(fault)) => Err(fault),
            Ok(other) => Ok(Some(other)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(Fault::crash(format!(
                "the game's process sent {error} on its channel to the host"
            ))),
            Err(_) => Err(self.death()),
        }
    }

    fn locate_hang(&mut self, waited: Duration, waiter: &mut dyn Waiter) -> Fault {
        let message = format!("it has not returned after {:.1} s", waited.as_secs_f32());
        self.send(&ToRunner::Locate);
        let (asked_at, mut patience) = (Instant::now(), TIME_TO_REACT);
        while asked_at.elapsed() < patience {
            match self.reports.recv_timeout(SLICE) {
                Ok(Ok(ToHost::Failed(fault))) if fault.kind == FaultKind::Hang => {
                    return Fault { message, ..fault };
                }
                Ok(Ok(ToHost::Failed(fault))) => return fault,
                Ok(Ok(ToHost::Tracing)) => patience = TIME_TO_TRACE,
                Err(RecvTimeoutError::Disconnected) => break,
                _ => drop(waiter.keep_waiting(waited)),
            }
        }
        Fault::new(FaultKind::Hang, message)
    }

    /// Why the channel has closed.
    fn death(&mut self) -> Fault {
        let mut status = None;
        if let Some(child) = &mut self.child {
            wait_until(TIME_TO_REACT, || {
                status = child.try_wait().ok().flatten();
                status.is_some()
            });
        }
        let Some(status) = status else {
            return Fault::crash("the game closed its channel to the host");
        };
        // It has been waited for, so its id may soon be another's.
        self.child = None;
        match os::cause_of_death(status) {
            Some(cause) => Fault::crash(cause),
            None => {
                let message = format!("the game ended its process ({status})");
                Fault::new(FaultKind::Exit, message).traced(self.exit_stack.drain(..))
            }
        }
    }

    fn send(&self, message: &ToRunner) {
        let mut bytes = Vec::new();
        wire::write(message, &mut bytes).expect("writing to memory works");
        let _ = self.to_runner.send(bytes);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = self.child.take();
        child.iter_mut().for_each(os::kill_all);
        let (library, printers) = (self.library.clone(), std::mem::take(&mut self.printers));
        // A large process takes a while to go, and the next frame should not wait for that.
        let reaper = thread::spawn(move || {
            child.map(|mut child| child.wait());
            drop(library);
            printers.into_iter().for_each(|it| drop(it.join()));
        });
        let mut reapers = REAPERS.lock().unwrap_or_else(PoisonError::into_inner);
        reapers.retain(|it| !it.is_finished());
        reapers.push(reaper);
    }
}

/// Gives dropped runners a moment to end, and their last words a moment to be printed.
pub fn wait_until_all_are_gone() {
    let reapers = REAPERS.lock().unwrap_or_else(PoisonError::into_inner);
    wait_until(TIME_TO_REACT, || {
        reapers.iter().all(JoinHandle::is_finished)
    });
}

/// `std` can wait for neither a process nor a thread with a time limit.
fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() && began.elapsed() < limit {
        thread::sleep(Duration::from_millis(1));
    }
}

fn write_to_runner(mut channel: File) -> Sender<Vec<u8>> {
    let (sender, to_runner) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || to_runner.iter().try_for_each(|it| channel.write_all(&it)));
    sender
}

fn read_reports(channel: File) -> Receiver<io::Result<ToHost>> {
    // Bounded, so that a runner that never stops talking cannot fill the host's memory.
    let (sender, reports) = mpsc::sync_channel(2);
    let (mut channel, mut buffer) = (BufReader::new(channel), Vec::new());
    thread::spawn(move || {
        loop {
            let report = wire::read(&mut channel, &mut buffer);
            let is_last = report.is_err();
            if sender.send(report).is_err() || is_last {
                break;
            }
        }
    });
    reports
}

fn out_of_turn() -> Fault {
    Fault::crash("the game's process spoke out of turn on its channel to the host")
}
