//! `#[derive(Live)]`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{
    Data, DeriveInput, Error, Fields, Generics, Ident, Member, Result, Visibility, parse_quote,
};

use crate::enums;
use crate::field::Field;
use crate::options::Options;
use crate::repr::Repr;

/// The fields of a struct or a variant, each with how code names it.
pub type Members = Vec<(Member, Field)>;

/// What differs from one `impl LiveValue` to the next.
pub struct Derived {
    pub kind: TokenStream,
    pub fresh: TokenStream,
    pub fields: Vec<Field>,
}

/// Implements `LiveValue`, or explains why not.
pub fn expand(item: &DeriveInput) -> TokenStream {
    let repr = match Repr::of(item) {
        Ok(repr) => repr,
        Err(error) => return error.into_compile_error(),
    };
    // The build fails anyway after an error. A stand-in `impl` keeps that error from being buried
    // under one more for every type that contains this one.
    let (derived, error) = match derive(item, &repr) {
        Ok(derived) => (derived, None),
        Err(error) => {
            let stand_in = Derived {
                kind: quote!(::shared::live::Kind::Scalar),
                fresh: quote!(::core::unreachable!()),
                fields: Vec::new(),
            };
            (stand_in, Some(error.into_compile_error()))
        }
    };
    let generics = bounded(&item.generics, &derived.fields, &repr);
    let (parameters, arguments, clauses) = generics.split_for_impl();
    let (name, Derived { kind, fresh, .. }) = (&item.ident, derived);
    let shown = name.unraw().to_string();
    let packed = repr.is_packed.then(|| quote!(.packed()));
    // Whether a generic type is `Copy` depends on its arguments, so there the `repr` decides.
    let is_plain = match generics.params.is_empty() {
        true => quote!({
            use ::shared::live::NotCopy as _;
            ::shared::live::Probe::<#name>::IS_COPY
        }),
        false => repr.is_fixed.to_token_stream(),
    };
    // So that a type's tables are compiled with it, and not again with each crate that uses it.
    let own_tables = matches!(item.vis, Visibility::Public(_)).then(|| {
        quote! {
            #[inline(never)]
            fn live_shape() -> &'static ::shared::live::Shape {
                Self::LIVE_SHAPE
            }
        }
    });
    quote! {
        #error
        #[automatically_derived]
        unsafe impl #parameters ::shared::live::LiveValue for #name #arguments #clauses {
            const LIVE_SHAPE: &'static ::shared::live::Shape =
                &::shared::live::Shape::of::<Self>(#shown, #kind) #packed;
            type Plain = ::shared::live::Is<#is_plain>;

            #[inline]
            fn starting_value() -> Self {
                #fresh
            }

            #own_tables
        }
    }
}

fn derive(item: &DeriveInput, repr: &Repr) -> Result<Derived> {
    Options::of(&item.attrs, &[])?;
    match &item.data {
        Data::Struct(data) => {
            let fields = read_fields(&data.fields)?;
            let entries = fields.iter().map(|(member, field)| {
                field.entry(&quote!(::core::mem::offset_of!(Self, #member)))
            });
            Ok(Derived {
                kind: quote!(::shared::live::Kind::Struct { fields: &[#(#entries),*] }),
                fresh: construct(&quote!(Self), &fields),
                fields: fields.into_iter().map(|(_, field)| field).collect(),
            })
        }
        Data::Enum(data) if !data.variants.is_empty() => enums::derive(&item.ident, data, repr),
        Data::Enum(_) => Err(Error::new_spanned(
            &item.ident,
            "a live enum needs a variant to start as",
        )),
        Data::Union(_) => Err(Error::new_spanned(
            &item.ident,
            "a union cannot be part of the state: use an enum with data",
        )),
    }
}

/// Asks of each type parameter what its fields need.
fn bounded(generics: &Generics, fields: &[Field], repr: &Repr) -> Generics {
    let mut bounded = generics.clone();
    for parameter in bounded.type_params_mut() {
        let name = &parameter.ident;
        let users = fields.iter().filter(|it| mentions(&it.ty, name));
        let is_in_default = |it: &Field| mentions(&it.options.default, name);
        parameter.bounds.push(match users.clone().count() {
            // A default such as `[T::fresh(); 4]` needs `Copy`.
            _ if repr.is_fixed && fields.iter().any(is_in_default) => parse_quote!(::shared::Live),
            1.. if users.clone().all(|it| it.options.is_serde) => parse_quote!('static),
            _ => parse_quote!(::shared::live::LiveValue),
        });
    }
    let is_generic = |it: &Field| generics.type_params().any(|p| mentions(&it.ty, &p.ident));
    for field in fields
        .iter()
        .filter(|it| it.options.is_serde && is_generic(it))
    {
        let ty = &field.ty;
        let default = (field.options.default.is_none()).then(|| quote!(+ ::core::default::Default));
        let bound = parse_quote!(#ty: ::shared::statics::Serde #default);
        bounded.make_where_clause().predicates.push(bound);
    }
    bounded
}

/// Whether a name is anywhere in some code.
pub fn mentions(code: &impl ToTokens, name: &Ident) -> bool {
    code.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}

/// Reads every field, and reports all their mistakes together.
pub fn read_fields(fields: &Fields) -> Result<Members> {
    let mut read = Vec::new();
    let mut errors: Option<Error> = None;
    for (member, field) in fields.members().zip(fields) {
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let result = Options::of(&field.attrs, &["default", "was", "range", "serde"])
            .and_then(|options| Field::new(name, field.ty.clone(), options));
        match (result, &mut errors) {
            (Ok(field), _) => read.push((member, field)),
            (Err(error), Some(errors)) => errors.combine(error),
            (Err(error), None) => errors = Some(error),
        }
    }
    errors.map_or(Ok(read), Err)
}

/// An expression that has each field at its starting value.
pub fn construct(path: &TokenStream, fields: &[(Member, Field)]) -> TokenStream {
    let members = fields.iter().map(|(member, _)| member);
    let values = fields.iter().map(|(_, field)| field.starting_value());
    quote!(#path { #(#members: #values),* })
}
