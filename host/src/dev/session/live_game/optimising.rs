//! Swaps a "quick" library, which is not optimised, for its "twin", an optimised build of the same
//! source. Neither the game nor a `--control` script can tell that this has happened.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use host_core::Engine;
use host_core::game::{Call, FaultKind};
use store::history::Entry;

use super::LiveGame;
use crate::dev::runner::{
    Failure, Library, QuickBuilds, Responsive, TwinProgress, could_optimising_avoid,
};
use crate::dev::session::pace::{Pace, Weight};

/// While the game waits for a twin, this is how often to check whether the twin has been built.
const LOOK_EVERY: Duration = Duration::from_millis(5);

impl LiveGame {
    /// Asks for a twin if the running library's frames are slow ("heavy"). Once the twin has been
    /// built, swaps it in.
    pub fn follow_pace(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        let Some(game) = self.holder.running() else {
            return;
        };
        let twin = game.library.twin.clone();
        // Never change libraries under a debugger. A breakpoint makes a frame seem heavy, and a swap
        // would end the process that the debugger is attached to.
        if self.holder.launcher().may_be_debugged() {
            return;
        }
        let weight = self.pace.take_weight();
        let launcher = self.holder.launcher();
        let Some(twin) = twin else {
            // A library with no twin is optimised already. If its frames are light, later edits to the
            // code can have quick builds again.
            if weight == Some(Weight::Light) {
                launcher.judge_quick_builds(QuickBuilds::Fit);
            }
            return;
        };
        if weight == Some(Weight::TooHeavy) {
            // Later edits to the code will then skip the quick build.
            launcher.judge_quick_builds(QuickBuilds::TooSlow);
        }
        if let Some(Weight::Heavy | Weight::TooHeavy) = weight {
            twin.ask();
        }
        if let TwinProgress::Ready(library) = twin.progress() {
            let changed = self.change_to(&library, engine, window);
            if changed.is_err() {
                twin.discard();
            }
        }
    }

    /// After a call has failed, swaps in the running library's twin if optimising might help. Returns
    /// whether the twin is running, in which case the call can be made again.
    pub(super) fn fall_back_on_twin(
        &mut self,
        failure: &Failure,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> bool {
        let Ok(library) = self.holder.library() else {
            return false;
        };
        let Some(twin) = wait_for_twin(library, failure, engine, window) else {
            return false;
        };
        self.change_to(&twin, engine, window).is_ok()
    }

    /// Replaces the running library with another build of the same source. If this fails, the old
    /// library goes on running.
    fn change_to(
        &mut self,
        library: &Arc<Library>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let mut game = self.holder.launcher().launch(library).map_err(Error::msg)?;
        let state = self.timeline.state()?;
        ensure!(
            game.layout.matches(state.layout()),
            "its state has a different layout"
        );
        let tunables = self.tunables.with_library(&game.sites);
        game.tunables = Some(tunables.settings());

        // The new library needs `load` to set up its ordinary statics. All else that `load` does must
        // be dropped. So if `load` changes the state, the library is given the original state again.
        let mut adopted = game.call(Call::adopt(state), engine, window)?;
        let loaded = game.call(Call::Load, engine, window)?;
        if loaded.change.size() > 0 {
            adopted = game.call(Call::adopt(state), engine, window)?;
        }
        // The state's values are the same, but the new library may have moved their blocks within the
        // image. So the timeline's image must follow.
        let hand_edit = None;
        self.timeline
            .apply(Entry::Edit(hand_edit, adopted.change))?;

        let running = self.holder.running().context("no game is running")?;
        // What the old library has learnt of the tunables' types holds for the new one too.
        game.integer_types = std::mem::take(&mut running.integer_types);
        *running = game;
        self.tunables = tunables;
        self.pace = Pace::default();
        Ok(())
    }
}

/// If a library may have failed only because it is not optimised, waits for its twin to be built.
/// Returns `None` if a twin would not help or cannot be built, or if the wait is cut short.
pub(super) fn wait_for_twin(
    library: &Library,
    failure: &Failure,
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Option<Arc<Library>> {
    let twin = library.twin.as_ref()?;
    if !could_optimising_avoid(&failure.fault) {
        return None;
    }
    twin.ask();
    let began = Instant::now();
    // The author can cut a wait short by saving a fix or by quitting, but `keep_waiting` allows that only
    // once the wait is long. A hang has been a long wait already, so it counts as the longest possible.
    let has_hung = failure.fault.kind == FaultKind::Hang;
    let waited = || {
        if has_hung {
            Duration::MAX
        } else {
            began.elapsed()
        }
    };
    while window.keep_waiting(engine, waited()) {
        match twin.progress() {
            TwinProgress::Unwanted | TwinProgress::Wanted => thread::sleep(LOOK_EVERY),
            TwinProgress::Ready(library) => return Some(library),
            TwinProgress::Impossible => return None,
        }
    }
    None
}
