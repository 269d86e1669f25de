//! Caches the values that the author's parsers make from assets. A value is kept until a file that its
//! parser read has changed.
//!
//! The host keeps a copy of each parser's *last good files*: the files that the parser read when it last
//! succeeded, as they were then.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::Assets;

/// Every parsed value of one library.
#[derive(Default)]
pub struct ParsedCache {
    /// The key is the asset's name. An asset has one entry for each parser that it has been given to.
    entries: RefCell<HashMap<String, Vec<Entry>>>,
    /// How many labels have been given out, for each pair of an asset's name and a parsed type's name.
    label_counts: RefCell<HashMap<(String, String), usize>>,
}

/// What one parser has made of one asset.
#[derive(Clone)]
struct Entry {
    parser: ParserId,
    /// The host's name for the parser. Unlike the id, the label stays the same after a reload.
    label: Rc<str>,
    /// The value from the last time that the parser succeeded.
    value: Option<Rc<dyn Any>>,
    /// The files and folders that the parser last read, each on a line.
    files: Rc<str>,
    /// The [`crate::abi::Host::version`] at which `files` were last known to be unchanged.
    version: u32,
}

/// One run of a parser.
pub struct Parsing<'a> {
    /// The names of the files and folders that the parser has asked for so far.
    pub reads: RefCell<BTreeSet<String>>,
    /// Usually `None`. With `Some`, the parser reads the last good files rather than the current ones.
    pub last_good: Option<LastGood<'a>>,
}

/// The key under which the host keeps a parser's last good files.
#[derive(Clone, Copy)]
pub struct LastGood<'a> {
    pub name: &'a str,
    pub label: &'a str,
}

/// An author's parsing function. This struct is not generic, so that the code below is not compiled
/// again with each edit of the game.
pub struct Parser<'a> {
    pub id: ParserId,
    /// The name of the parsed type.
    pub type_name: &'a str,
    pub parse: &'a dyn Fn(Assets) -> Parsed,
}

/// Tells one parser from another. Each named function and each closure has a type of its own, but
/// `fn` pointers share one type, so for those the address is needed too.
#[derive(Clone, Copy, PartialEq)]
pub struct ParserId {
    pub of_type: TypeId,
    pub address: Option<usize>,
}

/// A parser's value, or its error's message.
type Parsed = Result<Rc<dyn Any>, String>;

impl ParsedCache {
    /// Returns the value from the parser's last success with this asset, or `None` if there is no such
    /// value. The parser runs on the first call, and again whenever one of its files has changed.
    pub fn get(&self, assets: Assets, name: &str, parser: &Parser) -> Option<Rc<dyn Any>> {
        // The caller may itself be a parser that is being run on its last good files. Then `parser`
        // is run on those files too. The cache is no use, since its values come from the current files.
        if assets.reads_last_good() {
            if let Ok(value) = (parser.parse)(assets) {
                return Some(value);
            }
            // `parser` fails on those files, so it was already failing when the caller last succeeded.
            // The caller got a cached value then, so it gets the cached value here too.
            let current_assets = Assets {
                parsing: None,
                ..assets
            };
            return self.get(current_assets, name, parser);
        }
        let entry = match self.find(name, parser) {
            // No asset at all has changed since the entry was last checked.
            Some(known) if known.version == assets.host.version => known,
            Some(known) => {
                let entry = brought_up_to_date(known, assets, name, parser);
                self.keep(name, entry)
            }
            None => {
                let label = self.new_label(name, parser);
                let entry = parse(assets, name, parser, label, None);
                self.keep(name, entry)
            }
        };
        // If the caller is itself a parser, then it depends on the same files as this value does.
        if assets.parsing.is_some() {
            for file in entry.files.split('\n') {
                assets.note_read(file);
            }
        }
        entry.value
    }

    /// Returns a copy of the entry, so that the cache is not borrowed while a parser runs. The
    /// parser may use the cache too.
    fn find(&self, name: &str, parser: &Parser) -> Option<Entry> {
        let all = self.entries.borrow();
        let entries = all.get(name)?;
        entries.iter().find(|it| it.parser == parser.id).cloned()
    }

    /// Stores a copy of `entry`, in place of any earlier entry for the same parser. Returns `entry`.
    fn keep(&self, name: &str, entry: Entry) -> Entry {
        let mut all = self.entries.borrow_mut();
        let entries = all.entry(name.to_owned()).or_default();
        entries.retain(|it| it.parser != entry.parser);
        entries.push(entry.clone());
        entry
    }

    /// A label such as `Level #0`: the parsed type's name, and a number. The number tells apart the
    /// parsers that make the same type from the same asset. If two shared a label, the host would
    /// clear the error of one when the other succeeded.
    fn new_label(&self, name: &str, parser: &Parser) -> Rc<str> {
        let type_name = parser.type_name;
        let mut counts = self.label_counts.borrow_mut();
        let key = (name.to_owned(), type_name.to_owned());
        let count = counts.entry(key).or_default();
        let label = format!("{type_name} #{count}");
        *count += 1;
        label.into()
    }
}

/// Parses again if one of the entry's files has changed. Otherwise only updates the entry's `version`.
fn brought_up_to_date(known: Entry, assets: Assets, name: &str, parser: &Parser) -> Entry {
    // The host says yes by giving an answer, and no by giving none.
    let answer = assets.host.have_changed(&known.files, &known.version);
    let have_files_changed = answer.is_some();
    if have_files_changed {
        return parse(assets, name, parser, known.label, known.value);
    }
    Entry {
        version: assets.host.version,
        ..known
    }
}

/// Runs a parser, and tells the host how that went. If the parser fails, the entry keeps `last_value`,
/// which is the value from the parser's last success.
fn parse(
    assets: Assets,
    name: &str,
    parser: &Parser,
    label: Rc<str>,
    last_value: Option<Rc<dyn Any>>,
) -> Entry {
    let host = assets.host;
    let (parsed, files) = run(assets, name, parser, None);
    let value = match parsed {
        Ok(value) => {
            host.parsed(name, &label, &files, &host.version);
            Some(value)
        }
        Err(message) => {
            host.parse_failed(name, &label, &files, &message);
            last_value.or_else(|| parse_last_good_files(assets, name, parser, &label))
        }
    };
    Entry {
        parser: parser.id,
        label,
        value,
        files: files.into(),
        version: host.version,
    }
}

/// Runs a parser on its last good files. A reload empties the cache, so this is how a failing parser gets
/// its last value back. Returns `None` if the parser has never succeeded, or fails on those files too.
fn parse_last_good_files(
    assets: Assets,
    name: &str,
    parser: &Parser,
    label: &str,
) -> Option<Rc<dyn Any>> {
    let has_ever_succeeded = assets.host.has_parsed(name, label).is_some();
    if !has_ever_succeeded {
        return None;
    }
    let (parsed, _) = run(assets, name, parser, Some(LastGood { name, label }));
    parsed.ok()
}

/// Runs a parser. Returns its result, and the names of the files that it has read, each on a line.
fn run(
    assets: Assets,
    name: &str,
    parser: &Parser,
    last_good: Option<LastGood>,
) -> (Parsed, String) {
    let parsing = Parsing {
        // The asset itself always counts as read.
        reads: RefCell::new(BTreeSet::from([name.to_owned()])),
        last_good,
    };
    let parsed = (parser.parse)(Assets {
        parsing: Some(&parsing),
        ..assets
    });
    let files = Vec::from_iter(parsing.reads.into_inner());
    (parsed, files.join("\n"))
}
