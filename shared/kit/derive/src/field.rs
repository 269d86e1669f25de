//! One field of a live type: its entry in the table that describes the type, and its starting value.
//!
//! A *serde field* is marked `#[live(serde)]`. Serde stores its value, so its type need not be `Live`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Result, Type};

use crate::options::Options;
use crate::pointers;
use crate::tokens::string_literal;

/// A field of a struct or variant, or a static.
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub options: Options,
}

impl Field {
    /// Fails if the type plainly cannot be live. The `Live` bound is what enforces the rule; this
    /// check only gives better advice for the usual mistakes.
    pub fn new(name: String, ty: Type, options: Options) -> Result<Self> {
        if !options.is_serde {
            pointers::refuse(&ty)?;
        }
        Ok(Self { name, ty, options })
    }

    /// An expression of type `shared::live::Field`.
    pub fn entry(&self, offset: &TokenStream) -> TokenStream {
        let Self { name, ty, options } = self;
        let Options { was, doc, .. } = options;
        let shape = self.shape();
        let plain = quote!(::shared::live::Field::new(#name, #offset, #shape));
        // Only the options that the author has given are spelt out, so that there is less to compile.
        let mut given = Vec::new();
        if !was.is_empty() {
            given.push(quote!(was: &[#(#was),*]));
        }
        if !doc.is_empty() {
            given.push(quote!(doc: #doc));
        }
        // A serde field's default is left out here, since it is already in the shape, as `fresh`.
        if options.default.is_some() && !options.is_serde {
            let value = self.starting_value();
            // The kit calls this closure to collect the default value, which it sends to the host.
            let put = quote!(|__defaults| __defaults.put::<#ty>(#value));
            given.push(quote!(default: ::core::option::Option::Some(#put)));
        }
        if let Some((low, high)) = &options.range {
            let ends = quote!([(#low) as f64, (#high) as f64]);
            given.push(quote!(range: ::core::option::Option::Some(#ends)));
        }
        if given.is_empty() {
            return plain;
        }
        quote!(::shared::live::Field { #(#given,)* ..#plain })
    }

    /// An expression for the field's starting value: the author's default, or else the type's.
    pub fn starting_value(&self) -> TokenStream {
        let ty = &self.ty;
        match &self.options.default {
            Some(default) => with_text_converted(default),
            None if self.options.is_serde => {
                quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default())
            }
            None => {
                quote_spanned!(ty.span()=> <#ty as ::shared::live::Live>::fresh())
            }
        }
    }

    /// An expression for a closure that writes the starting value to an address.
    pub fn starting_value_writer(&self) -> TokenStream {
        let ty = &self.ty;
        let value = self.starting_value();
        quote!(|__out| {
            let __value: #ty = #value;
            // SAFETY: the kit passes room for a value of this field's type.
            unsafe { __out.cast::<#ty>().write(__value) }
        })
    }

    /// An expression of type `&shared::live::Shape`, which describes the field's type.
    fn shape(&self) -> TokenStream {
        let ty = &self.ty;
        if !self.options.is_serde {
            // `quote_spanned!` makes an error, such as a missing `Live`, point at the field's type.
            return quote_spanned!(ty.span()=> <#ty as ::shared::live::Live>::LIVE_SHAPE);
        }
        let name = as_written(ty);
        let fresh = self.starting_value_writer();
        let codec = quote_spanned!(ty.span()=> ::shared::serde_codec!(#ty));
        quote!(&::shared::live::Shape::of::<#ty>(
            #name,
            ::shared::live::Kind::Serde { codec: #codec, fresh: #fresh },
        ))
    }
}

/// Wraps a string literal in `From::from`, so that it can be the default of a `String`. Any other
/// expression is left as it is.
fn with_text_converted(default: &Expr) -> TokenStream {
    match string_literal(default) {
        Some(text) => quote_spanned!(text.span()=> ::core::convert::From::from(#text)),
        None => default.to_token_stream(),
    }
}

/// A type as the author wrote it.
fn as_written(ty: &Type) -> String {
    // Tokens print with spaces between them, as in `Vec < u8 >`. Only a space after a comma is kept.
    let spaced = ty.to_token_stream().to_string();
    spaced.replace(' ', "").replace(',', ", ")
}
