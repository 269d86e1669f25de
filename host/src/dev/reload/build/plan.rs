//! Decides what to build. Nothing here looks at the disk, or changes anything.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::direct::{CrateGraph, CrateId};
use super::reason::Reason;
use crate::dev::project::normalize;
use crate::dev::reload::watch::inputs::Inputs;
use crate::dev::reload::watch::sources::{SourceChange, Sources};

/// What is known from earlier builds. A plan follows from this and from the newest scan of the disk.
pub struct LastBuild {
    /// The sources as they were when the last plan was made.
    pub sources: Arc<Sources>,
    /// The sources as they were when last compiled. The field `sources` can be newer, since a save that
    /// changes only the literal in a `tune!` needs no build.
    pub compiled: Arc<Sources>,
    pub verdict: Verdict,
    /// The hash of `Cargo.lock`, as cargo last left it.
    pub lock_hash: Option<u64>,
    /// The crates that can be built without cargo, or the reason why none can.
    pub crates: Result<CrateGraph, Reason>,
}

/// What a build has proved about the sources that it was given.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Built,
    Failed,
    /// The build was cut short, or may have read other versions of the files. It is soon tried again.
    Unsure,
}

pub enum Plan {
    Nothing,
    /// Holds the crates that are out of date. The game is always one of them.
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

/// Whether `Cargo.lock` has changed. What cargo wrote during the host's own build does not count.
fn has_lock_changed(last: &LastBuild, disk: &Sources) -> bool {
    let hash_in = |sources: &Sources| sources.lock_file().and_then(|it| it.hash);
    let differs_from_what_cargo_left = hash_in(disk) != last.lock_hash;
    // A scan from before cargo rewrote the file also differs from what cargo left. But such a scan still
    // has the same hash as at the last plan.
    let differs_from_last_plan = hash_in(disk) != hash_in(&last.sources);
    differs_from_what_cargo_left && differs_from_last_plan
}

fn needs_build(last: &LastBuild, disk: &Sources) -> bool {
    let change = disk.difference_from(&last.sources);
    match last.verdict {
        Verdict::Built => change == SourceChange::Code,
        // Build even if only a `tune!`'s literal has changed, since that change may be the fix.
        Verdict::Failed => change != SourceChange::Nothing,
        Verdict::Unsure => true,
    }
}

fn outdated_crates(last: &LastBuild, disk: &Sources) -> Result<BTreeSet<CrateId>, Reason> {
    let graph = last.crates.as_ref().map_err(Reason::clone)?;
    // The game is always compiled, since its library is what gets loaded.
    let mut edited = vec![graph.game];
    // A save that changes only a `tune!`'s literal causes no build, so the compiled crate still has the
    // old literal. Such files count as edited in this build.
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

/// The crates that a file belongs to. An error says why a change to the file needs cargo.
fn owners_of(file: &Path, graph: &CrateGraph, inputs: &Inputs) -> Result<Vec<CrateId>, Reason> {
    // Only a `build.rs` beside the manifest is a build script. One in `src` is an ordinary module.
    let is_for_cargo =
        |folder: &Path| file.ends_with("Cargo.toml") || file == folder.join("build.rs");
    let folder = match inputs.crate_of(file) {
        Some(folder) if !is_for_cargo(folder) => folder,
        _ => return Err(Reason::Changed(file.to_owned())),
    };
    let owners = graph.ids_where(|it| it.folders.contains(folder));
    if owners.is_empty() {
        return Err(Reason::CommandUnknown(folder.to_owned()));
    }
    let normal = normalize(file);
    // If another crate reads this file, or a folder above it, that crate may be out of date too.
    if normal
        .ancestors()
        .any(|it| graph.outside_reads.contains(it))
    {
        return Err(Reason::ReadByOtherCrate(file.to_owned()));
    }
    Ok(owners)
}
