//! Where assets' bytes come from, and the error for a name that matches no file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, bail};
use kit::abi::{is_within, tidy_name};

/// A way to read each asset, by its name. In development the bytes come from the files themselves, and
/// in a shipped game they come from copies.
#[derive(Default)]
pub struct AssetFiles {
    files: BTreeMap<String, ReadFile>,
    /// The names of symbolic links that lead out of the assets folder. They explain why a file that is
    /// behind one cannot be read.
    pub outside_links: Vec<String>,
}

/// Gives one file's bytes.
pub type ReadFile = Box<dyn Fn() -> Result<Cow<'static, [u8]>> + Send>;

impl FromIterator<(String, ReadFile)> for AssetFiles {
    fn from_iter<I: IntoIterator<Item = (String, ReadFile)>>(files: I) -> Self {
        let mut by_name = BTreeMap::new();
        for (name, read) in files {
            // Unicode has two ways to store an accented letter, and tidying turns both into the same one.
            let name = tidy_name(&name).into_owned();
            if by_name.contains_key(&name) {
                say!(
                    "two files are named `{name}`, with their accents stored differently; only one is used"
                );
            }
            by_name.insert(name, read);
        }
        Self {
            files: by_name,
            outside_links: Vec::new(),
        }
    }
}

/// Each of these methods takes a name that has been through [`tidy_name`].
impl AssetFiles {
    pub(super) fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub(super) fn names_within(&self, folder: &str) -> impl Iterator<Item = &str> {
        let names = self.files.keys().map(String::as_str);
        names.filter(move |it| is_within(it, folder))
    }

    /// A file's bytes, or why there are none.
    pub(super) fn read(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        if let Some(read) = self.files.get(name) {
            return read();
        }
        // There is no such file, so the rest only chooses the most helpful error.
        if name.starts_with(['/', '\\']) || name.contains(':') || is_within(name, "..") {
            bail!("a name cannot reach outside game/assets");
        }
        let is_on_the_path = |link: &&String| is_within(name, &tidy_name(link));
        if let Some(link) = self.outside_links.iter().find(is_on_the_path) {
            bail!("`{link}` is a link that leads out of game/assets; put a copy there instead");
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

    /// Finds a file whose name differs by a slip of the finger, or only in its folder or extension.
    fn nearest(&self, name: &str) -> Option<&str> {
        // The name is cut to 200 letters, since comparing a very long one would be slow.
        let name = format!("{name:.200}").to_lowercase();
        // A *slip* is a letter that is wrong, missing, extra or swapped. About one slip is allowed for
        // every four letters of the *stem*, which is the name without its folder and extension.
        let max_slips = (stem(&name).chars().count() + 1) / 4;
        let mut alike = Vec::new();
        for other in self.files.keys() {
            let lower = other.to_lowercase();
            let slips = strsim::osa_distance(stem(&name), stem(&lower));
            if slips <= max_slips {
                let whole_distance = strsim::osa_distance(&name, &lower);
                alike.push((slips, whole_distance, other));
            }
        }
        // The fewest slips in the stem wins. The distance between the whole names settles a tie.
        let (_, _, nearest) = alike.into_iter().min()?;
        Some(nearest)
    }
}

/// A name without its folder and its extension.
fn stem(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.split('.').next().unwrap_or(file)
}
