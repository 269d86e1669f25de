//! Rewrites one of Tiled's files so that the crate `tiled` can safely read it.
//!
//! That crate ("the crate" below) refuses some files that Tiled opens, and trusts each size that a file
//! states. It also decompresses cells with no limit, and misreads the cells of a hexagonal map. So the
//! cells are taken out of the XML and read here.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use quick_xml::Writer;
use quick_xml::events::Event;
use shared::UVec2;

use super::data::{self, CellRect};
use super::tag::Tag;
use crate::files;
use crate::limits::CellCount;

/// The crate reads nested tags by recursion, so a deeper file could overflow the stack.
const MAX_DEPTH: usize = 64;

pub type XmlReader<'a> = quick_xml::Reader<&'a [u8]>;

/// The parts of a map that are read here, because the crate is not given them or does not keep them.
#[derive(Default)]
pub struct Contents {
    /// For each tileset, the gid of its first tile. A gid, or global tile id, is the number that a cell
    /// holds. Each tileset's gids follow those of the tileset before it.
    pub first_gids: Vec<u32>,
    /// For each tile layer, in the file's order, the rectangles of cells that make it up.
    pub layers: Vec<Vec<CellRect>>,
}

/// Returns the XML to give to the crate, and the parts of the file that have been read here. `file` is
/// the asset's name, and `text` is its XML.
pub fn tidy(file: &str, text: &str) -> Result<(Vec<u8>, Contents)> {
    let mut reader = XmlReader::from_str(text);
    // Read `<a/>` as `<a></a>`, so that every tag has a start and an end.
    reader.expand_empty_elements(true);
    let mut tidier = Tidier {
        file,
        writer: Writer::new(Vec::new()),
        open: Vec::new(),
        contents: Contents::default(),
        cell_count: CellCount::default(),
    };
    let copied = tidier.copy(&mut reader);
    copied.with_context(|| {
        let before = text.bytes().take(reader.buffer_position());
        let line = before.filter(|&it| it == b'\n').count() + 1;
        format!("line {line}")
    })?;
    Ok((tidier.writer.into_inner(), tidier.contents))
}

/// The path that the crate is given for an asset: a `/` and then the asset's name. The crate joins each
/// path to the folder of the file that mentions it, but joining does not change a path that starts with
/// `/`. So an asset has the same path whichever file mentions it.
pub fn path_of(name: &str) -> PathBuf {
    format!("/{name}").into()
}

/// The reverse of [`path_of`].
pub fn name_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    path.strip_prefix('/').unwrap_or(&path).to_owned()
}

struct Tidier<'a> {
    file: &'a str,
    writer: Writer<Vec<u8>>,
    /// The tags that have yet to end, the innermost last.
    open: Vec<Tag>,
    contents: Contents,
    cell_count: CellCount,
}

