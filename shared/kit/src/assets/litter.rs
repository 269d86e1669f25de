//! The stray files in the assets folder that are not assets. The host's build script includes this
//! file too.

/// The lower-case names of the files and folders that Windows and macOS leave behind. The last name
/// really ends in a carriage return: it is the file in which macOS keeps a folder's icon.
const SYSTEM_FILES: [&str; 6] = [
    "thumbs.db",
    "ehthumbs.db",
    "ehthumbs_vista.db",
    "desktop.ini",
    "__macosx",
    "icon\r",
];

/// Whether a file or a folder is one that an editor or the system leaves lying about.
pub fn is_litter(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    let is_office_lock = name.starts_with("~$");
    let is_editors_copy = name.starts_with('#') || name.ends_with('~') || name.ends_with(".tmp");
    let is_hidden = name.starts_with('.');
    is_office_lock || is_editors_copy || is_hidden || SYSTEM_FILES.contains(&name.as_str())
}
