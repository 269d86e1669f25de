//! One field of a live type: its entry in the table, and its starting value.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprLit, GenericArgument, Lit, PathArguments, Result, Type};

use crate::options::Options;

/// A field of a struct or variant, or a static.
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub options: Options,
}

impl Field {
    /// Fails if the type plainly cannot be live. The `LiveValue` bound is what enforces the rule;
    /// this only gives better advice for the usual mistakes.
    pub fn new(name: String, ty: Type, options: Options) -> Result<Self> {
        if !options.is_serde {
            refuse_pointers(&ty)?;
        }
        Ok(Self { name, ty, options })
    }

    /// An expression of type `shared::live::Field`.
    pub fn entry(&self, offset: &TokenStream) -> TokenStream {
        let Self { name, ty, options } = self;
        let Options { was, doc, .. } = options;
        let shape = self.shape();
        let plain = quote!(::shared::live::Field::shaped(#name, #offset, #shape));
        let mut given = Vec::new();
        if !was.is_empty() {
            given.push(quote!(was: &[#(#was),*]));
        }
        if !doc.is_empty() {
            given.push(quote!(doc: #doc));
        }
        if options.default.is_some() && !options.is_serde {
            let value = self.starting_value();
            let put = quote!(|__defaults| __defaults.put::<#ty>(#value));
            given.push(quote!(default: ::core::option::Option::Some(#put)));
        }
        if let Some((low, high)) = &options.range {
            let ends = quote!([(#low) as f64, (#high) as f64]);
            given.push(quote!(range: ::core::option::Option::Some(#ends)));
        }
        match given.is_empty() {
            true => plain,
            false => quote!(::shared::live::Field { #(#given,)* ..#plain }),
        }
    }

    /// The author's default, or else the type's.
    pub fn starting_value(&self) -> TokenStream {
        let ty = &self.ty;
        match &self.options.default {
            Some(default) => converted(default),
            None if self.options.is_serde => {
                quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default())
            }
            None => {
                quote_spanned!(ty.span()=> <#ty as ::shared::live::LiveValue>::starting_value())
            }
        }
    }

    /// A function that writes the starting value to an address.
    pub fn write_starting_value(&self) -> TokenStream {
        let (ty, value) = (&self.ty, self.starting_value());
        quote!(|__out| {
            let __value: #ty = #value;
            // SAFETY: the kit passes room for a value of this field's type.
            unsafe { __out.cast::<#ty>().write(__value) }
        })
    }

    fn shape(&self) -> TokenStream {
        let ty = &self.ty;
        if !self.options.is_serde {
            return quote_spanned!(ty.span()=> <#ty as ::shared::live::LiveValue>::LIVE_SHAPE);
        }
        let (name, fresh) = (shown(ty), self.write_starting_value());
        let codec = quote_spanned!(ty.span()=> ::shared::serde_codec!(#ty));
        quote!(&::shared::live::Shape::of::<#ty>(
            #name,
            ::shared::live::Kind::Serde { codec: #codec, fresh: #fresh },
        ))
    }
}

/// Lets a string literal be the default of a `Text` or a `String`.
fn converted(default: &Expr) -> TokenStream {
    match default {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => quote_spanned!(text.span()=> ::core::convert::From::from(#text)),
        other => other.to_token_stream(),
    }
}

/// A type as the author wrote it.
fn shown(ty: &Type) -> String {
    let spaced = ty.to_token_stream().to_string();
    spaced.replace(' ', "").replace(',', ", ")
}

fn refuse_pointers(ty: &Type) -> Result<()> {
    let refuse = |what: &str, advice: &str| {
        let message = format!("{what} cannot be part of the state: {advice}");
        Err(Error::new_spanned(ty, message))
    };
    match ty {
        Type::Reference(_) | Type::Ptr(_) => refuse(
            "a reference or pointer",
            "keep the value itself, an index, a `Handle<T>` into a `VecPool`, or a `String` for text",
        ),
        Type::TraitObject(_) => refuse(
            "a `dyn` trait object",
            "its methods move at each reload, so use an enum with a variant for each type",
        ),
        Type::FnPtr(_) => refuse(
            "a function pointer",
            "functions move at each reload, so use an enum and `match` on it",
        ),
        Type::Array(array) => refuse_pointers(&array.elem),
        Type::Paren(inner) => refuse_pointers(&inner.elem),
        Type::Group(inner) => refuse_pointers(&inner.elem),
        Type::Tuple(tuple) => tuple.elems.iter().try_for_each(refuse_pointers),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last() else {
                return Ok(());
            };
            let mut arguments = Vec::new();
            if let PathArguments::AngleBracketed(list) = &last.arguments {
                arguments.extend(list.args.iter().filter_map(|it| match it {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                }));
            }
            // A game may have an `Arc` of its own, to draw; only std's takes an argument.
            let advice = match (last.ident.to_string().as_str(), arguments.len()) {
                ("Rc" | "Arc" | "Weak", 1) => {
                    "keep the value in one place, such as a `VecPool`, and share a `Handle<T>` or an index"
                }
                _ => return arguments.into_iter().try_for_each(refuse_pointers),
            };
            refuse(&format!("`{}`", last.ident), advice)
        }
        _ => Ok(()),
    }
}
