//! Links the game more quickly than cargo would, unless the author has set an option that affects
//! linking.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSymbol, ReadCache};

use crate::dev::reload::build::rustc_command::RustcCommand;
use crate::dev::reload::processes::{Exit, OnSave, Processes};

/// An option of rustc's affects linking if it begins with one of these.
const LINKING_OPTIONS: [&str; 3] = ["link", "prefer-dynamic", "panic"];

pub enum Linking {
    /// There has been no direct build yet. The first one decides.
    Undecided,
    /// With these flags, rustc runs `rust-lld` itself and not through a C compiler, and `std` is a
    /// shared library instead of being linked in. A runner has only one game library, so nothing else
    /// shares that `std`.
    Quick(Vec<String>),
    /// As cargo would link the game.
    Ordinary,
}

impl Linking {
    pub fn decide(game: &RustcCommand, processes: &Processes) -> Self {
        if !cfg!(target_os = "linux") || game.arguments.iter().any(|it| is_about_linking(it)) {
            return Self::Ordinary;
        }
        quick_flags(game, processes).map_or(Self::Ordinary, Self::Quick)
    }

    pub fn flags(&self) -> &[String] {
        match self {
            Self::Quick(flags) => flags,
            Self::Undecided | Self::Ordinary => &[],
        }
    }
}

fn is_about_linking(argument: &str) -> bool {
    let option = argument.trim_start_matches("--codegen=");
    let option = option.trim_start_matches("-C");
    LINKING_OPTIONS.iter().any(|it| option.starts_with(it))
}

fn quick_flags(game: &RustcCommand, processes: &Processes) -> Option<Vec<String>> {
    let mut rustc = game.bare();
    rustc.args(&game.arguments).arg("--print=target-libdir");
    let std_folder = last_line_of(rustc, processes)?;

    // Usually the C compiler tells the linker where the system's libraries are. Quick linking
    // bypasses the compiler, so the host asks it for those folders. The last line of the answer has the
    // form `libraries: =first:second`.
    let mut cc = Command::new("cc");
    cc.arg("-print-search-dirs");
    let libraries = last_line_of(cc, processes)?;
    let (_, system_folders) = libraries.split_once('=')?;

    let mut flags = vec![
        "-Cprefer-dynamic".to_owned(),
        "-Clinker=rust-lld".to_owned(),
        "-Clinker-flavor=ld.lld".to_owned(),
        format!("-Clink-arg=-rpath={std_folder}"),
        // Do not merge equal strings in the debug information. Merging takes a fifth of a link's time.
        "-Clink-arg=-O0".to_owned(),
    ];
    for folder in system_folders.split(':') {
        flags.push(format!("-Clink-arg=-L{folder}"));
    }
    Some(flags)
}

fn last_line_of(command: Command, processes: &Processes) -> Option<String> {
    let mut last = None;
    let exit = processes.run(command, OnSave::Finish, |it| last = Some(it.to_owned()));
    match exit {
        Ok(Exit::Succeeded) => last,
        _ => None,
    }
}

/// Whether a library has a `#[global_allocator]`. This works only for one that was linked quickly.
pub fn has_own_allocator(library: &Path) -> bool {
    let Ok(file) = File::open(library).map(ReadCache::new) else {
        return false;
    };
    object::File::parse(&file).is_ok_and(|file| {
        // A library with no allocator of its own imports `__rust_alloc` from `std`.
        let mut imports = file.dynamic_symbols().filter(|it| it.is_undefined());
        !imports.any(|it| it.name().is_ok_and(|name| name.ends_with("__rust_alloc")))
    })
}
