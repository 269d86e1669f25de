//! The parts of an `impl Live` that differ from one type to the next.

use proc_macro2::TokenStream;

use crate::field::Field;

/// What the derive has made of a struct or an enum.
pub struct Derived {
    /// An expression of the type `shared::live::Kind`.
    pub kind: TokenStream,
    /// An expression for the value that the type has in a fresh game.
    pub fresh: TokenStream,
    /// All the fields of the struct, or of every variant of the enum.
    pub fields: Vec<Field>,
}
