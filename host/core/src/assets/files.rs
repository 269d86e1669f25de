//! Where assets' bytes come from, and what to say of a name that has none.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, bail};

/// Every asset by its name: the files themselves in development, and copies once shipped.
pub type AssetFiles = BTreeMap<String, ReadFile>;

/// Gives one file's bytes.
pub type ReadFile = Box<dyn Fn() -> Result<Cow<'static, [u8]>> + Send>;

/// A name as the list of files has it.
pub fn tidy_name(name: &str) -> Cow<'_, str> {
    match name.contains('\\') || name.starts_with("./") {
        true => name
            .replace('\\', "/")
            .trim_start_matches("./")
            .to_owned()
            .into(),
        false => name.into(),
    }
}

/// A file's bytes, or why there are none.
pub(super) fn read(files: &AssetFiles, name: &str) -> Result<Cow<'static, [u8]>> {
    if let Some(read) = files.get(name) {
        return read();
    }
    if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
        bail!("a name cannot reach outside game/assets");
    }
    match nearest(files, name) {
        Some(near) if near.to_lowercase() == name.to_lowercase() => {
            bail!(
                "there is no such file; did you mean `{near}`? Letter case matters on every system"
            )
        }
        Some(near) => bail!("there is no such file; did you mean `{near}`?"),
        None => bail!("there is no such file in game/assets"),
    }
}

/// Among the files of its kind, and any others that are a slip away.
fn nearest<'a>(files: &'a AssetFiles, name: &str) -> Option<&'a str> {
    let name = format!("{name:.200}").to_lowercase();
    let distance = |other: &&str| {
        let other = other.to_lowercase();
        let in_subfolder = other.ends_with(&format!("/{name}"));
        if in_subfolder {
            1
        } else {
            strsim::osa_distance(&name, &other)
        }
    };
    let is_plausible =
        |other: &&str| other.rsplit('.').next() == name.rsplit('.').next() || distance(other) <= 3;
    files
        .keys()
        .map(String::as_str)
        .filter(is_plausible)
        .min_by_key(distance)
}
