//! Keeps track of the game that is running, the library that it comes from, and the library before that.
//!
//! A library has "got through `load`" once it has accepted a state and its `load` has returned with no
//! fault.

use std::sync::Arc;

use anyhow::{Context, Error, Result, bail};

use crate::dev::events::Event;
use crate::dev::runner::{Game, Launcher, Library};

/// Holds the game that is being played or, once that has failed, its library and its fault.
pub struct GameHolder {
    content: Content,
    /// The library that `revert` goes back to. Of the libraries before the current one, it is the
    /// latest that got through `load`.
    previous: Option<Arc<Library>>,
    /// How many libraries have got through `load`. This gives each one its build number.
    builds: u64,
    launcher: Launcher,
}

enum Content {
    /// No library has come yet, or the game has been taken out as a [`Candidate`].
    Empty,
    Running(Game),
    Faulted {
        library: Arc<Library>,
        /// The origin that a candidate gets when the library is started again. It is `Restarted` if the
        /// library has ever got through `load`, and otherwise `NewLibrary`.
        origin: Origin,
        fault: Event,
    },
}

/// A game that is outside the holder while it is being given a state. Afterwards, pass it to
/// [`GameHolder::put`] if it has accepted the state, or else to [`GameHolder::fail`].
pub struct Candidate {
    pub game: Game,
    pub origin: Origin,
}

/// Where a candidate comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A library that has yet to get through `load`.
    NewLibrary,
    /// A library that has got through `load` before, and is started again after a fault.
    Restarted,
    /// The game that was running.
    Running,
}

impl Candidate {
    /// Whether its library has got through `load` before.
    pub fn has_loaded_before(&self) -> bool {
        self.origin != Origin::NewLibrary
    }
}

impl GameHolder {
    pub fn new(launcher: Launcher, builds: u64) -> Self {
        Self {
            content: Content::Empty,
            previous: None,
            builds,
            launcher,
        }
    }

    pub fn builds(&self) -> u64 {
        self.builds
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    pub fn is_running(&self) -> bool {
        matches!(self.content, Content::Running(_))
    }

    pub fn running(&mut self) -> Option<&mut Game> {
        match &mut self.content {
            Content::Running(game) => Some(game),
            _ => None,
        }
    }

    pub fn fault(&self) -> Option<&Event> {
        match &self.content {
            Content::Faulted { fault, .. } => Some(fault),
            _ => None,
        }
    }

    /// Fails with the reason if no game is running.
    pub fn require_running(&self) -> Result<()> {
        match self.fault() {
            Some(Event::Fault { fault, .. }) => {
                bail!("the game is stopped by a fault: {}", fault.message)
            }
            // There is no fault, so a game is running if there is a library. `library` fails if not.
            _ => {
                self.library()?;
                Ok(())
            }
        }
    }

    /// The newest library, whether or not it runs.
    pub fn library(&self) -> Result<&Arc<Library>> {
        let (library, _) = self.newest().context("no library has loaded yet")?;
        Ok(library)
    }

    pub fn launch_previous(&self) -> Result<Game> {
        let previous = self
            .previous
            .as_ref()
            .context("there is no previous library")?;
        self.launcher.launch(previous).map_err(Error::msg)
    }

    /// Takes out the running game. After a fault there is none, so this starts the same library anew.
    pub fn take(&mut self) -> Result<Candidate> {
        let (library, origin) = self.newest().context("no library has loaded yet")?;
        if !self.is_running() {
            let game = self.launcher.launch(library).map_err(Error::msg)?;
            self.content = Content::Empty;
            return Ok(Candidate { game, origin });
        }
        let Content::Running(game) = std::mem::replace(&mut self.content, Content::Empty) else {
            unreachable!("it is running");
        };
        Ok(Candidate {
            game,
            origin: Origin::Running,
        })
    }

    /// Empties the holder for a new library. The old one becomes `previous` if it got through `load`.
    pub fn clear(&mut self) {
        // `newest` gives `Restarted` for any library that has got through `load`, even one that runs.
        if let Some((library, Origin::Restarted)) = self.newest() {
            self.previous = Some(library.clone());
        }
        self.content = Content::Empty;
    }

    /// Makes a candidate the running game, once it has accepted its state. If its library is new,
    /// returns the library's build number.
    pub fn put(&mut self, candidate: Candidate) -> Option<u64> {
        self.content = Content::Running(candidate.game);
        if candidate.origin != Origin::NewLibrary {
            return None;
        }
        self.builds += 1;
        Some(self.builds)
    }

    /// Records a fault. Pass the candidate that has failed, or `None` if it was the game in the holder.
    pub fn fail(&mut self, candidate: Option<Candidate>, fault: Event) {
        let failed = match &candidate {
            Some(Candidate { game, origin }) => {
                let next_origin = match origin {
                    Origin::NewLibrary => Origin::NewLibrary,
                    Origin::Restarted | Origin::Running => Origin::Restarted,
                };
                Some((&game.library, next_origin))
            }
            None => self.newest(),
        };
        if let Some((library, origin)) = failed {
            let library = library.clone();
            self.content = Content::Faulted {
                library,
                origin,
                fault,
            };
        }
    }

    /// The library in the holder, and the origin that it would have if it were started again.
    fn newest(&self) -> Option<(&Arc<Library>, Origin)> {
        match &self.content {
            Content::Empty => None,
            Content::Running(game) => Some((&game.library, Origin::Restarted)),
            Content::Faulted {
                library, origin, ..
            } => Some((library, *origin)),
        }
    }
}
