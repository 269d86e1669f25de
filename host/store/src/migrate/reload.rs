//! Migrates the live state. When several code edits have no update between them, each migrates from the
//! *baseline*: the state from before the first of them. `baseline.rs` explains why.
//!
//! When there is a baseline, a reload migrates twice. The *step* starts from the state that the previous
//! code edit left. The *whole way* starts from the baseline.
//!
//! "Edit" on its own means a code edit. A *hand edit* is a `set`, `add` or `remove` command.

use std::sync::Arc;

use super::baseline::{self, Baseline, Repeated};
use super::follow::follow;
use super::notes::{Effect, Note};
use super::{Kept, Migration, MigrationError, OldValues, Owner, Rules, migrate};
use crate::{Layout, State, Verb};

/// A migration of the live state that the game has yet to accept.
pub struct Reload<'a> {
    /// The state in its new layout.
    pub state: State,
    /// What is kept aside from `state`.
    pub kept: Kept,
    /// What this edit has changed.
    changes: Vec<Note>,
    /// What has changed since the baseline, by this edit and the earlier ones together.
    all_changes: Vec<Note>,
    /// The live state before this edit.
    before: &'a State,
    kept_before: &'a Kept,
    /// The layouts between that of `before` and the new one. They are used only to follow renames.
    between: &'a [Arc<Layout>],
    /// `None` unless an earlier edit has left a baseline.
    later: Option<LaterEdit>,
}

/// What is needed for an edit that is not the first since the baseline.
struct LaterEdit {
    baseline: Baseline,
    /// The result of the step: the live state, migrated without going back to the baseline.
    stepped: State,
}

impl<'a> Reload<'a> {
    /// Migrates `before` to `layout`. If `kept` has a baseline, the migration starts from that instead.
    /// See [`Rules`] for `between`.
    pub fn new(
        before: &'a State,
        kept: &'a Kept,
        between: &'a [Arc<Layout>],
        layout: &Arc<Layout>,
    ) -> Result<Self, MigrationError> {
        let rules = Rules {
            owner: Owner::Author,
            kept,
            between,
        };
        // The step comes first. If there is a baseline, `start_from` then replaces the step's result.
        let step = migrate(before, layout, rules)?;
        let mut reload = Self {
            state: step.state,
            kept: step.kept,
            all_changes: step.changes.clone(),
            changes: step.changes,
            before,
            kept_before: kept,
            between,
            later: None,
        };
        if let Some(baseline) = &kept.baseline {
            reload.start_from(Baseline::clone(baseline))?;
        }
        Ok(reload)
    }

