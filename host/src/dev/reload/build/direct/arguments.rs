//! Turns cargo's arguments for a crate into those of a direct build. A direct build has a *level* of
//! optimisation, either quick or optimised, and each level has its own folder.

use std::path::Path;

use super::graph::{CrateGraph, CrateId};
use super::level::Level;

/// Rustc's arguments for one crate. Only the arguments that cargo chose by itself are changed, so the
/// author's settings still hold. That includes `RUSTFLAGS`, which come later in the command and so win.
pub fn for_crate(graph: &CrateGraph, id: CrateId, level: Level, is_debugged: bool) -> Vec<String> {
    let mut arguments = redirected(graph, id, level);
    if level == Level::Quick && graph[id].can_be_quick {
        leave_unoptimised(&mut arguments);
    }
    if !is_debugged && !graph[id].has_chosen_debug_info {
        keep_only_line_numbers(&mut arguments);
    }
    if id == graph.game {
        arguments.extend_from_slice(graph.linking.flags());
    }
    arguments
}

/// Cargo's arguments, changed to use the level's folder instead of cargo's. Rustc then writes this
/// crate to the level's folder, and reads any edited dependency from there too.
fn redirected(graph: &CrateGraph, id: CrateId, level: Level) -> Vec<String> {
    let folder = level.folder(&graph.project);
    let is_edited = |file: &Path| {
        let mut used = graph[id].uses.iter().map(|&it| &graph[it]);
        used.any(|it| it.is_edited && it.rustc.makes(file))
    };
    let mut arguments = graph[id].rustc.arguments.clone();
    // Each argument is looked at with the flag before it, as in `--extern name=file`.
    for at in 1..arguments.len() {
        let flag = arguments[at - 1].as_str();
        let (name, value) = arguments[at].split_once('=').unwrap_or_default();
        let file = Path::new(value);
        arguments[at] = match flag {
            "--out-dir" => folder.display().to_string(),
            "-C" if name == "incremental" => {
                format!("{name}={}", level.cache(&graph.project).display())
            }
            "--extern" if is_edited(file) => {
                let rebuilt_file = folder.join(file.file_name().unwrap_or_default());
                format!("{name}={}", rebuilt_file.display())
            }
            _ => continue,
        };
    }
    // An indirect dependency has no `--extern`. This tells rustc where to search for an edited one.
    arguments.push(format!("-Ldependency={}", folder.display()));
    arguments
}

fn leave_unoptimised(arguments: &mut Vec<String>) {
    if let Some(option) = cargos_own(arguments).find(|it| it.starts_with("opt-level=")) {
        *option = "opt-level=0".to_owned();
    }
    // Debug assertions are off by default in an optimised build, but on by default at level 0. If
    // no argument mentions them, cargo meant them to be off, so say that explicitly.
    if !arguments.iter().any(|it| it.contains("debug-assertions")) {
        arguments.push("-Cdebug-assertions=off".to_owned());
    }
}

/// Leaves out the description of variables and types, which only a debugger reads.
fn keep_only_line_numbers(arguments: &mut [String]) {
    if let Some(full) = cargos_own(arguments).find(|it| *it == "debuginfo=2") {
        *full = "debuginfo=line-tables-only".to_owned();
    }
}

/// The arguments before `--out-dir`, which are cargo's own. Those from `RUSTFLAGS` come later.
fn cargos_own(arguments: &mut [String]) -> impl Iterator<Item = &mut String> {
    arguments.iter_mut().take_while(|it| *it != "--out-dir")
}
