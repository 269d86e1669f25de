//! Reads `#[live(…)]` and doc comments.

use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{Attribute, Expr, ExprRange, LitStr, Meta, Result};

use crate::tokens::string_literal;

/// What the author said about one field, variant or static.
#[derive(Default)]
pub struct Options {
    pub default: Option<Expr>,
    /// Its earlier names, so that its value survives a rename.
    pub was: Vec<LitStr>,
    pub range: Option<(Expr, Expr)>,
    pub is_serde: bool,
    pub doc: String,
}

impl Options {
    /// Reads an item's attributes, refusing any option that is not in `allowed`.
    pub fn of(attributes: &[Attribute], allowed: &[&str]) -> Result<Self> {
        let mut options = Self {
            doc: doc_comment(attributes),
            ..Self::default()
        };
        for attribute in attributes.iter().filter(|it| it.path().is_ident("live")) {
            attribute.parse_nested_meta(|option| options.read(&option, allowed))?;
        }
        Ok(options)
    }

    /// Reads one option.
    pub fn read(&mut self, option: &ParseNestedMeta, allowed: &[&str]) -> Result<()> {
        let Some(&name) = allowed.iter().find(|name| option.path.is_ident(name)) else {
            if allowed.is_empty() {
                return Err(option.error("`live` options go on fields and variants"));
            }
            return Err(option.error(format!("expected one of `{}`", allowed.join("`, `"))));
        };
        match name {
            "was" => self.was.push(value_of(option)?),
            "serde" if !self.is_serde => self.is_serde = true,
            "default" if self.default.is_none() => self.default = Some(value_of(option)?),
            "range" if self.range.is_none() => {
                let range = value_of(option)?;
                self.range = Some(ends_of(range)?);
            }
            // The name is an allowed one, so a guard above must have failed: the option is set already.
            _ => return Err(option.error(format!("`{name}` is given twice"))),
        }
        Ok(())
    }
}

/// What follows an option's `=`.
fn value_of<T: Parse>(option: &ParseNestedMeta) -> Result<T> {
    option.value()?.parse()
}

fn ends_of(range: Expr) -> Result<(Expr, Expr)> {
    match range {
        Expr::Range(ExprRange {
            start: Some(start),
            end: Some(end),
            ..
        }) => Ok((*start, *end)),
        other => Err(syn::Error::new_spanned(
            other,
            "a range needs both ends, as in `0.0..=100.0`",
        )),
    }
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Some(line) = string_literal(&pair.value)
        {
            lines.push(line.value().trim().to_owned());
        }
    }
    lines.join("\n")
}
