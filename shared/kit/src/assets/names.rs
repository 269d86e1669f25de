//! Tidies an asset's name and text. This code is in the kit so that the host and a game's unit tests can
//! share it.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The standard spelling of an asset's name: with `/` between its parts, and no `.` or `..` among them.
/// Only a name that leads out of the assets folder keeps its `..`.
///
/// Each accent is joined to its letter (Unicode's form NFC), as a keyboard types it. On macOS a file's
/// name may have the letter and the accent as two characters.
pub fn tidy_name(name: &str) -> Cow<'_, str> {
    let name = with_tidy_parts(name);
    if name.is_ascii() || is_nfc(&name) {
        return name;
    }
    name.nfc().collect()
}

fn with_tidy_parts(name: &str) -> Cow<'_, str> {
    let has_odd_part = name.split('/').any(|part| matches!(part, "" | "." | ".."));
    let is_tidy = !has_odd_part && !name.contains('\\');
    // An absolute name is left as it is. Tidying would drop its leading slash, and it would then pass
    // for a name inside the assets folder.
    let is_absolute = name.starts_with(['/', '\\']);
    if is_tidy || is_absolute {
        return name.into();
    }
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        let can_go_up = parts.last().is_some_and(|&last| last != "..");
        match part {
            "" | "." => {}
            ".." if can_go_up => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/").into()
}

/// Whether a tidy name is `path` itself, or is inside the folder `path`. The empty path stands for the
/// assets folder, so every name is within it.
pub fn is_within(name: &str, path: &str) -> bool {
    let Some(rest) = name.strip_prefix(path) else {
        return false;
    };
    path.is_empty() || rest.is_empty() || rest.starts_with('/')
}

/// Tidies a text for `Assets::text`. Each line break becomes `\n`. A byte-order mark is removed from the
/// start, and any blank lines and line breaks are removed from the end.
pub fn tidy_text(text: &str) -> String {
    let byte_order_mark = '\u{feff}';
    let text = text.trim_start_matches(byte_order_mark);
    let text = text.replace("\r\n", "\n");
    let mut lines: Vec<_> = text.split(['\n', '\r']).collect();
    while lines.last().is_some_and(|line| line.trim().is_empty()) {
        lines.pop();
    }
    lines.join("\n")
}
