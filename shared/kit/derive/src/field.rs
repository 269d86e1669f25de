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
    /// Fails if the type plainly holds a pointer. The `Live` bound is what enforces the rule; this
    /// only gives better advice for the usual mistakes.
    pub fn new(name: String, ty: Type, options: Options) -> Result<Self> {
        refuse_pointers(&ty)?;
        Ok(Self { name, ty, options })
    }

    /// An expression of type `shared::live::Field`.
    pub fn entry(&self, offset: &TokenStream) -> TokenStream {
        let Self { name, ty, options } = self;
        let Options { was, doc, .. } = options;
        let shape = quote_spanned!(ty.span()=> <#ty as ::shared::Live>::SHAPE);
        let default = optional(options.default.as_ref().map(|_| {
            let value = self.starting_value();
            quote!(|__defaults| __defaults.put::<#ty>(#value))
        }));
        let range = options.range.as_ref();
        let range = optional(range.map(|(low, high)| quote!([(#low) as f64, (#high) as f64])));
        quote!(::shared::live::Field {
            name: #name,
            was: &[#(#was),*],
            doc: #doc,
            offset: #offset,
            shape: #shape,
            default: #default,
            range: #range,
        })
    }

    /// The author's default, or else the type's.
    pub fn starting_value(&self) -> TokenStream {
        let ty = &self.ty;
        match &self.options.default {
            Some(default) => converted(default),
            None => quote_spanned!(ty.span()=> <#ty as ::shared::Live>::fresh()),
        }
    }
}

/// Lets a string literal be the default of a `Text` or a `String`.
pub fn converted(default: &Expr) -> TokenStream {
    match default {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => quote_spanned!(text.span()=> ::core::convert::From::from(#text)),
        other => other.to_token_stream(),
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

fn refuse_pointers(ty: &Type) -> Result<()> {
    let refuse = |what: &str, advice: &str| {
        let message = format!("{what} cannot be part of the state: {advice}");
        Err(Error::new_spanned(ty, message))
    };
    match ty {
        Type::Reference(_) | Type::Ptr(_) => refuse(
            "a reference or pointer",
            "keep the value itself, an index, a `Handle<T>` into a `Pool`, or `Text<N>` for text",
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
            // A game may have a `Box` of its own, to push around; only std's takes an argument.
            let instead = match (last.ident.to_string().as_str(), arguments.len()) {
                ("String", 0) => "`Text<N>`",
                ("Option", 1) => "`Maybe<T>`",
                ("Vec" | "VecDeque", 1) => "`List<T, N>`",
                ("HashMap" | "BTreeMap", 2..) => "`Map<K, V, N>`",
                ("Box" | "Rc" | "Arc", 1) => "the value itself or a `Handle<T>` into a `Pool`",
                _ => return arguments.into_iter().try_for_each(refuse_pointers),
            };
            let advice = format!("use {instead}, or keep it in a `#[live_static(serde)]`");
            refuse(&format!("`{}`", last.ident), &advice)
        }
        _ => Ok(()),
    }
}
