//! Windows. A crash is known here by its exit code alone, so only panics have a location.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};

use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, STATUS_ACCESS_VIOLATION, STATUS_STACK_BUFFER_OVERRUN,
    STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    CheckRemoteDebuggerPresent, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, OpenProcess, PROCESS_QUERY_INFORMATION,
    TerminateProcess,
};

use super::Stop;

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
    command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()
}

/// Ends a process from [`spawn_apart`]. Cargo ends its own children, through a job object.
pub fn kill_all(child: &mut Child) {
    let _ = child.kill();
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
        STATUS_ACCESS_VIOLATION => "access violation".to_owned(),
        STATUS_STACK_OVERFLOW => "stack overflow".to_owned(),
        STATUS_STACK_BUFFER_OVERRUN => "the game aborted".to_owned(),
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
pub fn file_number(_file: &Metadata) -> u64 {
    0
}

/// Makes a copy of an executable. A link to one that is running could not be deleted.
pub fn keep_executable(original: &std::path::Path, copy: &std::path::Path) -> io::Result<()> {
    std::fs::copy(original, copy).map(drop)
}

/// Hears of no crash: the process simply ends.
pub struct CrashWatch;

impl CrashWatch {
    /// Keeps a crash from waiting in a dialog.
    pub fn start() -> io::Result<Self> {
        // SAFETY: `SetErrorMode` has no preconditions.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        Ok(Self)
    }

    /// Waits for ever.
    pub fn wait(self) -> io::Result<Stop> {
        loop {
            std::thread::park();
        }
    }
}

/// There is nothing to prepare.
pub fn watch_game_thread(_stack_size: usize) {}

/// The thread cannot say where it is, so the runner just ends.
pub fn stop_game_thread() {
    exit_now()
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
