//! Player saves on disk. They are written on a thread, so saving never holds up a frame.

#[cfg(feature = "dev")]
pub mod development;
mod files;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::Result;
use host_core::saves::{SaveFiles, SaveJob, SaveQueue, SaveStatus, SaveStorage};

use crate::files::remove_unfinished;
use files::FolderFiles;

/// How long to wait before trying again, when a save could not be written.
const RETRY: Duration = Duration::from_secs(1);

/// One game's saves. Dropping this waits for a last try at writing them.
pub struct SaveFolder {
    files: FolderFiles,
    requests: Sender<Request>,
    statuses: Receiver<SaveStatus>,
    /// How many jobs the thread has yet to do. A *job* writes or deletes one save.
    unfinished: Arc<AtomicUsize>,
}

enum Request {
    /// Do a job on the save with this name.
    Job(String, SaveJob),
    /// Try the waiting jobs once more, and send back how it went.
    Flush(Sender<SaveStatus>),
    /// Drop the waiting jobs, and empty the folder.
    Clear(Sender<Result<()>>),
}

/// The thread's side of a [`SaveFolder`].
struct Writer {
    files: FolderFiles,
    queue: SaveQueue,
    /// How many jobs have come since the queue was last empty. When the queue is empty again, this number
    /// is subtracted from `unfinished`.
    taken: usize,
    unfinished: Arc<AtomicUsize>,
    /// How the last flush went.
    status: SaveStatus,
    /// Gets the status whenever writing begins to fail, or works again.
    statuses: Sender<SaveStatus>,
}

/// The folder for the saves of the game with this id. It is inside the user's data folder.
pub fn path_of(game_id: &str) -> PathBuf {
    let is_plain = |it: char| it.is_alphanumeric() || " -_".contains(it);
    let name = files::escaped(game_id, is_plain);
    dirs::data_dir().unwrap_or_default().join(name)
}

impl SaveFolder {
    /// Opens the saves in a folder. The folder need not exist, since the first save makes it.
    pub fn open(folder: PathBuf) -> Self {
        // A process that was killed while it wrote a save may have left a temporary file.
        remove_unfinished(&folder);
        let files = FolderFiles { folder };
        let (requests, received) = mpsc::channel();
        let (status_sender, statuses) = mpsc::channel();
        let unfinished = Arc::<AtomicUsize>::default();
        let writer = Writer {
            files: files.clone(),
            queue: SaveQueue::default(),
            taken: 0,
            unfinished: unfinished.clone(),
            status: SaveStatus::Written,
            statuses: status_sender,
        };
        crate::stack::spawn(move || writer.run(&received));
        Self {
            files,
            requests,
            statuses,
            unfinished,
        }
    }
}

impl SaveStorage for SaveFolder {
    fn files(&self) -> &dyn SaveFiles {
        &self.files
    }

    fn queue(&mut self, name: &str, job: SaveJob) {
        self.unfinished.fetch_add(1, SeqCst);
        let _ = self.requests.send(Request::Job(name.to_owned(), job));
    }

    fn is_up_to_date(&self) -> bool {
        self.unfinished.load(SeqCst) == 0
    }

    fn flush(&mut self) -> SaveStatus {
        let (sender, status) = mpsc::channel();
        let _ = self.requests.send(Request::Flush(sender));
        status.recv().unwrap_or(SaveStatus::Written)
    }

    fn take_status(&mut self) -> Option<SaveStatus> {
        self.statuses.try_iter().last()
    }

    fn clear(&mut self) -> Result<()> {
        let (sender, result) = mpsc::channel();
        let _ = self.requests.send(Request::Clear(sender));
        result.recv()?
    }
}

impl Drop for SaveFolder {
    fn drop(&mut self) {
        if let SaveStatus::Failing(reason) = self.flush() {
            say!("the game's last save is lost: {reason}");
        }
    }
}

impl Writer {
    fn run(mut self, requests: &Receiver<Request>) {
        loop {
            // If jobs are still in the queue, they have failed, and must be tried again after a while.
            let first = if self.queue.is_empty() {
                requests.recv().map_err(RecvTimeoutError::from)
            } else {
                requests.recv_timeout(RETRY)
            };
            match first {
                Ok(request) => self.handle(request),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            for request in requests.try_iter() {
                self.handle(request);
            }
            if !self.queue.is_empty() {
                self.flush();
            }
        }
    }

    fn handle(&mut self, request: Request) {
        match request {
            Request::Job(name, job) => {
                self.queue.push(&name, job);
                self.taken += 1;
            }
            Request::Flush(done) => {
                self.flush();
                let _ = done.send(self.status.clone());
            }
            Request::Clear(done) => {
                self.queue = SaveQueue::default();
                // There is nothing left to write. This only resets the count of jobs and the status.
                self.flush();
                let _ = done.send(self.files.empty_folder());
            }
        }
    }

    fn flush(&mut self) {
        let status = self.queue.flush(&mut self.files);
        if self.queue.is_empty() {
            self.unfinished.fetch_sub(self.taken, SeqCst);
            self.taken = 0;
        }
        let was_written = self.status == SaveStatus::Written;
        let is_written = status == SaveStatus::Written;
        if is_written != was_written {
            match &status {
                SaveStatus::Failing(reason) => say!("{reason}; it will be tried again"),
                SaveStatus::Written => say!("the game's saves have been written after all"),
            }
            let _ = self.statuses.send(status.clone());
        }
        self.status = status;
    }
}
