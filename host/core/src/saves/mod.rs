//! Player saves: small states of their own, which the platform stores.
//!
//! Reading a save migrates it to the game's present type, and reports the values that do not fit. Those
//! values belong to the player, so they are not lost when the game saves again: the module `replace`
//! keeps them in the file, or keeps a copy of the file.
//!
//! A value passes to and from the game as an *image*, which is its bytes with no pointers in them. A
//! *snapshot* is an image together with the layout that describes it.

mod bundle;
mod contents;
mod files;
mod job;
mod queue;
mod replace;
mod storage;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use store::history::SaveReads;
use store::migrate::{self, Effect, Migration, MigrationError, Note, Owner, Refusals, Rules};
use store::snapshot::{self, Snapshot};
use store::{Blob, Layout, Path};

pub use bundle::SaveBundle;
pub use contents::stand_ins_for;
pub use files::SaveFiles;
pub use job::SaveJob;
pub use queue::{SaveQueue, SaveStatus};
pub use storage::{SaveStorage, TemporarySaves};

use crate::described::DescribedType;
use crate::say::Warnings;
use contents::{Contents, NAMES};

/// The most bytes in a save's name.
const MAX_NAME: usize = 64;

/// One game's saves.
pub struct Saves {
    contents: Contents,
    /// What the game has read since [`Saves::take_reads`].
    reads: SaveReads,
    /// Each save's bytes as they were last read. A `Blob` is reference-counted, and a later read of equal
    /// bytes shares this one. So the history of updates holds only one copy.
    last_reads: HashMap<String, Blob>,
    /// What [`Saves::read`] last gave for each save, cached so that a game can afford to read in every
    /// update.
    last_answers: HashMap<String, Answer>,
    /// For each save whose serde values the game could not fully read, a text that identifies what was
    /// lost. See [`identify_losses`].
    serde_losses: HashMap<String, String>,
    /// The reports that wait for [`Saves::take_migrations`].
    migrations: Vec<SaveMigration>,
    /// The migrations reported so far. Each is reported once, however often the game reads.
    reported: HashSet<String>,
    warnings: Warnings,
}

/// The values that were changed or lost when a save was migrated for reading.
#[allow(missing_docs)]
pub struct SaveMigration {
    pub name: String,
    pub changes: Vec<Note>,
}

/// The cached result of one read.
struct Answer {
    /// The snapshot that was read.
    save: Blob,
    /// This and `defaults` describe the type that the game asked for. See [`DescribedType`].
    json: String,
    defaults: Vec<u8>,
    /// That type's layout.
    layout: Arc<Layout>,
    /// The save, migrated to that type. This is `None` if the save is missing or cannot be read.
    image: Option<Vec<u8>>,
}

impl Saves {
    pub(crate) fn new(storage: Box<dyn SaveStorage>) -> Self {
        Self {
            contents: Contents::new(storage),
            reads: SaveReads::new(),
            last_reads: HashMap::new(),
            last_answers: HashMap::new(),
            serde_losses: HashMap::new(),
            migrations: Vec::new(),
            reported: HashSet::new(),
            warnings: Warnings::default(),
        }
    }

    /// Where the saves are stored.
    pub fn storage(&mut self) -> &mut dyn SaveStorage {
        &mut *self.contents.storage
    }

    /// Deletes every stored save.
    pub fn clear(&mut self) -> Result<()> {
        self.contents.clear()
    }

    /// Stand-ins are saves in memory that take the place of the stored ones, as in a replay. With
    /// `Some`, the game reads the stand-ins first and writes only to them. With `None`, it uses the
    /// stored saves again. Returns the earlier stand-ins.
    pub fn use_stand_ins(&mut self, stand_ins: Option<SaveReads>) -> Option<SaveReads> {
        std::mem::replace(&mut self.contents.stand_ins, stand_ins)
    }

    /// Whether the game's writes go to the storage, and not to stand-ins.
    pub fn writes_go_to_storage(&self) -> bool {
        self.contents.stand_ins.is_none()
    }

    /// Adds stand-ins for the saves that a recorded update read, so that its replay gets the same values.
    pub fn add_stand_ins(&mut self, reads: &SaveReads) {
        let stand_ins = self.contents.stand_ins.get_or_insert_default();
        stand_ins.extend(reads.clone());
    }

    /// Returns the saves that the game has read since this was last called.
    pub fn take_reads(&mut self) -> SaveReads {
        std::mem::take(&mut self.reads)
    }

    /// Returns the reports of changed or lost values that have come up since this was last called.
    pub fn take_migrations(&mut self) -> Vec<SaveMigration> {
        std::mem::take(&mut self.migrations)
    }

