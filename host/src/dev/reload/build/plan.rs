//! Decides what to build. Nothing here looks at the disk, or changes anything.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::direct::{CrateGraph, CrateId};
use super::reason::Reason;
use crate::dev::project::normalize;
use crate::dev::reload::watch::inputs::Inputs;
use crate::dev::reload::watch::sources::{SourceChange, Sources};

/// All that the next build depends on, besides the disk.
pub struct LastBuild {
    /// The sources as they were when the last plan was made.
    pub sources: Arc<Sources>,
    /// The sources as they were last compiled. `sources` may have newer literals in its `tune!`s.
    pub compiled: Arc<Sources>,
    pub verdict: Verdict,
    /// The hash of `Cargo.lock`, as cargo last left it.
    pub lock_hash: Option<u64>,
    /// What can be built without cargo, or why nothing can.
    pub crates: Result<CrateGraph, Reason>,
}

/// What a build has proved about the sources that it was given.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Built,
    Failed,
    /// The build was cut short, or there is no telling what it read. It is soon tried again.
    Unsure,
}

pub enum Plan {
    Nothing,
    /// Holds the crates that the edits leave out of date. The game is always one of them.
    Direct(BTreeSet<CrateId>),
    Cargo(Reason),
}

pub fn plan(last: &LastBuild, disk: &Sources) -> Plan {
    if has_lock_changed(last, disk) {
        return Plan::Cargo(Reason::Changed(disk.inputs.lock_file.clone()));
    }
    if !needs_build(last, disk) {
        return Plan::Nothing;
    }
    match outdated_crates(last, disk) {
        Ok(crates) => Plan::Direct(crates),
        Err(reason) => Plan::Cargo(reason),
    }
}

/// Whether anything but the host's own cargo has changed `Cargo.lock`.
fn has_lock_changed(last: &LastBuild, disk: &Sources) -> bool {
    let hash_in = |sources: &Sources| sources.lock_file().and_then(|it| it.hash);
    let differs_from_cargos = hash_in(disk) != last.lock_hash;
    // `disk` may have been read before cargo rewrote the file. Then it differs from cargo's version
    // although nobody else has changed it. So it must also differ from the sources of the last plan.
    let differs_from_last_plan = hash_in(disk) != hash_in(&last.sources);
    differs_from_cargos && differs_from_last_plan
}

fn needs_build(last: &LastBuild, disk: &Sources) -> bool {
    let change = disk.difference_from(&last.sources);
    match last.verdict {
        Verdict::Built => change == SourceChange::Code,
        // Even a save that changes only a literal is built, since that may be the fix.
        Verdict::Failed => change != SourceChange::Nothing,
        Verdict::Unsure => true,
    }
}

fn outdated_crates(last: &LastBuild, disk: &Sources) -> Result<BTreeSet<CrateId>, Reason> {
    let graph = last.crates.as_ref().map_err(Reason::clone)?;
    // The game is always compiled, since its library is what gets loaded.
    let mut edited = vec![graph.game];
    // A literal is saved with no build, so its crate is compiled along with the next edit.
    let with_new_literals = last.sources.saved_since(&last.compiled);
    for file in disk.changed_since(&last.sources).chain(with_new_literals) {
        edited.extend(owners_of(file, graph, &disk.inputs)?);
    }
    let outdated = graph.with_users(edited);
    for &id in &outdated {
        let rustc = &graph[id].rustc;
        if rustc.has_build_script() {
            return Err(Reason::BuildScript(rustc.package().to_owned()));
        }
    }
    Ok(outdated)
}

/// The crates that a file belongs to. If only cargo can tell what the file affects, the error gives
/// the reason.
fn owners_of(file: &Path, graph: &CrateGraph, inputs: &Inputs) -> Result<Vec<CrateId>, Reason> {
    let is_for_cargo = file.ends_with("Cargo.toml") || file.ends_with("build.rs");
    let folder = match inputs.crate_of(file) {
        Some(folder) if !is_for_cargo => folder,
        _ => return Err(Reason::Changed(file.to_owned())),
    };
    let owners = graph.ids_where(|it| it.folders.contains(folder));
    if owners.is_empty() {
        return Err(Reason::Unseen(folder.to_owned()));
    }
    let normal = normalize(file);
    // If another crate reads this file, or a folder above it, that crate may be out of date too.
    if normal.ancestors().any(|it| graph.borrowed.contains(it)) {
        return Err(Reason::Borrowed(file.to_owned()));
    }
    Ok(owners)
}
