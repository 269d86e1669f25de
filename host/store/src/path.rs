//! Paths into the state, such as `bats[3].position.x`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use crate::Layout;

/// How many steps of a very long path an error shows.
const SHOWN_STEPS: usize = 24;

/// The most paths that [`Path::with_former_names`] gives. Each renamed field multiplies their number.
const MAX_SPELLINGS: usize = 64;

/// The way from the root of the state to one part. The empty path is the whole state. A path
/// is serialised as its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub(crate) Vec<Segment>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Segment {
    /// `.name`
    Name(String),
    /// `[3]` or `["key"]`; this is the JSON between the brackets.
    Key(String),
}

impl Segment {
    pub fn text(&self) -> &str {
        let (Self::Name(text) | Self::Key(text)) = self;
        text
    }

    pub fn is_key(&self) -> bool {
        matches!(self, Self::Key(_))
    }

    /// The segment as a JSON key: `.ann` is short for `["ann"]`.
    pub fn json(&self) -> String {
        match self {
            Self::Name(name) => serde_json::Value::from(name.as_str()).to_string(),
            Self::Key(json) => json.clone(),
        }
    }
}

/// A path leads nowhere, or a value does not suit the part that the path leads to.
#[derive(Debug, thiserror::Error)]
pub struct PathError {
    /// The path as far as it could be followed.
    pub path: Path,
    /// What is wrong there.
    pub problem: String,
}

impl PathError {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self {
            path: Path::default(),
            problem: problem.into(),
        }
    }

    /// Puts `outer` in front of the error's path.
    pub(crate) fn within(mut self, outer: &[Segment]) -> Self {
        self.path.0.splice(..0, outer.iter().cloned());
        self
    }

    pub(crate) fn in_field(self, name: &str) -> Self {
        self.within(&[Segment::Name(name.to_owned())])
    }

    pub(crate) fn in_item(self, index: usize) -> Self {
        self.within(&[Segment::Key(index.to_string())])
    }
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, problem } = self;
        match path.depth() {
            0 => f.write_str(problem),
            1..=SHOWN_STEPS => write!(f, "`{path}`: {problem}"),
            _ => write!(f, "`{}…`: {problem}", path.prefix(SHOWN_STEPS)),
        }
    }
}

impl Path {
    /// The path one field further in.
    pub fn field(&self, name: &str) -> Self {
        self.then(Segment::Name(name.to_owned()))
    }

    /// The path one item further in. `key` is an index, or a map's key as JSON.
    pub fn item(&self, key: impl fmt::Display) -> Self {
        self.then(Segment::Key(key.to_string()))
    }

    /// This path with `[]` added, which stands for every item.
    pub(crate) fn any_item(&self) -> Self {
        self.item("")
    }

    /// This path, followed by the steps of `inner`.
    pub fn join(&self, inner: &Self) -> Self {
        Self([&self.0[..], &inner.0].concat())
    }

    /// Reads the path at the start of `text`. Returns the path, and the text that follows it.
    pub fn split_from(text: &str) -> Result<(Self, &str), PathError> {
        let malformed = || PathError::new("a path looks like `bats[3].position.x`");
        let mut path = Self::default();
        let mut rest = text;
        while !rest.is_empty() && !rest.starts_with(char::is_whitespace) {
            if let Some(inside) = rest.strip_prefix('[') {
                // A key is any JSON value, and may itself contain `]`. So the JSON parser finds its end.
                let mut keys = serde_json::Deserializer::from_str(inside).into_iter::<&RawValue>();
                let key = keys.next().and_then(Result::ok).ok_or_else(malformed)?;
                let after = inside[keys.byte_offset()..].trim_start();
                rest = after.strip_prefix(']').ok_or_else(malformed)?;
                path.0.push(Segment::Key(key.get().to_owned()));
                continue;
            }
            // A name comes after a dot, unless it is the path's first step.
            if !path.0.is_empty() {
                rest = rest.strip_prefix('.').ok_or_else(malformed)?;
            }
            let end = rest.find(|it: char| it.is_whitespace() || ".[]".contains(it));
            let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after;
            if name.is_empty() {
                return Err(malformed());
            }
            path.0.push(Segment::Name(name.to_owned()));
        }
        Ok((path, rest.trim_start()))
    }

    /// Whether it is the whole state.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// How many steps it has.
    pub(crate) fn depth(&self) -> usize {
        self.0.len()
    }

    /// How many containers it leads through.
    pub(crate) fn item_count(&self) -> usize {
        self.0.iter().filter(|it| it.is_key()).count()
    }

    /// Whether it leads through any container.
    pub(crate) fn has_items(&self) -> bool {
        self.item_count() > 0
    }

    /// The path without its last step.
    pub(crate) fn parent(&self) -> Option<Self> {
        let parent_depth = self.depth().checked_sub(1)?;
        Some(self.prefix(parent_depth))
    }

    /// The path up to its first index or key, so `bats[3].hp` becomes `bats`.
    pub(crate) fn before_items(&self) -> Self {
        let first_key = self.0.iter().position(Segment::is_key);
        self.prefix(first_key.unwrap_or(self.depth()))
    }

    /// Whether it is `outer`, or leads to something inside `outer`.
    pub(crate) fn starts_with(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }

    /// Whether either path starts with the other, if indices and keys are ignored.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.names().zip(other.names()).all(|(a, b)| a == b)
    }

    /// Returns a list of paths. This path comes first, and then each spelling that it may have had
    /// before fields in `layout` were renamed.
    pub(crate) fn with_former_names(&self, layout: &Layout) -> Vec<Self> {
        // Every spelling of the steps so far. Each is then extended by every name of the next step.
        let mut paths = vec![Self::default()];
        for segment in &self.0 {
            let mut longer: Vec<_> = paths.iter().map(|it| it.then(segment.clone())).collect();
            for former in layout.former_names(segment.text()) {
                longer.extend(paths.iter().map(|it| it.field(former)));
            }
            longer.truncate(MAX_SPELLINGS);
            paths = longer;
        }
        paths
    }

    /// The path with every index and key left empty, so `bats[3].hp` becomes `bats[].hp`. That is how
    /// migration names all the items of a container.
    pub fn for_all_items(&self) -> Self {
        let general = |segment: &Segment| match segment {
            Segment::Key(_) => Segment::Key(String::new()),
            name => name.clone(),
        };
        Self(self.0.iter().map(general).collect())
    }

    /// The names of its steps, without indices and keys. The name `0` is skipped too, since a path may
    /// leave out a newtype's field: `score.0` and `score` are the same part.
    fn names(&self) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(|it| !it.is_key());
        named.map(Segment::text).filter(|&name| name != "0")
    }

    fn prefix(&self, depth: usize) -> Self {
        Self(self.0[..depth].to_vec())
    }

    fn then(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }
}

impl FromStr for Path {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        match Self::split_from(text.trim())? {
            (path, "") => Ok(path),
            (_, extra) => Err(PathError::new(format!(
                "unexpected `{extra}` after the path"
            ))),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Name(name) if index == 0 => f.write_str(name)?,
                Segment::Name(name) => write!(f, ".{name}")?,
                Segment::Key(key) => write!(f, "[{key}]")?,
            }
        }
        Ok(())
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        text.parse().map_err(de::Error::custom)
    }
}
