//! Paths into the state, such as `bats[3].position.x`.

use std::fmt;
use std::str::FromStr;

use serde_json::value::RawValue;

/// How many steps of a very long path an error shows.
const SHOWN_STEPS: usize = 24;

/// The way from the root of the state to one part. The empty path is the whole state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub(crate) Vec<Segment>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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

    /// The segment as a JSON key: `.ann` is short for `["ann"]`.
    pub fn json(&self) -> String {
        match self {
            Self::Name(name) => serde_json::Value::from(name.as_str()).to_string(),
            Self::Key(json) => json.clone(),
        }
    }
}

/// A path leads nowhere, or a value does not suit the place that it leads to.
#[derive(Debug, thiserror::Error)]
pub struct PathError {
    /// As far as all was well.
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

    /// The same error, as seen from further out.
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
        match self.path.0.is_empty() {
            true => f.write_str(&self.problem),
            false if self.path.0.len() > SHOWN_STEPS => {
                let start = Path(self.path.0[..SHOWN_STEPS].to_vec());
                write!(f, "`{start}…`: {}", self.problem)
            }
            false => write!(f, "`{}`: {}", self.path, self.problem),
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

    /// Reads the path at the start of `text`, and returns what follows it.
    pub fn split_from(text: &str) -> Result<(Self, &str), PathError> {
        let malformed = || PathError::new("a path looks like `bats[3].position.x`");
        let (mut path, mut rest) = (Self::default(), text);
        while !rest.is_empty() && !rest.starts_with(char::is_whitespace) {
            if let Some(inside) = rest.strip_prefix('[') {
                let mut keys = serde_json::Deserializer::from_str(inside).into_iter::<&RawValue>();
                let key = keys.next().and_then(Result::ok).ok_or_else(malformed)?;
                let after = inside[keys.byte_offset()..].trim_start();
                rest = after.strip_prefix(']').ok_or_else(malformed)?;
                path.0.push(Segment::Key(key.get().to_owned()));
                continue;
            }
            if !path.0.is_empty() {
                rest = rest.strip_prefix('.').ok_or_else(malformed)?;
            }
            let end = rest.find(|it: char| it.is_whitespace() || ".[]".contains(it));
            let name;
            (name, rest) = rest.split_at(end.unwrap_or(rest.len()));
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

    /// Whether it leads through a container.
    pub(crate) fn has_items(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Segment::Key(_)))
    }

    /// This path, and then those that it may have had before the renames that `layout` knows of.
    pub(crate) fn with_former_names(&self, layout: &crate::Layout) -> Vec<Self> {
        self.0.iter().fold(vec![Self::default()], |paths, segment| {
            let former = layout
                .former_names(segment.text())
                .map(|it| Segment::Name(it.to_owned()));
            let spellings = [segment.clone()].into_iter().chain(former);
            let longer =
                spellings.flat_map(|it| paths.iter().map(move |path| path.then(it.clone())));
            longer.take(64).collect()
        })
    }

    /// The path with every index left out, as migration names the items of a container.
    pub fn for_all_items(&self) -> Self {
        let general = |segment: &Segment| match segment {
            Segment::Key(_) => Segment::Key(String::new()),
            name => name.clone(),
        };
        Self(self.0.iter().map(general).collect())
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