    /// Forgets which migrations and warnings have been reported, so that later reads report them again.
    pub fn report_anew(&mut self) {
        self.last_answers.clear();
        self.reported.clear();
        self.warnings = Warnings::default();
    }

    /// Returns a save as an image of the wanted type, or `None` if the save is missing or cannot be read
    /// as that type.
    pub(crate) fn read(&mut self, name: &str, wanted: DescribedType) -> Option<Vec<u8>> {
        // The last answer is used again if both the wanted type and the save's bytes are the same.
        let last = self.last_answers.remove(name);
        let last = last.filter(|it| it.is_for(wanted));
        let layout = match &last {
            Some(last) => last.layout.clone(),
            None => wanted.layout().ok()?,
        };
        let save = self.look_up(name, &layout)?;
        let answer = match last {
            // Equal bytes share one `Blob`, so it is enough to compare the pointers.
            Some(last) if Arc::ptr_eq(&last.save, &save) => last,
            _ => Answer {
                image: self.migrated(name, &save, &layout),
                save,
                json: wanted.json.to_owned(),
                defaults: wanted.defaults.to_vec(),
                layout,
            },
        };
        let image = answer.image.clone();
        self.last_answers.insert(name.to_owned(), answer);
        image
    }

    /// Like [`Saves::read`], but for one part of a save. `path` uses the names that the fields had when
    /// the save was written.
    pub(crate) fn read_part(
        &mut self,
        name: &str,
        path: &str,
        wanted: DescribedType,
    ) -> Option<Vec<u8>> {
        let layout = wanted.layout().ok()?;
        let part: Path = match path.parse() {
            Ok(part) => part,
            Err(error) => {
                let call = format!("cx.saved_part({name:?}, {path:?})");
                self.warnings.warn(format!("`{call}`: {error}"));
                return None;
            }
        };
        let save = self.look_up(name, &layout)?;
        let stored = self.decoded(name, &save)?;
        // The `?` is for a save that has no such part.
        let migration = migrate::migrate_part(&stored.state, &part, &layout)?;
        let (image, mut changes) = outcome(migration);
        // A game that reads a part leaves fields out on purpose, so only lost values are reported.
        changes.retain(|it| it.effect == Effect::Lost);
        for note in &mut changes {
            note.path = part.join(&note.path);
        }
        self.report(name, changes);
        image
    }

    /// The names of all the saves, each followed by [`kit::abi::NAME_END`].
    pub(crate) fn names(&mut self) -> Vec<u8> {
        let names = self.contents.names();
        // The list is recorded like a save, so that a replay sees the same names.
        self.note_read(NAMES, names).to_vec()
    }

    /// Stores the image of a value.
    pub(crate) fn write(&mut self, name: &str, of_type: DescribedType, image: &[u8]) {
        if let Err(error) = self.try_write(name, of_type, image) {
            let warning = format!("cannot save `{name:.MAX_NAME$}`: {error:#}");
            self.warnings.warn(warning);
        }
    }

    pub(crate) fn delete(&mut self, name: &str) {
        let deleted = check_name(name).and_then(|()| self.contents.change(name, SaveJob::Delete));
        if let Err(error) = deleted {
            let warning = format!("cannot delete `{name:.MAX_NAME$}`: {error:#}");
            self.warnings.warn(warning);
        }
    }

    /// Reports what serde changed or could not read in a save. `given` is the image that the game was
    /// given, and `decoded` is the image of the value that the game built from it. `refusals` lists the
    /// serde values that did not decode. See [`kit::abi::Action::SaveDecoded`].
    pub(crate) fn note_decoded(
        &mut self,
        name: &str,
        of_type: DescribedType,
        given: &[u8],
        decoded: &[u8],
        refusals: &str,
    ) {
        if given == decoded {
            return;
        }
        let (Ok(given), Ok(decoded)) = (of_type.state(given), of_type.state(decoded)) else {
            return;
        };
        let refusals = read_refusals(refusals);
        let fate_of_refused = "stays in the file";
        let notes = migrate::serde_notes(&given, &decoded, &refusals, fate_of_refused);
        if let Some(loss) = identify_losses(&notes, &refusals) {
            self.serde_losses.insert(name.to_owned(), loss);
        }
        self.report(name, notes);
    }

    fn try_write(&mut self, name: &str, of_type: DescribedType, image: &[u8]) -> Result<()> {
        check_name(name)?;
        let state = of_type.state(image)?;
        // If serde could not read all of this save, the job says so, and a copy of the file is kept.
        // Writing to a stand-in replaces no file, so the loss stays noted for the next real write.
        let mut serde_loss = None;
        if self.writes_go_to_storage() {
            serde_loss = self.serde_losses.remove(name);
        }
        let job = SaveJob::Write { state, serde_loss };
        self.contents.change(name, job)
    }

