//! The JSON that the model works on. A part of it can be left open, which `serde_json` does not allow.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// The model makes no promise about this part.
    Any,
    Null,
    Bool(bool),
    Int(i128),
    /// It has nothing that needs an escape.
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Reads JSON that has no spaces between its parts.
    pub fn parse(mut text: &str) -> Self {
        take_value(&mut text)
    }

    /// Whether another value is the same, apart from what this one leaves open.
    pub fn allows(&self, found: &Self) -> bool {
        match (self, found) {
            (Self::Any, _) => true,
            (Self::Array(own), Self::Array(found)) => {
                let mut pairs = own.iter().zip(found);
                own.len() == found.len() && pairs.all(|(own, found)| own.allows(found))
            }
            (Self::Object(own), Self::Object(members)) => {
                let is_there = |(name, value): &(String, Self)| {
                    found.part(name).is_some_and(|it| value.allows(it))
                };
                own.len() == members.len() && own.iter().all(is_there)
            }
            _ => self == found,
        }
    }

    /// A member of an object, or an item of an array.
    pub fn part(&self, step: &str) -> Option<&Self> {
        match self {
            Self::Array(items) => items.get(step.parse::<usize>().ok()?),
            Self::Object(members) => {
                let (_, value) = members.iter().find(|(name, _)| name == step)?;
                Some(value)
            }
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => panic!("{self} is not an array"),
        }
    }

    pub fn members(&self) -> &[(String, Self)] {
        match self {
            Self::Object(members) => members,
            _ => panic!("{self} is not an object"),
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Any => f.write_str("?"),
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(","))
            }
            Self::Object(members) => {
                let member = |(name, value): &(String, Self)| format!("\"{name}\":{value}");
                let members: Vec<_> = members.iter().map(member).collect();
                write!(f, "{{{}}}", members.join(","))
            }
        }
    }
}

fn take_value(rest: &mut &str) -> Json {
    if skip(rest, '"') {
        let text = take_until(rest, &['"']).to_owned();
        skip(rest, '"');
        Json::Text(text)
    } else if skip(rest, '[') {
        Json::Array(take_all(rest, ']', take_value))
    } else if skip(rest, '{') {
        Json::Object(take_all(rest, '}', take_member))
    } else {
        match take_until(rest, &[',', ']', '}']) {
            "null" => Json::Null,
            "true" => Json::Bool(true),
            "false" => Json::Bool(false),
            number => Json::Int(number.parse().unwrap()),
        }
    }
}

fn take_member(rest: &mut &str) -> (String, Json) {
    let name = take_until(rest, &[':']).trim_matches('"').to_owned();
    skip(rest, ':');
    (name, take_value(rest))
}

fn take_all<T>(rest: &mut &str, end: char, take_one: fn(&mut &str) -> T) -> Vec<T> {
    let mut all = Vec::new();
    while !skip(rest, end) {
        all.push(take_one(rest));
        skip(rest, ',');
    }
    all
}

fn take_until<'a>(rest: &mut &'a str, ends: &[char]) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
    *rest = after;
    taken
}

/// Returns whether the letter was there.
fn skip(rest: &mut &str, letter: char) -> bool {
    let Some(after) = rest.strip_prefix(letter) else {
        return false;
    };
    *rest = after;
    true
}
