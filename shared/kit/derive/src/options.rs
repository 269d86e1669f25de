//! Reads `#[live(…)]` and doc comments.

use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, ExprLit, ExprRange, Lit, LitStr, Meta, Result};

/// What the author said about one field, variant or static.
#[derive(Default)]
pub struct Options {
    pub default: Option<Expr>,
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
        match allowed.iter().find(|name| option.path.is_ident(name)) {
            Some(&"was") => self.was.push(option.value()?.parse()?),
            Some(&"serde") if !self.is_serde => self.is_serde = true,
            Some(&"default") if self.default.is_none() => {
                self.default = Some(option.value()?.parse()?);
            }
            Some(&"range") if self.range.is_none() => {
                self.range = Some(bounds(option.value()?.parse()?)?);
            }
            Some(name) => return Err(option.error(format!("`{name}` is given twice"))),
            None if allowed.is_empty() => {
                return Err(option.error("`live` options go on fields and variants"));
            }
            None => return Err(option.error(format!("expected `{}`", allowed.join("`, `")))),
        }
        Ok(())
    }
}

fn bounds(range: Expr) -> Result<(Expr, Expr)> {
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
    let lines = attributes.iter().filter_map(|it| match &it.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(line),
                ..
            }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
