//! Reads `#[repr(…)]`, which decides where an enum keeps its tag and its fields.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{DeriveInput, Ident, Result};

const INTEGERS: [&str; 10] = [
    "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize",
];

/// What a type's `repr` says.
pub struct Repr {
    /// Whether it says `C`. If so, every variant's fields start at the same offset: the tag's size,
    /// rounded up to the largest alignment of any field.
    pub is_c: bool,
    pub is_packed: bool,
    pub has_align: bool,
    /// Whether it says `u128` or `i128`. Such a tag is too wide for the kit to describe to the host.
    pub is_too_wide: bool,
    /// The `u8` of `repr(u8)`, or another such type.
    integer: Option<Ident>,
}

impl Repr {
    pub fn of(item: &DeriveInput) -> Result<Self> {
        let mut words = Vec::new();
        for attribute in item.attrs.iter().filter(|it| it.path().is_ident("repr")) {
            let list = attribute.meta.require_list()?;
            for token in list.tokens.clone() {
                if let TokenTree::Ident(word) = token {
                    words.push(word);
                }
            }
        }
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let is_integer = |word: &&Ident| INTEGERS.contains(&word.to_string().as_str());
        Ok(Self {
            is_c: has("C"),
            is_packed: has("packed"),
            has_align: has("align"),
            is_too_wide: has("u128") || has("i128"),
            integer: words.iter().find(is_integer).cloned(),
        })
    }

    /// Whether Rust promises where an enum with this `repr` has its tag and its fields.
    pub fn fixes_enum_layout(&self) -> bool {
        self.is_c || self.integer.is_some()
    }

    /// The type of an enum's tag in memory. With `repr(C)` alone, that is C's `int`.
    pub fn tag_type(&self) -> TokenStream {
        match &self.integer {
            Some(integer) => quote!(#integer),
            None => quote!(::core::ffi::c_int),
        }
    }

    /// The type of an enum's discriminants in the source, such as the `3` of `Boss = 3`.
    pub fn discriminant_type(&self) -> TokenStream {
        match &self.integer {
            Some(integer) => quote!(#integer),
            None => quote!(isize),
        }
    }
}
