//! A process whose lines are timed as they come.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use checks::eventually;

/// A peer's first build has to fit in this.
const PATIENCE: Duration = Duration::from_secs(600);

/// Dropping it ends it, and all that it started.
pub struct Program {
    child: Child,
    lines: Receiver<(Instant, String)>,
}

impl Program {
    pub fn start(mut command: Command) -> Self {
        let ((output, writer), (sender, lines)) = (io::pipe().unwrap(), mpsc::channel());
        command
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|it| sender.send((Instant::now(), it)))
        });
        Self {
            child: command.spawn().unwrap(),
            lines,
        }
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Drops the lines that have come.
    pub fn forget(&mut self) {
        self.lines.try_iter().for_each(drop);
    }

    /// The next line that has `text` in it, and when it came.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> (Instant, String) {
        let (mut skipped, began) = (String::new(), Instant::now());
        loop {
            match self
                .lines
                .recv_timeout(PATIENCE.saturating_sub(began.elapsed()))
            {
                Ok(line) if line.1.contains(text) => return line,
                Ok((_, line)) if !line.contains("could not compile") => skipped += &(line + "\n"),
                other => panic!("no `{text}` came, but {other:?} after:\n{skipped}"),
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = Command::new("sh")
            .args([
                "-c",
                r#"kill -s TERM -- "-$0""#,
                &self.child.id().to_string(),
            ])
            .status();
        eventually("it has ended", || self.child.try_wait().unwrap().is_some());
    }
}
