//! Reads the fields of a struct or a variant, with their `#[live(…)]` options.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Fields, Result};

use crate::field::Field;
use crate::options::Options;

/// One field of a struct or a variant.
pub struct Member {
    /// How code refers to the field: by its name, or by its position, as in `pair.0`.
    pub key: syn::Member,
    pub field: Field,
}

/// Reads every field, and reports all their mistakes together.
pub fn read(fields: &Fields) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut errors: Option<Error> = None;
    for (key, declared) in fields.members().zip(fields) {
        match read_one(key, declared) {
            Ok(member) => members.push(member),
            Err(error) => match &mut errors {
                Some(earlier) => earlier.combine(error),
                None => errors = Some(error),
            },
        }
    }
    match errors {
        Some(errors) => Err(errors),
        None => Ok(members),
    }
}

fn read_one(key: syn::Member, declared: &syn::Field) -> Result<Member> {
    let name = match &key {
        syn::Member::Named(name) => name.unraw().to_string(),
        syn::Member::Unnamed(position) => position.index.to_string(),
    };
    let allowed = ["default", "was", "range", "serde"];
    let options = Options::of(&declared.attrs, &allowed)?;
    let field = Field::new(name, declared.ty.clone(), options)?;
    Ok(Member { key, field })
}

/// An expression for the struct or variant at `path`, with each field at its starting value.
pub fn starting_value(path: &TokenStream, members: &[Member]) -> TokenStream {
    let keys = members.iter().map(|it| &it.key);
    let values = members.iter().map(|it| it.field.starting_value());
    // Braces work for a tuple struct too: `Pair { 0: a, 1: b }`.
    quote!(#path { #(#keys: #values),* })
}
