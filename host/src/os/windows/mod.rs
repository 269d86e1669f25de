//! Windows.

mod crash;

use std::env;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::OnceLock;
use std::thread::JoinHandle;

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

pub use crash::{CrashWatch, stop_game_thread, watch_game_thread};

/// Whether a whole tree is better watched at once. A folder cannot be renamed while one below it
/// has a watch of its own.
pub const WATCHES_TREES: bool = true;

/// Starts a runner, and returns the ends from which to read it and to which to write it.
///
/// Requests go to its standard input. The first is the handle of a second pipe, for its replies.
pub fn spawn_runner(mut command: Command) -> io::Result<(Child, File, File)> {
    let ((their_reader, mut writer), (reader, their_writer)) = (io::pipe()?, io::pipe()?);
    let child = spawn_apart(command.stdin(their_reader))?;
    let (source, mut copy) = (their_writer.as_raw_handle(), std::ptr::null_mut());
    // SAFETY: all three handles are open.
    check(unsafe {
        let (ours, theirs) = (GetCurrentProcess(), child.as_raw_handle());
        DuplicateHandle(ours, source, theirs, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS)
    })?;
    writer.write_all(&copy.addr().to_ne_bytes())?;
    Ok((
        child,
        OwnedHandle::from(reader).into(),
        OwnedHandle::from(writer).into(),
    ))
}

/// The runner's ends of the channel, to read and to write. The game is left with no input.
pub fn runner_channel() -> io::Result<(File, File)> {
    let mut reader = File::from(io::stdin().as_handle().try_clone_to_owned()?);
    let mut handle = [0; size_of::<usize>()];
    reader.read_exact(&mut handle)?;
    // SAFETY: the handle of `NUL` is leaked, and the host made the other for this process alone.
    unsafe {
        check(SetStdHandle(
            STD_INPUT_HANDLE,
            File::open("NUL")?.into_raw_handle(),
        ))?;
        Ok((
            reader,
            File::from_raw_handle(usize::from_ne_bytes(handle) as _),
        ))
    }
}

/// Takes standard output for the caller alone. Whatever else prints goes to standard error.
pub fn take_stdout() -> io::Result<File> {
    let stdout = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: standard error stays open.
    check(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) })?;
    Ok(stdout.into())
}

/// Starts a process that Ctrl-C does not reach, so the host can end it in good order.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    spawn_mortal(command.creation_flags(CREATE_NEW_PROCESS_GROUP))
}

/// Starts a process that ends when this one does.
fn spawn_mortal(command: &mut Command) -> io::Result<Child> {
    static JOB: OnceLock<Option<OwnedHandle>> = OnceLock::new();
    let child = command.spawn()?;
    if let Some(job) = JOB.get_or_init(mortal_job) {
        // SAFETY: both handles are open. If it fails, a runner still ends when its channel closes.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
    }
    Ok(child)
}

/// A job whose processes the system ends when the host has gone, however it went.
fn mortal_job() -> Option<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the handle is checked before it is owned, and the limits come with their size.
    unsafe {
        let job = Some(CreateJobObjectW(std::ptr::null(), std::ptr::null()))
            .filter(|it| !it.is_null())?;
        let (place, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, place, size);
        Some(OwnedHandle::from_raw_handle(job))
    }
}

/// Ends a process from [`spawn_apart`]. Cargo takes its own children along. Rustc's linker runs on,
/// but it holds rustc's output open, so the next build waits for it.
pub fn kill_all(child: &mut Child) {
    let _ = child.kill();
}

/// No program can take a process's place here, so this one waits, for whoever waits for it.
pub fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    let status = spawn_mortal(&mut command)?.wait()?;
    Ok(ExitCode::from(u8::from(!status.success())))
}

/// Makes the read that a thread is waiting in fail.
pub fn interrupt_read(thread: &JoinHandle<()>) {
    // SAFETY: the thread's handle is open.
    unsafe { CancelSynchronousIo(thread.as_raw_handle()) };
}

/// Lets cargo replace this executable. One that is running cannot be written or deleted, but it can
/// be renamed, so it moves to the folder `aside` and leaves a copy behind. So does its link in `deps`.
pub fn unlock_executable(aside: &Path) {
    // That spares those that are still running.
    let earlier = fs::read_dir(aside).into_iter().flatten().flatten();
    earlier.for_each(|it| drop(fs::remove_file(it.path())));
    let ours = env::current_exe().unwrap_or_default();
    let Ok(deps) = fs::read_dir(ours.with_file_name("deps")) else {
        return;
    };
    let stamp = |file: &Path| {
        fs::metadata(file)
            .ok()
            .map(|it| (it.len(), it.modified().ok()))
    };
    let is_link = |it: &PathBuf| it.extension() == ours.extension() && stamp(it) == stamp(&ours);
    let links: Vec<_> = deps.flatten().map(|it| it.path()).filter(is_link).collect();
    for (index, file) in links.iter().chain([&ours]).enumerate() {
        let moved = aside.join(format!("{}-{index}.exe", std::process::id()));
        let result = fs::create_dir_all(aside).and_then(|()| fs::rename(file, &moved));
        // The copy has the same time, so cargo finds nothing to do.
        if result.is_ok() && fs::copy(&moved, file).is_err() {
            let _ = fs::rename(moved, file);
        }
    }
}

/// Ends this process without running any of the game's exit handlers, which might never return.
pub fn exit_now() -> ! {
    // SAFETY: the pseudo-handle is always valid.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::abort()
}

/// `process::exit` runs no handlers on Windows.
pub fn on_exit(_handler: extern "C" fn()) {}

/// What killed a process, or `None` if it exited by itself.
pub fn cause_of_death(status: ExitStatus) -> Option<String> {
    Some(match status.code()? {
        // Rust aborts by a route that no handler sees, and that always ends with this code.
        STATUS_STACK_BUFFER_OVERRUN => "the game aborted, or an allocation failed".to_owned(),
        code if code as u32 >> 28 == 0xc => format!("the game crashed ({status})"),
        _ => return None,
    })
}

/// Whether a debugger is attached to a process.
pub fn is_debugged(process: u32) -> bool {
    let mut is_present = 0;
    // SAFETY: the handle is checked, and then owned.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_INFORMATION, 0, process);
        if !handle.is_null() {
            let handle = OwnedHandle::from_raw_handle(handle);
            CheckRemoteDebuggerPresent(handle.as_raw_handle(), &mut is_present);
        }
    }
    is_present != 0
}

/// Stable Rust cannot read a file's number here, so its creation time has to do alone.
pub(super) fn file_number(_file: &Metadata) -> u64 {
    0
}

/// Nor can it read when a file was renamed.
pub fn renamed_at(_file: &Metadata) -> Option<std::time::SystemTime> {
    None
}

/// Makes a copy of an executable. A link to one that is running could not be deleted.
pub fn keep_executable(original: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(original, copy).map(drop)
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
