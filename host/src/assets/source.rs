//! Where assets' bytes come from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::MAX_DECODED;

/// The files themselves in development, and copies in the executable once shipped.
pub enum Source {
    /// From [`super::folder::list`].
    Folder(BTreeMap<String, PathBuf>),
    /// Names and contents.
    Embedded(&'static [(&'static str, &'static [u8])]),
}

impl Source {
    pub(super) fn has(&self, name: &str) -> bool {
        match self {
            Self::Folder(files) => files.contains_key(name),
            Self::Embedded(files) => files.iter().any(|it| it.0 == name),
        }
    }

    /// A file's bytes, or why there are none.
    pub(super) fn read(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Folder(files) => {
                if let Some(path) = files.get(name) {
                    let fits = fs::metadata(path)?.len() <= MAX_DECODED as u64;
                    ensure!(fits, "it is over the limit of {} MiB", MAX_DECODED >> 20);
                    return Ok(fs::read(path)?.into());
                }
            }
            Self::Embedded(files) => {
                if let Some((_, bytes)) = files.iter().find(|it| it.0 == name) {
                    return Ok(Cow::Borrowed(bytes));
                }
            }
        }
        if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
            bail!("a name cannot reach outside game/assets");
        }
        match self.nearest(name) {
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
    fn nearest(&self, name: &str) -> Option<&str> {
        let names: Vec<&str> = match self {
            Self::Folder(files) => files.keys().map(String::as_str).collect(),
            Self::Embedded(files) => files.iter().map(|it| it.0).collect(),
        };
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
        let is_plausible = |other: &&str| {
            other.rsplit('.').next() == name.rsplit('.').next() || distance(other) <= 3
        };
        names.into_iter().filter(is_plausible).min_by_key(distance)
    }
}
