//! Loads a library that has been built, and passes it to the main loop. The library is first copied or
//! moved to a folder of its own, so that the next build cannot overwrite a file that is loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::dev::messages::{Message, NewLibrary, Sender};
use crate::dev::reload::watch::files;
use crate::dev::runner::{Launcher, Library, Twin, could_optimising_avoid};

pub struct Delivery {
    launcher: Launcher,
    sender: Sender,
    /// The modification time of the last library that was sent, if cargo built that library.
    sent_library_time: Option<SystemTime>,
    /// A library that could not be copied, as on a full disk. It waits here for [`Self::retry`].
    unsent: Option<Unsent>,
}

struct Unsent {
    file: PathBuf,
    twin: Option<Arc<Twin>>,
}

/// An unoptimised library has run out of time or stack as it loaded. An optimised build may load.
pub struct NeedsOptimising;

/// A library was deleted before it could be copied, so its sources have to be built again.
pub struct MustRebuild;

impl Delivery {
    pub fn new(launcher: Launcher, sender: Sender) -> Self {
        Self {
            launcher,
            sender,
            sent_library_time: None,
            unsent: None,
        }
    }

    pub fn begin_build(&mut self) {
        // The new build's library takes the place of any that is still waiting to be copied.
        self.unsent = None;
        self.sender.send(Message::BuildStarted);
    }

    pub fn fail(&self, errors: String) {
        self.sender.send(Message::BuildFailed(errors));
    }

    /// Ends a build by cargo, and sends its library. If cargo had nothing to do, that very library may
    /// have been sent already, and is not sent again.
    pub fn finish_by_cargo(&mut self, file: &Path) {
        let built_at = files::modified(file);
        let mut library = None;
        let is_already_sent = built_at.is_some() && built_at == self.sent_library_time;
        if !is_already_sent {
            library = Some(self.load_from_cargo(file));
        }
        self.sender.send(Message::BuildSucceeded(library));
    }

    /// Ends a direct build, which is one without cargo. If the library is not optimised, `twin` is
    /// the handle through which the main loop can ask for an optimised build of it.
    pub fn finish_directly(
        &mut self,
        file: &Path,
        twin: Option<Arc<Twin>>,
    ) -> Result<(), NeedsOptimising> {
        self.sent_library_time = None;
        let library_or_error: NewLibrary = match self.launcher.take(file, twin.clone()) {
            Ok(moved) => self.load_direct(&moved)?,
            Err(reason) => {
                let file = file.to_owned();
                self.unsent = Some(Unsent { file, twin });
                Err(reason)
            }
        };
        // The build has succeeded even if its library cannot be loaded. The main loop shows that error.
        let message = Message::BuildSucceeded(Some(library_or_error));
        self.sender.send(message);
        Ok(())
    }

    /// Sends the library that cargo built in an earlier run, if there is one. This is for when the
    /// first build has failed.
    pub fn fall_back_on(&mut self, file: PathBuf) {
        if file.is_file() {
            let library = self.load_from_cargo(&file);
            self.sender.send(Message::Library(library));
        } else {
            self.sender.send(Message::NoLibrary(file));
        }
    }

    /// Tries again to send a library that could not be copied.
    pub fn retry(&mut self) -> Result<(), MustRebuild> {
        let Some(unsent) = self.unsent.take() else {
            return Ok(());
        };
        match self.launcher.copy(&unsent.file, unsent.twin.clone()) {
            Ok(copy) => self.sender.send(Message::Library(self.load(&copy))),
            Err(_) if unsent.file.exists() => self.unsent = Some(unsent),
            // The file has been deleted meanwhile, perhaps to make room on the disk.
            Err(_) => return Err(MustRebuild),
        }
        Ok(())
    }

    fn load_from_cargo(&mut self, file: &Path) -> NewLibrary {
        self.sent_library_time = files::modified(file);
        match self.launcher.copy(file, None) {
            Ok(copy) => self.load(&copy),
            Err(reason) => {
                self.sent_library_time = None;
                let file = file.to_owned();
                self.unsent = Some(Unsent { file, twin: None });
                Err(reason)
            }
        }
    }

    /// Loads a direct build's library. The outer error asks for another build. The inner one, in the
    /// `NewLibrary`, is for the author to read.
    fn load_direct(&self, copy: &Arc<Library>) -> Result<NewLibrary, NeedsOptimising> {
        match self.launcher.launch_new(copy) {
            Ok(game) => Ok(Ok(Box::new(game))),
            Err(fault) if copy.twin.is_some() && could_optimising_avoid(&fault) => {
                Err(NeedsOptimising)
            }
            Err(fault) => Ok(Err(fault.to_string())),
        }
    }

    fn load(&self, copy: &Arc<Library>) -> NewLibrary {
        let game = self.launcher.launch_new(copy);
        game.map(Box::new).map_err(|fault| fault.to_string())
    }
}
