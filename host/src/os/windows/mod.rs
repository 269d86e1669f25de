//! The Windows side of `os`: starting and ending processes, the pipes between the host and a runner, and
//! letting cargo replace the running executable.

mod crash;
mod error;

use std::env;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::windows::io::{
    AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle, RawHandle,
};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::OnceLock;
use std::thread::JoinHandle;

use walkdir::{DirEntry, WalkDir};
use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, STATUS_STACK_BUFFER_OVERRUN,
};
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::CheckRemoteDebuggerPresent;
use windows_sys::Win32::System::IO::CancelSynchronousIo;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, OpenProcess, PROCESS_QUERY_INFORMATION,
    TerminateProcess,
};

pub use crash::{CrashWatch, locate_game_thread, watch_game_thread};

use super::channel::Channel;
use error::check;

/// Whether the file watcher uses one watch for a whole tree of folders, rather than one for each folder.
/// Windows needs this, since a folder cannot be renamed while a subfolder has a watch of its own.
pub const WATCHES_TREES: bool = true;

/// Starts a runner, and returns it with the host's side of the channel.
///
/// Requests go to the runner's standard input. Before any request, the runner is sent the handle of
/// a second pipe, for its replies.
pub fn spawn_runner(mut command: Command) -> io::Result<(Child, Channel)> {
    let (their_reader, mut our_writer) = io::pipe()?;
    let (our_reader, their_writer) = io::pipe()?;
    command.stdin(their_reader);
    let child = spawn_apart(&mut command)?;
    let their_handle = share_with(&child, &their_writer)?;
    our_writer.write_all(&their_handle.addr().to_ne_bytes())?;
    let channel = Channel {
        reader: OwnedHandle::from(our_reader).into(),
        writer: OwnedHandle::from(our_writer).into(),
    };
    Ok((child, channel))
}

/// Gives a child its own copy of a handle. Returns that copy, which is valid only in the child.
fn share_with(child: &Child, handle: &impl AsRawHandle) -> io::Result<RawHandle> {
    // SAFETY: `GetCurrentProcess` has no preconditions.
    let from = unsafe { GetCurrentProcess() };
    let to = child.as_raw_handle();
    let original = handle.as_raw_handle();
    let mut copy = std::ptr::null_mut();
    // The first zero is the access rights, which `DUPLICATE_SAME_ACCESS` overrides. The second zero
    // keeps any process that the child starts from inheriting the copy.
    // SAFETY: all three handles are open.
    check(unsafe { DuplicateHandle(from, original, to, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS) })?;
    Ok(copy)
}

/// The runner's side of the channel. Requests come through the original standard input, which is then
/// replaced with an empty one, so that the game cannot read from the channel.
pub fn runner_channel() -> io::Result<Channel> {
    let mut reader = File::from(io::stdin().as_handle().try_clone_to_owned()?);
    // `spawn_runner` begins by sending the handle of the pipe for replies.
    let mut handle_bytes = [0; size_of::<usize>()];
    reader.read_exact(&mut handle_bytes)?;
    let writer_handle = usize::from_ne_bytes(handle_bytes) as RawHandle;

    let no_input = File::open("NUL")?.into_raw_handle();
    // SAFETY: the handle is leaked, so it stays open.
    check(unsafe { SetStdHandle(STD_INPUT_HANDLE, no_input) })?;

    // SAFETY: the host made this handle for this process alone, and nothing else owns it.
    let writer = unsafe { File::from_raw_handle(writer_handle) };
    Ok(Channel { reader, writer })
}

/// Returns the real standard output, for the caller's sole use. From then on, anything else that is
/// printed goes to standard error.
pub fn take_stdout() -> io::Result<File> {
    let stdout = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: standard error stays open, so its handle stays valid.
    check(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) })?;
    Ok(stdout.into())
}

/// Starts a process that Ctrl-C does not reach, so the host can end it in good order.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    spawn_in_job(command)
}

/// Starts a process that ends when this one does. See [`create_job`].
fn spawn_in_job(command: &mut Command) -> io::Result<Child> {
    static JOB: OnceLock<Option<OwnedHandle>> = OnceLock::new();
    let child = command.spawn()?;
    if let Some(job) = JOB.get_or_init(create_job) {
        // A failure is ignored, since a runner also ends when its channel closes.
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
    }
    Ok(child)
}

/// Makes a *job*, which is a group of processes. Windows ends them all when the job's handle closes, as
/// it does when the host exits or crashes.
fn create_job() -> Option<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: null asks for the default security, and for no name.
    let job = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
    if job.is_null() {
        return None;
    }
    let place = (&raw const limits).cast();
    let size = size_of_val(&limits) as u32;
    // SAFETY: the job is open, and the limits come with their size.
    unsafe { SetInformationJobObject(job, JobObjectExtendedLimitInformation, place, size) };
    // SAFETY: the handle is open, and nothing else owns it.
    Some(unsafe { OwnedHandle::from_raw_handle(job) })
}

/// Ends a process from [`spawn_apart`]. Unlike on Unix, this ends only that one process.
///
/// Cargo's children end with it anyway, since cargo keeps them in a job of its own. If the process is
/// rustc, the linker runs on and holds rustc's output open, so the next build waits for the linker.
pub fn kill_child(child: &mut Child) {
    let _ = child.kill();
}

