//! Settings that save a direct build about a third of its time. None overrides what the author has set.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, iter, thread};

use object::{Object, ObjectSymbol, ReadCache};
use toml::Table;

use super::rustc_command::RustcCommand;
use crate::dev::project::Project;
use crate::dev::reload::compiler::{Compiler, OnSave};

/// Has rustc's allocator, jemalloc, ask for memory in huge pages and in few places. A fifth of a
/// small build is otherwise spent in the kernel, on one small page after another.
///
/// A virtual machine may give its free huge pages back to the real one. Fetching them again then
/// takes several times as long as using small ones.
pub fn use_huge_pages(rustc: &mut RustcCommand) {
    static IS_REAL_MACHINE: LazyLock<bool> = LazyLock::new(|| {
        fs::read_to_string("/proc/cpuinfo").is_ok_and(|it| !it.contains(" hypervisor"))
    });
    if cfg!(target_os = "linux") && env::var_os("MALLOC_CONF").is_none() && *IS_REAL_MACHINE {
        let arenas = thread::available_parallelism().map_or(1, |it| it.get().div_ceil(2));
        let setting = rustc.variables.entry("MALLOC_CONF".to_owned());
        setting.or_insert(format!("thp:always,narenas:{arenas}"));
    }
}

/// Leaves out the description of variables and types, which only a debugger reads.
pub fn keep_only_line_numbers(arguments: &mut [String]) {
    // One from `RUSTFLAGS` comes later than these, and still wins.
    let mut cargos = arguments.iter_mut().take_while(|it| *it != "--out-dir");
    if let Some(full) = cargos.find(|it| *it == "debuginfo=2") {
        *full = "debuginfo=line-tables-only".to_owned();
    }
}

/// Whether the author has said how much debug information a crate gets.
pub fn has_chosen_debug_info(project: &Project, rustc: &RustcCommand) -> bool {
    let is_set_in = |text: String| {
        let settings: Table = text.parse().ok()?;
        let profile = settings.get("profile")?.get("dev")?;
        let own = || profile.get("package")?.get(rustc.package())?.get("debug");
        profile.get("debug").or_else(own).map(drop)
    };
    let files = iter::once(project.root.join("Cargo.toml")).chain(project.config_files());
    let mut texts = files.filter_map(|it| fs::read_to_string(it).ok());
    // A crate from outside the workspace is compiled in its own folder, and has none unless asked.
    fs::canonicalize(&rustc.current_folder).is_ok_and(|it| it == rustc.package_folder)
        || project.profile().is_some()
        || env::var_os("CARGO_PROFILE_DEV_DEBUG").is_some()
        || texts.any(|it| is_set_in(it).is_some())
}

/// Flags that have Rust's own linker run with no C compiler before it, and leave `std` out of the
/// library. A runner has only one library, so nothing else shares that `std`.
///
/// There are none on other systems than Linux, or if the author has a say in the linking.
pub fn quick_linking(game: &RustcCommand, compiler: &Compiler) -> Option<Vec<String>> {
    let is_about_linking = |word: &String| {
        let option = word
            .trim_start_matches("--codegen=")
            .trim_start_matches("-C");
        ["link", "prefer-dynamic", "panic"]
            .iter()
            .any(|it| option.starts_with(it))
    };
    if !cfg!(target_os = "linux") || game.arguments.iter().any(is_about_linking) {
        return None;
    }
    let last_line = |command| {
        let mut last = None;
        let result = compiler.run(command, OnSave::Finish, |it| last = Some(it));
        last.filter(|_| matches!(result, Ok(Some(true))))
    };
    let (mut rustc, mut cc) = (game.bare(), Command::new("cc"));
    rustc.args(&game.arguments).arg("--print=target-libdir");
    cc.arg("-print-search-dirs");
    let (std, searched) = (last_line(rustc)?, last_line(cc)?);
    let folders = searched.split_once('=')?.1.split(':');
    let flags = [
        "-Cprefer-dynamic".to_owned(),
        "-Clinker=rust-lld".to_owned(),
        "-Clinker-flavor=ld.lld".to_owned(),
        format!("-Clink-arg=-rpath={std}"),
        // Merging equal strings in the debug information would take a fifth of each link.
        "-Clink-arg=-O0".to_owned(),
    ];
    let folders = folders.map(|it| format!("-Clink-arg=-L{it}"));
    Some(flags.into_iter().chain(folders).collect())
}

/// Whether a library has a `#[global_allocator]`, which a `std` outside it would not use.
pub fn has_own_allocator(library: &Path) -> bool {
    let Ok(file) = File::open(library).map(ReadCache::new) else {
        return false;
    };
    object::File::parse(&file).is_ok_and(|file| {
        let mut imports = file.dynamic_symbols().filter(|it| it.is_undefined());
        !imports.any(|it| it.name().is_ok_and(|it| it.ends_with("__rust_alloc")))
    })
}
