//! Linux and macOS.

mod crash;

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::os::unix::thread::JoinHandleExt;
use std::path::Path;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

pub use crash::{CrashWatch, stop_game_thread, watch_game_thread};

/// Whether a whole tree is better watched at once. Linux misses new subfolders that way, and macOS
/// allows few watches.
pub const WATCHES_TREES: bool = cfg!(target_os = "macos");

/// Starts a runner, and returns the ends from which to read it and to which to write it.
///
/// The channel is a socket in place of standard input, which leaves the game both outputs.
pub fn spawn_runner(mut command: Command) -> io::Result<(Child, File, File)> {
    let (ours, theirs) = UnixStream::pair()?;
    widen(&ours);
    widen(&theirs);
    let child = spawn_apart(command.stdin(OwnedFd::from(theirs)))?;
    let ours = File::from(OwnedFd::from(ours));
    Ok((child, ours.try_clone()?, ours))
}

/// Lets a large picture or state cross in few pieces, since each piece has to wake its reader.
fn widen(socket: &UnixStream) {
    let size: libc::c_int = 4 << 20;
    let value = (&raw const size).cast();
    let len = size_of_val(&size) as libc::socklen_t;
    // SAFETY: the socket is open, and the call is told the value's size.
    unsafe {
        libc::setsockopt(
            socket.as_raw_fd(),
            libc::SOL_SOCKET,
            libc::SO_SNDBUF,
            value,
            len,
        )
    };
}

/// The runner's ends of the channel, to read and to write. The game is left with no input.
pub fn runner_channel() -> io::Result<(File, File)> {
    let channel = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    redirect(libc::STDIN_FILENO, &File::open("/dev/null")?)?;
    Ok((channel.try_clone()?, channel))
}

/// Takes standard output for the caller alone. Whatever else prints goes to standard error.
pub fn take_stdout() -> io::Result<File> {
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    redirect(libc::STDOUT_FILENO, &io::stderr())?;
    Ok(stdout.into())
}

fn redirect(standard: libc::c_int, to: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: the standard streams belong to nobody, and stay open.
    match unsafe { libc::dup2(to.as_raw_fd(), standard) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Starts a process that Ctrl-C does not reach, so the host can end it in good order.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Ends a process from [`spawn_apart`], and those that it started. It must not yet be waited for.
pub fn kill_all(child: &mut Child) {
    // SAFETY: the id is still the child's, and names its own group.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    let _ = child.kill();
}

/// Lets another program take this process's place, its id and its terminal. Returns only an error.
pub fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    Err(command.exec())
}

/// Makes the read that a thread is waiting in fail.
pub fn interrupt_read(thread: &JoinHandle<()>) {
    extern "C" fn do_nothing(_signal: libc::c_int) {}
    // SAFETY: zeros are a valid `sigaction`, which has no `SA_RESTART`. The thread has not been
    // joined, so its id is still its own.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = do_nothing as *const () as usize;
        libc::sigaction(libc::SIGUSR1, &action, std::ptr::null_mut());
        libc::pthread_kill(thread.as_pthread_t(), libc::SIGUSR1);
    }
}

/// Here, an executable that is running can be replaced as it is.
pub fn unlock_executable(_aside: &Path) {}

/// Ends this process without running any of the game's exit handlers, which might never return.
pub fn exit_now() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(0) }
}

/// Calls `handler` if the game calls `exit`.
pub fn on_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a function of this executable.
    unsafe { libc::atexit(handler) };
}

/// What killed a process, or `None` if it exited by itself.
pub fn cause_of_death(status: ExitStatus) -> Option<String> {
    Some(match status.signal()? {
        // Only the thread that calls the game has a second stack on which to report an overflow.
        libc::SIGSEGV | libc::SIGBUS => format!(
            "the game crashed ({status}), perhaps by overflowing the stack of a thread that it started"
        ),
        _ => format!("the game's process was killed ({status})"),
    })
}

/// Whether a debugger is attached to a process.
pub fn is_debugged(process: u32) -> bool {
    #[cfg(target_os = "macos")]
    {
        const TRACED: u32 = 2;
        // SAFETY: the struct is plain data, and the call is told its size.
        unsafe {
            let mut info: libc::proc_bsdinfo = std::mem::zeroed();
            let (place, size) = ((&raw mut info).cast(), size_of_val(&info) as i32);
            let read = libc::proc_pidinfo(process as i32, libc::PROC_PIDTBSDINFO, 0, place, size);
            if read == size {
                return info.pbi_flags & TRACED != 0;
            }
        }
    }
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let mut tracers = status
        .lines()
        .filter_map(|it| it.strip_prefix("TracerPid:"));
    tracers.any(|tracer| tracer.trim() != "0")
}

/// A number that tells a file from one that has replaced it.
pub(super) fn file_number(file: &Metadata) -> u64 {
    file.ino()
}

/// When a file was last renamed, written or given other permissions.
pub fn renamed_at(file: &Metadata) -> Option<SystemTime> {
    let seconds = file.ctime().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, file.ctime_nsec() as u32))
}

/// Makes a copy of an executable that outlasts the original.
pub fn keep_executable(original: &Path, copy: &Path) -> io::Result<()> {
    // Now and then macOS kills what starts from a new link, and there a copy costs nothing.
    if cfg!(target_os = "macos") || fs::hard_link(original, copy).is_err() {
        fs::copy(original, copy)?;
    }
    Ok(())
}
