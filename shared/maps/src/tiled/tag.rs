//! One opening tag of an XML file, with attributes that can be changed.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result};
use quick_xml::events::BytesStart;
use shared::{UVec2, uvec2};

pub struct Tag {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
}

impl Tag {
    pub fn read(start: &BytesStart) -> Result<Self> {
        let mut attributes = BTreeMap::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let name = str::from_utf8(attribute.key.as_ref())?;
            attributes.insert(name.to_owned(), attribute.unescape_value()?.into_owned());
        }
        Ok(Self {
            name: str::from_utf8(start.name().as_ref())?.to_owned(),
            attributes,
        })
    }

    pub fn to_xml(&self) -> BytesStart<'_> {
        let mut start = BytesStart::new(&self.name);
        for (name, value) in &self.attributes {
            start.push_attribute((name.as_str(), value.as_str()));
        }
        start
    }

    /// An attribute's value, which is empty if the tag has no such attribute.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.attributes.insert(name.to_owned(), value.to_owned());
    }

    /// An attribute that is empty counts as missing too.
    pub fn set_if_missing(&mut self, name: &str, value: &str) {
        if self.get(name).is_empty() {
            self.set(name, value);
        }
    }

    /// Parses an attribute. The error quotes at most 40 characters of the value.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.get(name);
        let tag = &self.name;
        let complaint = || format!("`{value:.40}` cannot be the `{name}` of a `{tag}`");
        value.parse().ok().with_context(complaint)
    }

    pub fn size(&self) -> Result<UVec2> {
        Ok(uvec2(self.number("width")?, self.number("height")?))
    }
}
