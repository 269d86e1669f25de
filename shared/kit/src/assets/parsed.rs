//! Keeps what the author's parsers have made, until a file that they read has changed.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::Assets;

/// Every parsed value of one library.
#[derive(Default)]
pub struct ParsedCache(RefCell<HashMap<String, Vec<Entry>>>);

/// What one parser has made of one name.
#[derive(Clone)]
struct Entry {
    parser: TypeId,
    /// The last good one.
    value: Option<Rc<dyn Any>>,
    /// The files and folders that the parser last read, each on a line.
    files: Rc<str>,
    /// They had not changed as of this [`crate::abi::Host::version`].
    version: u32,
}

/// One run of a parser.
pub struct Parsing<'a> {
    /// The names that it has asked for so far.
    pub reads: RefCell<BTreeSet<String>>,
    /// If it is to have the files as they were when it last succeeded, the name and the type that
    /// the host keeps those under.
    pub last_good: Option<(&'a str, &'a str)>,
}

/// An author's function. It is not generic, so that the code below is not compiled with each edit.
pub struct Parser<'a> {
    pub id: TypeId,
    /// Unlike the id, this is the same in the next library.
    pub type_name: &'a str,
    #[allow(clippy::type_complexity)]
    pub parse: &'a dyn Fn(Assets) -> Result<Rc<dyn Any>, String>,
}

impl ParsedCache {
    pub fn get(&self, assets: Assets, name: &str, parser: &Parser) -> Option<Rc<dyn Any>> {
        let (host, all) = (assets.host, self.0.borrow());
        let known = all
            .get(name)
            .and_then(|it| it.iter().find(|it| it.parser == parser.id));
        let known = known.cloned();
        drop(all);
        let entry = match known {
            Some(known) if known.version == host.version => known,
            Some(known) if host.have_changed(&known.files, &known.version).is_none() => {
                self.keep(assets, name, known)
            }
            known => self.keep(
                assets,
                name,
                parse(assets, name, parser, known.and_then(|it| it.value)),
            ),
        };
        // One parser may use another.
        if assets.parsing.is_some() {
            entry.files.split('\n').for_each(|it| assets.note_read(it));
        }
        entry.value
    }

    fn keep(&self, assets: Assets, name: &str, mut entry: Entry) -> Entry {
        entry.version = assets.host.version;
        let mut all = self.0.borrow_mut();
        let entries = all.entry(name.to_owned()).or_default();
        entries.retain(|it| it.parser != entry.parser);
        entries.push(entry.clone());
        entry
    }
}

fn parse(assets: Assets, name: &str, parser: &Parser, last: Option<Rc<dyn Any>>) -> Entry {
    let run = |last_good| {
        let reads = RefCell::new([name.to_owned()].into());
        let parsing = Parsing { reads, last_good };
        let result = (parser.parse)(Assets {
            parsing: Some(&parsing),
            ..assets
        });
        (
            result,
            Vec::from_iter(parsing.reads.into_inner()).join("\n"),
        )
    };
    let (host, (result, files)) = (assets.host, run(None));
    match &result {
        Ok(_) => host.parsed(name, parser.type_name, &files, &host.version),
        Err(message) => host.parse_failed(name, parser.type_name, &files, message),
    };
    // A new library has no last value, but the host has the files that gave it.
    let from_host = || {
        host.has_parsed(name, parser.type_name)?;
        run(Some((name, parser.type_name))).0.ok()
    };
    Entry {
        parser: parser.id,
        value: result.ok().or(last).or_else(from_host),
        files: files.into(),
        version: host.version,
    }
}
