//! Gives the crate `tiled` the files that it asks for.

use std::collections::HashSet;
use std::io::{self, Cursor};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use shared::Assets;
use shared::abi::tidy_name;

use super::tidy::{self, Contents};
use crate::files;

/// Reads a map with its tilesets and templates. The layers of the `tiled::Map` have no cells, since
/// `tidy.rs` takes the cells out of the XML and puts them in the [`Contents`].
pub fn read(assets: Assets, name: &str) -> Result<(tiled::Map, Contents)> {
    let mut loader = tiled::Loader::with_reader(Reader {
        assets,
        opened: HashSet::new(),
        map_contents: None,
    });
    let map = loader.load_tmx_map(tidy::path_of(&tidy_name(name)));
    let map = map.map_err(|error| match error {
        // This error comes from our `Reader`, whose message names the file already.
        tiled::Error::ResourceLoadingError { err, .. } => anyhow!("{err}"),
        other => anyhow!("{other}"),
    })?;
    let contents = loader.reader_mut().map_contents.take();
    Ok((map, contents.unwrap_or_default()))
}

struct Reader<'a> {
    assets: Assets<'a>,
    opened: HashSet<String>,
    map_contents: Option<Contents>,
}

impl Reader<'_> {
    /// Returns a file's XML, rewritten so that the crate `tiled` can safely read it.
    fn open(&mut self, file: &str) -> Result<Vec<u8>> {
        // The crate `tiled` caches each file that it has finished reading. So if it asks for a file
        // twice, it is still in the middle of that file, and the file must refer back to itself.
        let is_new = self.opened.insert(file.to_owned());
        ensure!(
            is_new,
            "`{file}` refers back to itself, so its templates form a cycle"
        );
        let text = files::text(self.assets, file)?.trim_start();
        ensure!(
            !text.starts_with('{'),
            "`{file}` is JSON, which cannot be read. In Tiled, save a map as TMX, a tileset as TSX \
             and a template as TX. LDtk's project must end in `.ldtk`"
        );
        ensure!(
            text.starts_with('<'),
            "`{file}` is not one of Tiled's files"
        );
        let (xml, contents) = tidy::tidy(file, text).with_context(|| format!("in `{file}`"))?;
        // Only the map's contents are needed. The map is the first file to be opened, so the contents of
        // later files are dropped.
        self.map_contents.get_or_insert(contents);
        Ok(xml)
    }
}

impl tiled::ResourceReader for Reader<'_> {
    type Resource = Cursor<Vec<u8>>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
        match self.open(&tidy::name_of(path)) {
            Ok(xml) => Ok(Cursor::new(xml)),
            Err(error) => Err(io::Error::other(format!("{error:#}"))),
        }
    }
}