/// Runs another program, waits for it, and passes on whether it succeeded. On Unix the program would
/// take this process's place, which Windows does not allow.
pub fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    let status = spawn_in_job(&mut command)?.wait()?;
    if status.success() {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::FAILURE)
    }
}

/// If `thread` is blocked in a read, makes that read fail.
pub fn interrupt_read(thread: &JoinHandle<()>) {
    // SAFETY: the thread's handle is open.
    unsafe { CancelSynchronousIo(thread.as_raw_handle()) };
}

/// Lets cargo replace this executable.
///
/// A running executable cannot be written or deleted, but it can be renamed. So it is moved to the
/// folder `aside`, and a copy is left behind. Cargo keeps a hard link to the executable in a build
/// folder, and that link is moved in the same way.
pub fn unlock_executable(build_folders: &[&Path], aside: &Path) {
    remove_old_executables(aside);
    let ours = env::current_exe().unwrap_or_default();
    let mut files = Vec::new();
    for folder in build_folders {
        files.extend(links_below(folder, &ours));
    }
    files.push(ours);
    for (index, file) in files.iter().enumerate() {
        let moved = aside.join(format!("{}-{index}.exe", std::process::id()));
        if fs::create_dir_all(aside).is_ok() {
            move_and_leave_copy(file, &moved);
        }
    }
}

/// Deletes the executables that were moved aside earlier, except any that are still running.
fn remove_old_executables(aside: &Path) {
    let Ok(entries) = fs::read_dir(aside) else {
        return;
    };
    for entry in entries.flatten() {
        let _ = fs::remove_file(entry.path());
    }
}

/// Finds the likely hard links to an executable: files with the same size and modification time. The
/// whole folder is searched, because different versions of cargo put the links in different places.
fn links_below(folder: &Path, executable: &Path) -> Vec<PathBuf> {
    let size_and_time = |file: &Path| {
        let metadata = fs::metadata(file).ok()?;
        Some((metadata.len(), metadata.modified().ok()))
    };
    let is_link = |file: &PathBuf| {
        file.extension() == executable.extension()
            && file != executable
            && size_and_time(file) == size_and_time(executable)
    };
    // The compiler's cache and the host's own builds have no links from cargo, so they are skipped.
    let may_have_links =
        |it: &DirEntry| it.file_name() != "incremental" && it.file_name() != "kindling";
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(may_have_links);
    entries
        .flatten()
        .map(DirEntry::into_path)
        .filter(is_link)
        .collect()
}

/// Moves a file to `moved`, and puts a copy where it was. If copying fails, the file is moved back.
/// The copy keeps the file's modification time, so cargo sees no reason to build it again.
fn move_and_leave_copy(file: &Path, moved: &Path) {
    if fs::rename(file, moved).is_err() {
        return;
    }
    if fs::copy(moved, file).is_err() {
        let _ = fs::rename(moved, file);
    }
}

/// Ends this process without running any of the game's exit handlers, which might never return.
pub fn exit_now() -> ! {
    // SAFETY: the handle that `GetCurrentProcess` gives is always valid.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    // This is reached only if that call has failed.
    std::process::abort()
}

/// On Unix, this has `handler` called if the game calls `process::exit`. Here it does nothing, since
/// `process::exit` runs no handlers on Windows.
pub fn on_exit(_handler: extern "C" fn()) {}

/// What killed a process, or `None` if it exited by itself.
pub fn cause_of_death(status: ExitStatus) -> Option<String> {
    let code = status.code()?;
    // Windows uses the codes in this range for errors such as an access violation.
    let is_system_error = (0xc000_0000_u32..=0xcfff_ffff).contains(&(code as u32));
    if code == STATUS_STACK_BUFFER_OVERRUN {
        // Despite its name, this is the code that any abort in Rust ends with. No handler sees an abort.
        Some("the game aborted, or an allocation failed".to_owned())
    } else if is_system_error {
        Some(format!("the game crashed ({status})"))
    } else {
        None
    }
}

/// Whether a debugger is attached to a process.
pub fn is_debugged(process: u32) -> bool {
    // The zero asks for a handle that cannot be inherited.
    // SAFETY: `OpenProcess` has no preconditions.
    let handle = unsafe { OpenProcess(PROCESS_QUERY_INFORMATION, 0, process) };
    if handle.is_null() {
        return false;
    }
    // SAFETY: the handle is open, and nothing else owns it.
    let handle = unsafe { OwnedHandle::from_raw_handle(handle) };
    let mut is_present = 0;
    // SAFETY: the handle is open.
    unsafe { CheckRemoteDebuggerPresent(handle.as_raw_handle(), &mut is_present) };
    is_present != 0
}

/// On Unix, this is a file's inode number. Stable Rust cannot read the equivalent on Windows, so here it
/// is always 0, and files are told apart by their creation times alone.
pub(super) fn file_number(_file: &Metadata) -> u64 {
    0
}

/// On Unix, this is when a file was last renamed, written or given other permissions. Stable Rust cannot
/// read that on Windows, so here it is always `None`.
pub fn status_changed_at(_file: &Metadata) -> Option<std::time::SystemTime> {
    None
}

/// Makes a copy of an executable, which stays usable after the original is replaced. A hard link would
/// be cheaper, but Windows could not delete it while the executable was running.
pub fn keep_executable(original: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(original, copy)?;
    Ok(())
}
