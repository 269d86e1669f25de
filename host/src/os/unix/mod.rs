//! Processes, standard streams and files on Linux and macOS. The *channel* is the connection that
//! carries messages between the host and a runner.

mod crash;
mod signals;

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::time::{Duration, SystemTime};

pub use crash::{CrashWatch, locate_game_thread, watch_game_thread};
pub use signals::interrupt_read;

use super::channel::Channel;

/// The size of the channel's buffer. It is large so that a big picture or state crosses in few pieces,
/// since each piece has to wake the reader.
const SEND_BUFFER_SIZE: libc::c_int = 4 * 1024 * 1024;

/// Whether the file watcher uses one watch for a whole tree of folders, rather than one for each folder.
/// macOS needs this, since it allows few watches. On Linux, such a watch would miss new subfolders.
pub const WATCHES_TREES: bool = cfg!(target_os = "macos");

/// Starts a runner, and returns it with the host's side of the channel.
///
/// The channel is a socket, which the runner gets as standard input. A socket works both ways, so
/// standard output stays free for the game to print to.
pub fn spawn_runner(mut command: Command) -> io::Result<(Child, Channel)> {
    let (ours, theirs) = UnixStream::pair()?;
    enlarge_send_buffer(&ours);
    enlarge_send_buffer(&theirs);
    command.stdin(OwnedFd::from(theirs));
    let child = spawn_apart(&mut command)?;
    Ok((child, channel_over(ours.into())?))
}

fn enlarge_send_buffer(socket: &UnixStream) {
    let socket = socket.as_raw_fd();
    let size = SEND_BUFFER_SIZE;
    let value = (&raw const size).cast();
    let len = size_of_val(&size) as libc::socklen_t;
    // SAFETY: the socket is open, and the call is told the value's size.
    unsafe { libc::setsockopt(socket, libc::SOL_SOCKET, libc::SO_SNDBUF, value, len) };
}

/// The runner's side of the channel, which it gets as standard input. Standard input is then replaced
/// with an empty one, so that the game cannot read from the channel.
pub fn runner_channel() -> io::Result<Channel> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    redirect(libc::STDIN_FILENO, &File::open("/dev/null")?)?;
    channel_over(socket)
}

fn channel_over(socket: OwnedFd) -> io::Result<Channel> {
    Ok(Channel {
        reader: socket.try_clone()?.into(),
        writer: socket.into(),
    })
}

/// Returns the real standard output, for the caller's sole use. From then on, anything else that is
/// printed goes to standard error.
pub fn take_stdout() -> io::Result<File> {
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    redirect(libc::STDOUT_FILENO, &io::stderr())?;
    Ok(stdout.into())
}

/// Makes the descriptor of a standard stream lead to another file.
fn redirect(standard: libc::c_int, to: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: nothing owns a standard stream's descriptor, so it may be replaced. It stays open.
    let result = unsafe { libc::dup2(to.as_raw_fd(), standard) };
    if result == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Starts a process that Ctrl-C does not reach, so the host can end it in good order.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Ends a child from [`spawn_apart`], and the processes that it started. Call this before waiting
/// for the child, since after that its id may belong to another process.
pub fn kill_child(child: &mut Child) {
    // SAFETY: the id is still the child's, and names its own group.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    let _ = child.kill();
}

/// Lets another program take over this process, with its id and terminal. Returns only on failure: the
/// `ExitCode` is for the Windows version of this function.
pub fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    Err(command.exec())
}

/// Does nothing, since on Unix an executable can be replaced while it runs.
pub fn unlock_executable(_build_folders: &[&Path], _aside: &Path) {}

/// Ends this process without running any of the game's exit handlers, which might never return.
pub fn exit_now() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(0) }
}

/// Calls `handler` if the game calls `exit`.
pub fn on_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a function of this executable, so it is still there at exit.
    unsafe { libc::atexit(handler) };
}

/// What killed a process, or `None` if it exited by itself.
pub fn cause_of_death(status: ExitStatus) -> Option<String> {
    let cause = match status.signal()? {
        // The crash handler reports most crashes. But it cannot run after a stack overflow on another
        // thread, since only the thread that calls the game has a second stack for the handler.
        libc::SIGSEGV | libc::SIGBUS => format!(
            "the game crashed ({status}), perhaps by overflowing the stack of a thread that it started"
        ),
        _ => format!("the game's process was killed ({status})"),
    };
    Some(cause)
}

/// Whether a debugger is attached to a process.
pub fn is_debugged(process: u32) -> bool {
    #[cfg(target_os = "macos")]
    if let Some(flags) = process_flags(process) {
        const TRACED: u32 = 2;
        return flags & TRACED != 0;
    }
    // Linux gives the id of the debugger's process here, or 0 if there is none.
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("TracerPid:"))
        .any(|tracer| tracer.trim() != "0")
}

/// The flags that macOS keeps for a process, or `None` if they cannot be read.
#[cfg(target_os = "macos")]
fn process_flags(process: u32) -> Option<u32> {
    // SAFETY: the struct is plain numbers, for which zeros are valid.
    let mut info: libc::proc_bsdinfo = unsafe { std::mem::zeroed() };
    let size = size_of_val(&info) as i32;
    let place = (&raw mut info).cast();
    // SAFETY: the call is told the size of `info`, so it writes nothing beyond it.
    let read =
        unsafe { libc::proc_pidinfo(process as i32, libc::PROC_PIDTBSDINFO, 0, place, size) };
    (read == size).then_some(info.pbi_flags)
}

/// The file's inode number, which distinguishes it from another file that replaces it.
pub(super) fn file_number(file: &Metadata) -> u64 {
    file.ino()
}

/// When a file was last renamed, written or given other permissions.
pub fn status_changed_at(file: &Metadata) -> Option<SystemTime> {
    let seconds = file.ctime().try_into().ok()?;
    let since_epoch = Duration::new(seconds, file.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

/// Makes a copy of an executable, which stays usable after the original is deleted or replaced.
pub fn keep_executable(original: &Path, copy: &Path) -> io::Result<()> {
    // A hard link is the cheapest copy. But macOS now and then kills a program that is started from a
    // new hard link, so there the file is copied. That is cheap too, since the copy shares its blocks.
    let may_link = !cfg!(target_os = "macos");
    if may_link && fs::hard_link(original, copy).is_ok() {
        return Ok(());
    }
    fs::copy(original, copy)?;
    Ok(())
}
