//! What rustc and cargo have said in a build.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;

use crate::dev::terminal::{self, Stream};

/// One of rustc's warnings or errors, from its JSON.
#[derive(Deserialize)]
pub struct RustcMessage {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Span>,
    /// The notes and the help that come with the message.
    children: Vec<RustcMessage>,
    /// The whole message, as rustc would print it.
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: PathBuf,
}

#[derive(Default)]
pub struct Diagnostics {
    /// All that was said, as cargo would print it, with its colours.
    text: String,
    /// How many bytes of `text` have been shown.
    shown: usize,
    /// The errors' codes, such as `E0116`.
    pub error_codes: BTreeSet<String>,
    /// Whether some error points into a source file.
    pub has_code_errors: bool,
    /// The first of rustc's errors, or the first line of plain text if that came earlier.
    pub complaint: Option<String>,
    /// The files that errors point into. Their paths start from the workspace's root.
    pub pointed_at: BTreeSet<PathBuf>,
    /// The files that could not be read, whether they were missing or, say, not valid UTF-8. Their
    /// paths start from the workspace's root.
    pub unreadable: BTreeSet<PathBuf>,
    /// The files in `unreadable` that failed with an error from the system, as a missing file does.
    /// This also has the files that a missing module could be in.
    pub failed_to_open: BTreeSet<PathBuf>,
    /// The file most recently added to `unreadable`. Cargo gives the reason for the failure a few lines
    /// later, and that reason decides whether the file belongs in `failed_to_open` too.
    last_unreadable: Option<PathBuf>,
}

impl Diagnostics {
    pub fn add_message(&mut self, message: RustcMessage) {
        // Skip rustc's last line, such as "aborting due to 2 previous errors" or "1 warning emitted".
        let is_closing_count = message.spans.is_empty()
            && (message.message.starts_with("aborting due to")
                || message.message.ends_with(" emitted"));
        if is_closing_count {
            return;
        }
        self.text.extend(message.rendered);
        if !message.level.starts_with("error") {
            return;
        }
        // The level must be exactly "error". A crash of rustc has "error: internal compiler error", and
        // is not a mistake in the code.
        if message.level == "error" && !message.spans.is_empty() {
            self.has_code_errors = true;
        }
        self.error_codes.extend(message.code.map(|it| it.code));
        for span in message.spans {
            self.pointed_at.insert(span.file_name);
        }
        for child in &message.children {
            self.look_for_missing_module(&child.message);
        }
        self.look_for_unread_file(&message.message);
        if self.complaint.is_none() {
            self.complaint = Some(message.message);
        }
    }

    /// Adds a line that is not JSON. It comes from cargo itself, a wrapper or a crash.
    pub fn add_line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
        self.look_for_unread_file(line);
        if self.complaint.is_none() && !line.is_empty() {
            self.complaint = Some(line.to_owned());
        }
    }

    /// Adds what another run of rustc or cargo has said.
    pub fn append(&mut self, other: Self) {
        self.text += &other.text;
        self.error_codes.extend(other.error_codes);
        self.has_code_errors |= other.has_code_errors;
        if self.complaint.is_none() {
            self.complaint = other.complaint;
        }
        self.pointed_at.extend(other.pointed_at);
        self.unreadable.extend(other.unreadable);
        self.failed_to_open.extend(other.failed_to_open);
    }

    /// Prints the part of the text that has not been shown yet.
    pub fn show(&mut self) {
        terminal::print(Stream::Colored, &self.text.as_bytes()[self.shown..]);
        self.shown = self.text.len();
    }

    pub fn plain_text(&self) -> String {
        anstream::adapter::strip_str(&self.text).collect()
    }

    /// Adds a missing module's possible files to `failed_to_open`. Rustc's help for such a module ends with
    /// `create file "a.rs" or "a/mod.rs"`.
    fn look_for_missing_module(&mut self, help: &str) {
        if let Some((_, names)) = help.split_once(", create file ") {
            // When the text is split at its quotation marks, every second piece is a file's name.
            let quoted = names.split('"').skip(1).step_by(2);
            self.failed_to_open.extend(quoted.map(PathBuf::from));
        }
    }

    /// Notes any file that `text` says could not be read. Rustc says "couldn't read `a.txt`", and cargo
    /// says "failed to read `Cargo.toml`".
    fn look_for_unread_file(&mut self, text: &str) {
        if let Some((_, rest)) = text.split_once(" read `")
            && let Some((name, _)) = rest.rsplit_once('`')
        {
            self.unreadable.insert(name.into());
            self.last_unreadable = Some(name.into());
        }
        // The reason for the failure may be in the same text, or in a later one.
        if text.contains("(os error ") {
            self.failed_to_open.extend(self.last_unreadable.take());
        }
    }
}