    /// Whether this edit, or an earlier one since the baseline, has changed anything worth a note.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty() || !self.all_changes.is_empty()
    }

    /// Adds a change that the game has found, in a serde value.
    pub fn add_note(&mut self, note: Note) {
        self.all_changes.push(note.clone());
        self.changes.push(note);
    }

    /// The values for `cx.old`. Returns `None` if no value can have been changed or dropped.
    pub fn old_values(&self) -> Option<OldValues> {
        let mut notes = self.all_changes.iter().chain(&self.changes);
        if !notes.any(Note::is_alteration) {
            return None;
        }
        let mut sources = Vec::new();
        if let Some(later) = &self.later {
            sources.push(later.baseline.state.clone());
        }
        sources.push(Arc::new(self.before.clone()));
        let losses = self.all_changes.iter().filter(|it| it.is_loss());
        let lost_paths = losses.map(|it| it.path.clone()).collect();
        Some(OldValues::new(sources, self.state.clone(), lost_paths))
    }

    /// Repeats the author's hand edits, since `load` may have overwritten them with values that it has
    /// converted from `cx.old`. Returns whether there were any to repeat.
    pub fn repeat_hand_edits(&mut self) -> bool {
        let Some(LaterEdit { baseline, stepped }) = &self.later else {
            return false;
        };
        let edits = &baseline.edits;
        let have_items_moved = edits.iter().any(|it| it.edit.verb != Verb::Set);
        // Only a `set` is safe to make twice. Even a `set` is skipped if an `add` or a `remove` may have
        // moved the item that it sets, or if this code edit has altered the part that it sets.
        let is_repeatable = |repeated: &&Repeated| {
            let path = &repeated.edit.path;
            let alters_it = |it: &Note| it.is_alteration() && it.path.overlaps(path);
            let may_have_moved = have_items_moved && path.has_items();
            repeated.edit.verb == Verb::Set
                && !may_have_moved
                && !self.changes.iter().any(alters_it)
        };
        let repeatable: Vec<_> = edits.iter().filter(is_repeatable).collect();
        if repeatable.is_empty() {
            return false;
        }
        baseline::repeat(repeatable, &mut self.state, stepped);
        true
    }

    /// The notes that have advice: those of lost values, and of changes that look like mistakes.
    pub fn risks(&self) -> Vec<Note> {
        let risks = self.all_changes.iter().filter(|it| it.advice.is_some());
        risks.cloned().collect()
    }

    /// Ends the reload, once the game has accepted the state. If undoing the edit might not restore the
    /// earlier values, a baseline is kept.
    pub fn finish(mut self) -> Migration {
        let risks = self.risks();
        let needs_baseline = self.all_changes.iter().any(Note::needs_baseline);
        let later = self.later.take();
        if let Some(later) = &later {
            self.tell_of_recoveries(&later.baseline.risks);
        }
        // After an undo, there may be no change left that needs a baseline. Then none is kept.
        if needs_baseline {
            let mut baseline = match later {
                Some(later) => later.baseline,
                None => self.first_baseline(),
            };
            let layout = self.state.layout();
            let last_layout = baseline.layouts.last();
            if last_layout.is_none_or(|last| !last.matches(layout)) {
                baseline.layouts.push(layout.clone());
            }
            baseline.risks = risks;
            self.kept.baseline = Some(Box::new(baseline));
        }
        Migration {
            state: self.state,
            kept: self.kept,
            changes: self.changes,
        }
    }

    fn first_baseline(&self) -> Baseline {
        Baseline {
            state: Arc::new(self.before.clone()),
            kept: self.kept_before.without_baseline(),
            layouts: self.between.to_vec(),
            edits: Vec::new(),
            risks: Vec::new(),
        }
    }

    /// Migrates the whole way from the baseline. The result replaces that of the step.
    fn start_from(&mut self, mut baseline: Baseline) -> Result<(), MigrationError> {
        baseline.layouts.extend_from_slice(self.between);
        let rules = Rules {
            owner: Owner::Author,
            kept: &baseline.kept,
            between: &baseline.layouts,
        };
        let mut whole = migrate(&baseline.state, self.state.layout(), rules)?;
        // Each hand edit's path is put into the new layout's names, and then the edits are repeated.
        let layouts = &baseline.layouts;
        for repeated in &mut baseline.edits {
            let edit = &mut repeated.edit;
            edit.path = follow(&edit.path, self.before.root(), self.state.root(), layouts);
            // The hand edit may move items, so a value that was kept aside could go to the wrong item.
            whole.kept.forget_movable_in(&edit.changed_part());
            let loses_it = |it: &Note| it.effect == Effect::Lost && it.path.overlaps(&edit.path);
            if self.changes.iter().any(loses_it) {
                // `scalar` restricts a hand edit to the type of number that it first set. This code edit
                // has lost the value, so lift that restriction and try the hand edit on the new type.
                repeated.scalar = None;
            }
        }
        baseline::repeat(&baseline.edits, &mut whole.state, &self.state);

        // Kept fields and losses come from the whole way. But the baseline lacks the values that the
        // repeated hand edits gave, so for those parts the step's kept fields and losses count too.
        self.kept.fields.retain(|it| baseline.is_edited(&it.path));
        for field in whole.kept.fields {
            self.kept.add_older(field);
        }
        // So far, `all_changes` has only the step's notes.
        let step_notes = std::mem::take(&mut self.all_changes);
        for note in step_notes {
            let is_edited_loss = note.effect == Effect::Lost && baseline.is_edited(&note.path);
            let is_same_loss = |it: &Note| it.is_loss() && it.path == note.path;
            if is_edited_loss && !whole.changes.iter().any(is_same_loss) {
                self.all_changes.push(note);
            }
        }
        self.all_changes.extend(whole.changes);
        self.correct_losses(&baseline.risks);

        let stepped = std::mem::replace(&mut self.state, whole.state);
        self.later = Some(LaterEdit { baseline, stepped });
        Ok(())
    }

    /// Corrects the losses in `changes`, which so far are those of the step. The whole way may keep
    /// values that the step loses, and lose values that the step keeps. A loss in `earlier_risks` is not
    /// added again, since the author has already been told of it.
    fn correct_losses(&mut self, earlier_risks: &[Note]) {
        let is_real = |note: &Note| self.all_changes.contains(note);
        self.changes
            .retain(|it| it.effect != Effect::Lost || is_real(it));
        for note in &self.all_changes {
            let is_news = !earlier_risks.contains(note) && !self.changes.contains(note);
            if note.effect == Effect::Lost && is_news {
                self.changes.push(note.clone());
            }
        }
    }

    /// Adds a note for each part whose values an earlier edit lost, and this edit has brought back.
    fn tell_of_recoveries(&mut self, earlier_risks: &[Note]) {
        for Note { path, .. } in earlier_risks.iter().filter(|it| it.is_loss()) {
            let loses_it = |it: &Note| it.is_loss() && it.path == *path;
            let tells_of_it = |it: &Note| it.effect == Effect::Returned && it.path == *path;
            let is_still_lost = self.all_changes.iter().any(loses_it);
            let has_note = self.changes.iter().any(tells_of_it);
            if !is_still_lost && !has_note {
                let change = "has the values back that an earlier edit had lost";
                let note = Note::new(path.clone(), change, Effect::Returned);
                self.changes.push(note);
            }
        }
    }
}
