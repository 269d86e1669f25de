//! The macros `#[derive(Live)]` and `#[live_static]`. The kit re-exports and documents them.
//!
//! Whatever they expand to is compiled again on every edit. So they expand to constant tables, with
//! as little code as possible.

mod derived;
mod enums;
mod field;
mod live;
mod live_static;
mod members;
mod options;
mod pointers;
mod repr;
mod tokens;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Lets a struct or an enum be part of the state. See the kit's trait `Live`.
#[proc_macro_derive(Live, attributes(live))]
pub fn derive_live(item: TokenStream) -> TokenStream {
    live::expand(&parse_macro_input!(item)).into()
}

/// Makes a static part of the state, so that it survives reloads. See the kit's type `Static`.
#[proc_macro_attribute]
pub fn live_static(options: TokenStream, item: TokenStream) -> TokenStream {
    live_static::expand(options.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
