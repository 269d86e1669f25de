//! Reads `#[repr(…)]`, which decides where an enum keeps its tag and its fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Data, DeriveInput, Ident, Result};

const INTEGERS: [&str; 10] = [
    "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize",
];

/// What a type's `repr` says.
pub struct Repr {
    /// An enum's fields then all start after its tag, at the alignment of the most aligned one.
    pub is_c: bool,
    pub is_packed: bool,
    pub is_aligned: bool,
    /// Rust promises the type's layout.
    pub is_fixed: bool,
    integer: Option<Ident>,
}

impl Repr {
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
        let (is_c, integer) = (find(&["C"]).is_some(), find(&INTEGERS).cloned());
        Ok(Self {
            is_packed: find(&["packed"]).is_some(),
            is_aligned: find(&["align"]).is_some(),
            is_fixed: match item.data {
                Data::Enum(_) => is_c || integer.is_some(),
                _ => find(&["C", "transparent"]).is_some(),
            },
            is_c,
            integer,
        })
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
