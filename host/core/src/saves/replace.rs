//! Replaces a player's save without destroying anything that the new value lacks. Such data is either
//! stored beside the new value, or kept in a backup copy of the old file.
//!
//! Each backup copy has a *label*. Passing `None` as the label to [`SaveFiles`] means the save itself.

use anyhow::{Context, Result};
use store::State;
use store::migrate::{Kept, Note, Owner, Rules, migrate};
use store::snapshot::{self, SAVE_FORMAT, Snapshot};
use xxhash_rust::xxh3::xxh3_64;

use super::files::SaveFiles;
use super::job::SaveJob;

/// One save, and its content after the jobs that have been done so far.
pub(super) struct Replacement<'a> {
    files: &'a mut dyn SaveFiles,
    name: &'a str,
    content: Content,
}

enum Content {
    Nothing,
    /// The file as it was found.
    Stored(Vec<u8>),
    /// A value that has yet to be written.
    New(Snapshot),
}

impl<'a> Replacement<'a> {
    /// Does the jobs in order, and stores only the final result. After an error the save is as it was.
    pub fn run(files: &'a mut dyn SaveFiles, name: &'a str, jobs: &[SaveJob]) -> Result<()> {
        let place = files.place(name, None);
        let cannot_write = || format!("cannot write {place}");
        let stored = files.read(name, None).with_context(cannot_write)?;
        let mut replacement = Self {
            files,
            name,
            content: stored.clone().map_or(Content::Nothing, Content::Stored),
        };
        for job in jobs {
            replacement.content = match job {
                SaveJob::Delete => Content::Nothing,
                SaveJob::Write { state, serde_loss } => {
                    let kept = replacement.make_way_for(state, serde_loss.as_deref())?;
                    Content::New(Snapshot {
                        seed: None,
                        kept,
                        state: state.clone(),
                    })
                }
            };
        }
        let Self { files, content, .. } = replacement;
        let new_bytes = content.bytes()?;
        if new_bytes == stored {
            return Ok(());
        }
        let written = match new_bytes {
            Some(bytes) => files.write(name, None, &bytes),
            None => files.remove(name),
        };
        written.with_context(cannot_write)
    }

    /// Keeps a backup copy of the present content, if writing `new` would lose some of that content.
    /// Returns the old fields that the type of `new` lacks. They are to be stored beside the new value,
    /// since another version of the game may want them.
    fn make_way_for(&mut self, new: &State, serde_loss: Option<&str>) -> Result<Kept> {
        let decoded;
        let old = match &self.content {
            Content::Nothing => return Ok(Kept::default()),
            Content::New(old) => old,
            Content::Stored(bytes) => {
                decoded = Snapshot::decode(&SAVE_FORMAT, bytes);
                let Ok(old) = &decoded else {
                    self.keep_unreadable()?;
                    return Ok(Kept::default());
                };
                old
            }
        };
        let Carried { kept, has_losses } = carry(old, new);
        if has_losses || serde_loss.is_some() {
            // The copy is named by a hash of the old layout, so there is one copy for each version of
            // the type. A serde type can change while the layout stays the same. So the hash also covers
            // `serde_loss`, a text that identifies the serde values that the game could not read.
            let (json, _) = old.state.layout().to_json_and_defaults();
            let version = json + serde_loss.unwrap_or_default();
            let hash = xxh3_64(version.as_bytes());
            self.keep_copy(&format!("earlier-{hash:016x}"))?;
        }
        Ok(kept.for_save(new))
    }

    /// Keeps a backup copy of a file that cannot be decoded. It tries the labels in turn, until one is
    /// free or already has the same bytes.
    fn keep_unreadable(&mut self) -> Result<()> {
        for number in 1.. {
            let is_kept = self.keep_copy(&format!("unreadable-{number}"))?;
            if is_kept {
                break;
            }
        }
        Ok(())
    }

    /// Writes the present content to the backup copy with this `label`. A copy that already exists is
    /// left as it is. Returns whether the copy has the present content afterwards.
    fn keep_copy(&mut self, label: &str) -> Result<bool> {
        let place = self.files.place(self.name, None);
        let cannot_copy = || format!("cannot write {place}, since no copy of it can be kept");
        let bytes = self.content.bytes()?.unwrap_or_default();
        let earlier = self.files.read(self.name, Some(label));
        let earlier = earlier.with_context(cannot_copy)?;
        if let Some(earlier) = earlier {
            return Ok(earlier == bytes);
        }
        let written = self.files.write(self.name, Some(label), &bytes);
        written.with_context(cannot_copy)?;
        let copy = self.files.place(self.name, Some(label));
        // `TemporarySaves` throws copies away, and gives the same place for a copy as for the save.
        let is_really_kept = copy != place;
        if is_really_kept {
            say!(
                "the save `{}` has values that this game cannot read, so it is kept as {copy}",
                self.name
            );
        }
        Ok(true)
    }
}

impl Content {
    fn bytes(&self) -> Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Nothing => None,
            Self::Stored(bytes) => Some(bytes.clone()),
            Self::New(save) => Some(snapshot::encode(&SAVE_FORMAT, &save.state, &save.kept)?),
        })
    }
}

/// The result of migrating an old save to the layout of the value that replaces it.
struct Carried {
    /// What the migration has set aside, such as fields that the new layout lacks.
    kept: Kept,
    has_losses: bool,
}

/// Migrates `old` to the layout of `new`, only to learn what would be set aside or lost.
fn carry(old: &Snapshot, new: &State) -> Carried {
    if old.state.layout().matches(new.layout()) {
        return Carried {
            kept: old.kept.clone(),
            has_losses: false,
        };
    }
    let rules = Rules::new(Owner::Player, &old.kept);
    match migrate(&old.state, new.layout(), rules) {
        Ok(migration) => Carried {
            has_losses: migration.changes.iter().any(Note::is_loss),
            kept: migration.kept,
        },
        Err(_) => Carried {
            kept: Kept::default(),
            has_losses: true,
        },
    }
}
