//! The notes that tell the author what a migration has done to the state.
//!
//! The planner sees only the two layouts, so it makes a *draft* of each note. As the plan's steps run,
//! they count the values that each draft applies to. That count decides the note's final wording.

use serde::Serialize;

use crate::Path;

/// The usual advice for a lost value. It is meant for losses that `#[live(was = …)]` cannot prevent.
const CONVERT_IT: &str = "undo the edit, or convert the value in `load` with `cx.old`";

/// One change or loss.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    /// Where the change is. `bats[].hp` means the field `hp` of every item in `bats`.
    pub path: Path,
    /// What happened, in words.
    pub change: String,
    /// What that means for the values.
    #[serde(skip)]
    pub effect: Effect,
    /// What the author should do, if values are lost or the change looks like a mistake.
    #[serde(skip)]
    pub advice: Option<String>,
}

/// What a change means for the values, from the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Effect {
    /// Something was added or moved.
    Harmless,
    /// Values that had been lost or set aside are back.
    Returned,
    /// The values are as they were, under another name or with another default.
    Redeclared,
    /// A type has changed, values have taken a new default, or something that held no values has gone.
    Altered,
    /// Values have no place in the new layout. They are kept aside, in case a later layout has one.
    SetAside,
    /// Values have been changed or dropped.
    Lost,
}

impl Note {
    /// Makes a note. If its effect is `Lost`, the note gets the usual advice.
    pub fn new(path: Path, change: impl Into<String>, effect: Effect) -> Self {
        Self {
            path,
            change: change.into(),
            effect,
            advice: (effect == Effect::Lost).then(|| CONVERT_IT.to_owned()),
        }
    }

    /// Whether the state from before this change must be kept, as a *baseline*. Without one, making more
    /// edits and then undoing them all might not bring the earlier values back.
    pub(super) fn needs_baseline(&self) -> bool {
        self.effect >= Effect::Redeclared
    }

    /// Whether the effect is `Altered` or worse. After such a change, undoing the edit might not be
    /// enough to get the old values back.
    pub(super) fn is_alteration(&self) -> bool {
        self.effect >= Effect::Altered
    }

    /// Whether some value is missing from the migrated state, or is not as it was.
    pub fn is_loss(&self) -> bool {
        self.effect >= Effect::SetAside
    }
}

/// A draft's position in its plan. Steps use it to count the values that the draft applies to.
pub(super) type NoteId = usize;

/// All that one plan may have to report.
#[derive(Default)]
pub(super) struct Notes(Vec<Draft>);

/// Something to report, whose wording may depend on the values.
struct Draft {
    if_none_counted: Option<Note>,
    if_some_counted: Note,
}

impl Notes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Drafts a note that is reported whatever the values are.
    pub fn always(&mut self, path: &Path, change: impl Into<String>, effect: Effect) -> NoteId {
        let note = Note::new(path.clone(), change, effect);
        self.either(note.clone(), note)
    }

    /// Drafts a note of a loss, which is reported only if a step counts some values.
    pub fn loss(&mut self, path: &Path, change: impl Into<String>) -> NoteId {
        self.add(Draft {
            if_none_counted: None,
            if_some_counted: Note::new(path.clone(), change, Effect::Lost),
        })
    }

    /// Drafts a note that is always reported. Its effect is `effect` if a step counts some values,
    /// and `Altered` otherwise.
    pub fn removal(&mut self, path: &Path, change: &str, effect: Effect) -> NoteId {
        self.either(
            Note::new(path.clone(), change, Effect::Altered),
            Note::new(path.clone(), change, effect),
        )
    }

    /// Drafts two notes. Which one is reported depends on whether a step counts any values.
    pub fn either(&mut self, if_none_counted: Note, if_some_counted: Note) -> NoteId {
        self.add(Draft {
            if_none_counted: Some(if_none_counted),
            if_some_counted,
        })
    }

    /// Adds advice to a draft. The advice is given whether or not a step counts any values.
    pub fn advise(&mut self, id: NoteId, advice: String) {
        let draft = &mut self.0[id];
        if let Some(note) = &mut draft.if_none_counted {
            note.advice = Some(advice.clone());
        }
        draft.if_some_counted.advice = Some(advice);
    }

    /// The finished notes. `counts` says how many values the steps counted for each draft.
    pub fn report(&self, counts: &[usize]) -> Vec<Note> {
        let drafts = self.0.iter().zip(counts);
        drafts
            .filter_map(|(draft, &count)| draft.worded(count))
            .collect()
    }

    /// A note for each part that is removed or retyped. This needs no counts: each note is worded as if
    /// some values had been counted.
    pub fn alterations(&self) -> impl Iterator<Item = &Note> {
        // A draft that is an alteration even with no values counted is about the type itself.
        let is_about_type = |draft: &&Draft| {
            let note = draft.if_none_counted.as_ref();
            note.is_some_and(Note::is_alteration)
        };
        let drafts = self.0.iter().filter(is_about_type);
        drafts.map(|draft| &draft.if_some_counted)
    }

    fn add(&mut self, draft: Draft) -> NoteId {
        self.0.push(draft);
        self.0.len() - 1
    }
}

impl Draft {
    /// The note to report if the steps have counted `count` values. `None` if no note is needed.
    fn worded(&self, count: usize) -> Option<Note> {
        if count == 0 {
            return self.if_none_counted.clone();
        }
        let mut note = self.if_some_counted.clone();
        // Add the count, unless the note would have had the same words with a count of zero.
        let words_if_none = self.if_none_counted.as_ref().map(|it| &it.change);
        let depends_on_values = words_if_none != Some(&note.change);
        if count > 1 && depends_on_values {
            note.change += &format!(" ({count} values)");
        }
        Some(note)
    }
}
