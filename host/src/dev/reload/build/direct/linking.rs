//! Links the game more quickly than cargo would, unless the author has set an option that affects
//! linking.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSymbol, ReadCache};

use crate::dev::reload::build::rustc_command::RustcCommand;
use crate::dev::reload::processes::{Exit, OnSave, Processes};

/// A `-C` option affects linking if its name begins with one of these.
const LINKING_OPTIONS: [&str; 3] = ["link", "prefer-dynamic", "panic"];

pub enum Linking {
    /// There has been no direct build yet. The first one decides.
    Undecided,
    /// Holds flags for rustc that save time in two ways. Rustc runs `rust-lld` directly, without a C
    /// compiler. And `std` stays a shared library, instead of being copied into the game's library. A
    /// shared `std` does no harm, since a runner has only one game library.
    Quick(Vec<String>),
    /// As cargo would link the game.
    Ordinary,
}

impl Linking {
    pub fn decide(game: &RustcCommand, processes: &Processes) -> Self {
        if !cfg!(target_os = "linux") || has_linking_option(&game.arguments) {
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

fn has_linking_option(arguments: &[String]) -> bool {
    // A `-C` option may be one argument, as in `-Cpanic=abort`, or two, as in `-C panic=abort`.
    let joined = arguments.iter().filter_map(|argument| {
        let after_short_flag = argument.strip_prefix("-C");
        after_short_flag.or_else(|| argument.strip_prefix("--codegen="))
    });
    let separate = arguments.array_windows().filter_map(|[flag, option]| {
        let is_codegen_flag = flag == "-C" || flag == "--codegen";
        is_codegen_flag.then_some(option.as_str())
    });
    let is_about_linking = |option: &str| LINKING_OPTIONS.iter().any(|it| option.starts_with(it));
    joined.chain(separate).any(is_about_linking)
}

/// The flags for [`Linking::Quick`], or `None` if rustc or `cc` cannot say where its libraries are.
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

/// Whether a library has a `#[global_allocator]`. The answer is right only if the library was linked with
/// [`Linking::Quick`].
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

#[cfg(test)]
mod tests {
    fn has_linking_option(line: &str) -> bool {
        let arguments: Vec<_> = line.split(' ').map(str::to_owned).collect();
        super::has_linking_option(&arguments)
    }

    #[test]
    fn a_linking_option_is_found_however_it_is_written() {
        for flag in ["-C", "-C ", "--codegen=", "--codegen "] {
            assert!(has_linking_option(&format!("{flag}linker=mold")), "{flag}");
        }
    }

    #[test]
    fn the_name_of_a_dependency_is_not_a_linking_option() {
        let line = "-C opt-level=1 --extern linked_hash_map=a.rlib --extern panic_message=b.rlib";
        assert!(!has_linking_option(line));
    }
}