    /// Returns a save as the bytes of a snapshot, and records the read. The bytes are empty if there is
    /// no such save, or if it cannot be read. `None` means that the name is not valid.
    fn look_up(&mut self, name: &str, wanted: &Layout) -> Option<Blob> {
        if let Err(error) = check_name(name) {
            self.warnings.warn(error.to_string());
            return None;
        }
        let save = match self.contents.read(name, wanted) {
            Ok(save) => save,
            Err(error) => {
                self.warn_of_unreadable(name, error.root_cause());
                Blob::default()
            }
        };
        Some(self.note_read(name, save))
    }

    /// Records a read, and returns its bytes. If the last read had equal bytes, the two share one `Blob`.
    fn note_read(&mut self, name: &str, save: Blob) -> Blob {
        let last = self.last_reads.entry(name.to_owned()).or_default();
        if *last != save {
            *last = save;
        }
        self.reads.insert(name.to_owned(), last.clone());
        last.clone()
    }

    fn decoded(&mut self, name: &str, save: &[u8]) -> Option<Snapshot> {
        if save.is_empty() {
            return None;
        }
        let decoded = Snapshot::decode(&snapshot::FORMAT, save);
        if let Err(error) = &decoded {
            self.warn_of_unreadable(name, error);
        }
        decoded.ok()
    }

    fn migrated(&mut self, name: &str, save: &[u8], layout: &Arc<Layout>) -> Option<Vec<u8>> {
        let stored = self.decoded(name, save)?;
        let rules = Rules::new(Owner::Player, &stored.kept);
        let migration = migrate::migrate(&stored.state, layout, rules);
        let (image, changes) = outcome(migration);
        self.report(name, changes);
        image
    }

    fn report(&mut self, name: &str, changes: Vec<Note>) {
        if changes.is_empty() {
            return;
        }
        let is_new = self.reported.insert(format!("{name} {changes:?}"));
        if !is_new {
            return;
        }
        let name = name.to_owned();
        // Notes on a save's serde values arrive later than its other notes, and join the same report.
        match self.migrations.iter_mut().find(|it| it.name == name) {
            Some(migration) => migration.changes.extend(changes),
            None => self.migrations.push(SaveMigration { name, changes }),
        }
    }

    fn warn_of_unreadable(&mut self, name: &str, cause: impl std::fmt::Display) {
        let place = self.contents.storage.files().place(name, None);
        self.warnings.warn(format!(
            "cannot read {place}: {cause}; a copy will be kept if the game saves over it"
        ));
    }
}

impl Answer {
    fn is_for(&self, wanted: DescribedType) -> bool {
        self.json == wanted.json && self.defaults == wanted.defaults
    }
}

/// Returns the image for the game, and the notes to report. A failed migration gives no image.
fn outcome(migration: Result<Migration, MigrationError>) -> (Option<Vec<u8>>, Vec<Note>) {
    match migration {
        Ok(migration) => (Some(migration.state.image().to_vec()), migration.changes),
        Err(error) => {
            let note = Note::new(Path::default(), error.to_string(), Effect::Lost);
            (None, vec![note])
        }
    }
}

/// Parses the game's list of serde values that did not decode. Each line has the offset of a value's slot
/// in the image, a space, and serde's message.
fn read_refusals(lines: &str) -> Refusals {
    let refusal = |line: &str| {
        let (slot, reason) = line.split_once(' ')?;
        let slot = slot.parse().ok()?;
        Some((slot, reason.to_owned()))
    };
    lines.lines().filter_map(refusal).collect()
}

/// A text that identifies these losses, or `None` if there are none. The module `replace` puts a hash
/// of this text in the name of its copy of the file. The text leaves out the player's values, so a
/// loss that happens again with other values makes no second copy.
fn identify_losses(notes: &[Note], refusals: &Refusals) -> Option<String> {
    let losses = notes.iter().filter(|it| it.is_loss());
    let mut parts: Vec<_> = losses.map(|it| it.path.to_string()).collect();
    // Only the end of serde's message is used, since that part says what was expected. The part before
    // it says what was found, which may be a value of the player's.
    for message in refusals.values() {
        let last_clause = message.rsplit([',', ':']).next().unwrap_or(message);
        parts.push(last_clause.to_owned());
    }
    parts.sort();
    parts.dedup();
    (!parts.is_empty()).then(|| parts.join("\n"))
}

fn check_name(name: &str) -> Result<()> {
    ensure!(
        (1..=MAX_NAME).contains(&name.len()),
        "the name of a save must have 1 to {MAX_NAME} bytes"
    );
    Ok(())
}