impl Tidier<'_> {
    /// Copies the XML to `writer`, and changes or leaves out tags on the way.
    fn copy(&mut self, reader: &mut XmlReader) -> Result<()> {
        loop {
            match reader.read_event()? {
                Event::Start(start) => {
                    let tag = Tag::read(&start)?;
                    if is_needless(&tag) {
                        reader.read_to_end(start.name())?;
                    } else if tag.name == "data" {
                        self.take_cells(&tag, reader)?;
                    } else if tag.name == "tileset" && !tag.get("source").is_empty() {
                        reader.read_to_end(start.name())?;
                        self.refer_to_tileset(tag)?;
                    } else {
                        self.open_tag(tag)?;
                    }
                }
                Event::End(end) => {
                    self.open.pop();
                    self.writer.write_event(Event::End(end))?;
                }
                Event::Eof => break,
                other => self.writer.write_event(other)?,
            }
        }
        if let Some(tag) = self.open.last() {
            bail!("the file ends before its `{}` does", tag.name);
        }
        Ok(())
    }

    fn open_tag(&mut self, mut tag: Tag) -> Result<()> {
        ensure!(
            self.open.len() < MAX_DEPTH,
            "its tags are nested more than {MAX_DEPTH} deep"
        );
        match tag.name.as_str() {
            "map" => {
                // This only checks the map's size against the limit. Its layers are counted later.
                let size = tag.size()?;
                CellCount::default().add(size)?;
            }
            "tileset" => self.tidy_tileset(&mut tag)?,
            "image" => self.tidy_image(&mut tag)?,
            // `take_cells` fills this in when the layer's `data` comes.
            "layer" => self.contents.layers.push(Vec::new()),
            "object" => self.tidy_object(&mut tag)?,
            "property" | "item" => self.tidy_property(&mut tag),
            _ => {}
        }
        self.writer.write_event(Event::Start(tag.to_xml()))?;
        self.open.push(tag);
        Ok(())
    }

    /// Writes the tag for a tileset that has a file of its own. The tag must close itself, as
    /// `<tileset … />`, since the crate would mistake a separate end tag for the end of the map.
    fn refer_to_tileset(&mut self, mut tag: Tag) -> Result<()> {
        self.contents.first_gids.push(tag.number("firstgid")?);
        self.resolve(&mut tag, "source");
        Ok(self.writer.write_event(Event::Empty(tag.to_xml()))?)
    }

    fn tidy_tileset(&mut self, tag: &mut Tag) -> Result<()> {
        // Only a tileset that is embedded in another file has a `firstgid`. In a tileset's own file,
        // `tileset` is the outermost tag, so no other tag is open.
        let is_embedded = !self.open.is_empty();
        if is_embedded {
            self.contents.first_gids.push(tag.number("firstgid")?);
        }
        // Check the tiles' size here, since the crate would report a bad size as a missing `source`.
        tag.number::<u32>("tilewidth")?;
        tag.number::<u32>("tileheight")?;
        // Older files lack these two counts, so the crate is given zeros. The counts are never used:
        // as in Tiled, the number of tiles is worked out from the picture's present size.
        tag.set("tilecount", "0");
        tag.set("columns", "0");
        Ok(())
    }

    fn tidy_image(&self, tag: &mut Tag) -> Result<()> {
        ensure!(
            !tag.get("source").is_empty(),
            "a picture is embedded in the file; give it a file of its own"
        );
        self.resolve(tag, "source");
        // Tiled may leave out the picture's size, but the crate requires one.
        tag.set_if_missing("width", "0");
        tag.set_if_missing("height", "0");
        Ok(())
    }

    fn tidy_object(&self, tag: &mut Tag) -> Result<()> {
        let has_tile = !matches!(tag.get("gid"), "" | "0");
        ensure!(
            !has_tile || !self.contents.first_gids.is_empty(),
            "an object has a tile, but the file has no tileset"
        );
        // Tiled 1.9 wrote `class` in place of `type`. Rename it, or the crate would use the template's
        // class instead of the object's own.
        if let Some(class) = tag.attributes.remove("class") {
            tag.set_if_missing("type", &class);
        }
        self.resolve(tag, "template");
        Ok(())
    }

    fn tidy_property(&self, tag: &mut Tag) {
        let is_empty = tag.get("value").is_empty();
        match tag.get("type") {
            "file" => self.resolve(tag, "value"),
            // The crate refuses an empty `color` property. So pass it off as an empty `file` property,
            // which the crate accepts, and which later becomes `Value::Empty`.
            "color" if is_empty => tag.set("type", "file"),
            _ => {}
        }
    }

    /// Rewrites an attribute's path, from one relative to `self.file` to one that [`path_of`] gives.
    fn resolve(&self, tag: &mut Tag, attribute: &str) {
        let relative = tag.get(attribute);
        if !relative.is_empty() {
            let path = path_of(&files::beside(self.file, relative));
            tag.set(attribute, &path.to_string_lossy());
        }
    }

    /// Reads a `data` tag's cells into the current layer in `contents`. The tag is not copied.
    fn take_cells(&mut self, data: &Tag, reader: &mut XmlReader) -> Result<()> {
        let (Some(layer), Some(rects)) = (self.open.last(), self.contents.layers.last_mut()) else {
            bail!("there are cells outside any layer");
        };
        // The outermost tag is the map.
        let map = &self.open[0];
        let is_infinite = map.get("infinite") == "1";
        let size: Option<UVec2> = if is_infinite {
            None
        } else {
            Some(layer.size()?)
        };
        let read = data::read(data, size, reader, &mut self.cell_count);
        *rects = read.with_context(|| format!("layer `{}`", layer.get("name")))?;
        Ok(())
    }
}

/// Whether a tag says nothing that a game can use. Such tags are left out, since the crate refuses
/// their older forms.
fn is_needless(tag: &Tag) -> bool {
    match tag.name.as_str() {
        "wangsets" => true,
        // An image layer may have no picture yet.
        "image" => tag.get("source").is_empty() && tag.get("format").is_empty(),
        _ => false,
    }
}
