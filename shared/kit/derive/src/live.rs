//! `#[derive(Live)]`: writes the `impl` that gives a type its shape and its starting value.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Error, Generics, Ident, Result, Visibility, parse_quote};

use crate::derived::Derived;
use crate::field::Field;
use crate::options::Options;
use crate::repr::Repr;
use crate::tokens::mentions;
use crate::{enums, members};

/// Implements `Live`, or explains why not.
pub fn expand(item: &DeriveInput) -> TokenStream {
    let repr = match Repr::of(item) {
        Ok(repr) => repr,
        Err(error) => return error.into_compile_error(),
    };
    match derive(item, &repr) {
        Ok(derived) => implement(item, &repr, &derived),
        Err(error) => {
            // The build fails anyway. Without a stand-in `impl`, every type that contains this one
            // would add an error of its own, and bury this error.
            let stand_in = Derived {
                kind: quote!(::shared::live::Kind::Scalar),
                fresh: quote!(::core::unreachable!()),
                fields: Vec::new(),
            };
            let mut tokens = error.into_compile_error();
            tokens.extend(implement(item, &repr, &stand_in));
            tokens
        }
    }
}

fn derive(item: &DeriveInput, repr: &Repr) -> Result<Derived> {
    // The type itself takes no `#[live(...)]` options. This call is made only to refuse any that it has.
    let allowed_options = [];
    Options::of(&item.attrs, &allowed_options)?;
    match &item.data {
        Data::Struct(data) => derive_struct(data),
        Data::Enum(data) if data.variants.is_empty() => Err(Error::new_spanned(
            &item.ident,
            "a live enum needs a variant to start as",
        )),
        Data::Enum(data) => enums::derive(&item.ident, data, repr),
        Data::Union(_) => Err(Error::new_spanned(
            &item.ident,
            "a union cannot be part of the state: use an enum with data",
        )),
    }
}

fn derive_struct(data: &DataStruct) -> Result<Derived> {
    let members = members::read(&data.fields)?;
    let entries = members.iter().map(|member| {
        let key = &member.key;
        let offset = quote!(::core::mem::offset_of!(Self, #key));
        member.field.entry(&offset)
    });
    Ok(Derived {
        kind: quote!(::shared::live::Kind::Struct { fields: &[#(#entries),*] }),
        fresh: members::starting_value(&quote!(Self), &members),
        fields: members.into_iter().map(|it| it.field).collect(),
    })
}

fn implement(item: &DeriveInput, repr: &Repr, derived: &Derived) -> TokenStream {
    let Derived { kind, fresh, .. } = derived;
    let name = &item.ident;
    let name_as_text = name.unraw().to_string();
    let generics = with_bounds(&item.generics, &derived.fields);
    let (parameters, arguments, where_clause) = generics.split_for_impl();

    let mut shape = quote!(::shared::live::Shape::of::<Self>(#name_as_text, #kind));
    // Cargo sets this variable to the name of the crate that the derive is used in.
    let crate_name = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    if matches!(&*crate_name, "kit" | "kit_ui") {
        // The kit's own types are marked, so that a playtest does not try to explore them.
        shape = quote!(#shape.marked_as_kit_type());
    }
    if repr.is_packed {
        // Packed fields may be misaligned, so the kit can only read the struct's memory as a whole.
        shape = quote!(#shape.require_flat());
    }
    // A public type overrides `live_shape` with a function that is never inlined. So the type's shape is
    // compiled once in the type's own crate, and not again in each crate that uses the type.
    let mut live_shape = TokenStream::new();
    if let Visibility::Public(_) = item.vis {
        live_shape = quote! {
            #[inline(never)]
            fn live_shape() -> &'static ::shared::live::Shape {
                <Self as ::shared::live::Live>::LIVE_SHAPE
            }
        };
    }
    quote! {
        #[automatically_derived]
        unsafe impl #parameters ::shared::live::Live for #name #arguments #where_clause {
            const LIVE_SHAPE: &'static ::shared::live::Shape = &#shape;

            #[inline]
            fn fresh() -> Self {
                #fresh
            }

            #live_shape
        }
    }
}

/// Adds the bounds that the fields need of each type parameter.
fn with_bounds(generics: &Generics, fields: &[Field]) -> Generics {
    let mut bounded = generics.clone();
    for parameter in bounded.type_params_mut() {
        // A `#[live(serde)]` field is stored through serde, so its type need not be `Live`.
        if is_only_in_serde_fields(&parameter.ident, fields) {
            parameter.bounds.push(parse_quote!('static));
        } else {
            parameter.bounds.push(parse_quote!(::shared::live::Live));
        }
    }
    // If a serde field's type is generic, such as `Vec<T>`, the `where` clause bounds that whole type.
    for Field { ty, options, .. } in fields {
        let is_generic = generics.type_params().any(|it| mentions(ty, &it.ident));
        let needs_bounds = options.is_serde && is_generic;
        if !needs_bounds {
            continue;
        }
        let predicates = &mut bounded.make_where_clause().predicates;
        predicates.push(parse_quote!(#ty: ::shared::statics::Serde));
        // A field with no `default` option starts as its type's `Default`.
        if options.default.is_none() {
            predicates.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    bounded
}

fn is_only_in_serde_fields(parameter: &Ident, fields: &[Field]) -> bool {
    let has_parameter = |field: &&Field| mentions(&field.ty, parameter);
    let fields_with_it: Vec<_> = fields.iter().filter(has_parameter).collect();
    !fields_with_it.is_empty() && fields_with_it.iter().all(|field| field.options.is_serde)
}
