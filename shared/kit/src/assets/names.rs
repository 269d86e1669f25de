//! What the host and a unit test must both do to an asset's name and text.

use std::borrow::Cow;

/// A name as the list of files has it: with `/` between its parts, and no `.` or `..` among them
/// unless it leaves the folder.
pub fn tidy_name(name: &str) -> Cow<'_, str> {
    let is_tidy = !name.contains('\\') && name.split('/').all(|it| !matches!(it, "" | "." | ".."));
    if is_tidy || name.starts_with(['/', '\\']) {
        return name.into();
    }
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|it| *it != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/").into()
}

/// Whether a tidy name is that of `path`, or of something in the folder `path`.
pub fn is_within(name: &str, path: &str) -> bool {
    let rest = name.strip_prefix(path);
    rest.is_some_and(|it| it.is_empty() || path.is_empty() || it.starts_with('/'))
}

/// A text as `Assets::text` gives it.
pub fn tidy_text(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut lines: Vec<_> = text.split(['\n', '\r']).collect();
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    lines.join("\n")
}

/// Whether a file or a folder is one that an editor or the system leaves lying about.
pub fn is_litter(file_name: &str) -> bool {
    file_name.starts_with(['.', '#']) || file_name.ends_with('~') || file_name.ends_with(".tmp")
}
