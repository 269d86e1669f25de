//! Reads `#[repr(…)]`, which decides where an enum keeps its tag and its fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Data, DeriveInput, Error, Ident, Result};

const INTEGERS: [&str; 10] = [
    "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize",
];

/// A representation whose layout Rust promises.
pub struct Repr {
    /// An enum's fields then all start after its tag, at the alignment of the most aligned one.
    pub is_c: bool,
    integer: Option<Ident>,
}

impl Repr {
    /// Fails, with the line to add, if the compiler would be free to rearrange the type.
    pub fn of(item: &DeriveInput) -> Result<Self> {
        let mut words = Vec::new();
        for attribute in item.attrs.iter().filter(|it| it.path().is_ident("repr")) {
            for token in attribute.meta.require_list()?.tokens.clone() {
                if let TokenTree::Ident(word) = token {
                    words.push(word);
                }
            }
        }
        let find = |names: &[&str]| words.iter().find(|word| names.iter().any(|it| word == it));
        let repr = Self {
            is_c: find(&["C"]).is_some(),
            integer: find(&INTEGERS).cloned(),
        };
        let (is_fixed, usual) = match item.data {
            Data::Enum(_) => (repr.is_c || repr.integer.is_some(), "u8"),
            _ => (find(&["C", "transparent"]).is_some(), "C"),
        };
        if is_fixed {
            return Ok(repr);
        }
        let name = &item.ident;
        let message = format!("`{name}` needs a fixed layout to be live: add `#[repr({usual})]`");
        Err(Error::new(name.span(), message))
    }

    /// The type of an enum's tag.
    pub fn tag(&self) -> TokenStream {
        match &self.integer {
            Some(integer) => quote!(#integer),
            None => quote!(::core::ffi::c_int),
        }
    }

    /// The type in which the author writes an enum's discriminants.
    pub fn discriminant(&self) -> TokenStream {
        match &self.integer {
            Some(integer) => quote!(#integer),
            None => quote!(isize),
        }
    }
}
