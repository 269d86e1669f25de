//! `#[derive(Live)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Member, Result, parse_quote};

use crate::field::Field;
use crate::options::Options;
use crate::repr::Repr;

/// The two things that differ from one `impl Live` to the next.
struct Derived {
    kind: TokenStream,
    fresh: TokenStream,
}

/// Implements `Live`, or explains why not.
pub fn expand(item: &DeriveInput) -> TokenStream {
    // The build fails anyway after an error. A stand-in `impl` keeps that error from being buried
    // under one more for every type that contains this one.
    let (Derived { kind, fresh }, error) = match derive(item) {
        Ok(derived) => (derived, None),
        Err(error) => {
            let kind = quote!(::shared::live::Kind::Scalar);
            let fresh = quote!(::core::unreachable!());
            (Derived { kind, fresh }, Some(error.into_compile_error()))
        }
    };
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::shared::Live));
    }
    let (parameters, arguments, clauses) = generics.split_for_impl();
    let name = &item.ident;
    let shown = name.unraw().to_string();
    quote! {
        #error
        #[automatically_derived]
        unsafe impl #parameters ::shared::Live for #name #arguments #clauses {
            const SHAPE: &'static ::shared::live::Shape = &::shared::live::Shape {
                name: #shown,
                size: ::core::mem::size_of::<Self>(),
                align: ::core::mem::align_of::<Self>(),
                kind: #kind,
            };

            #[inline]
            fn fresh() -> Self {
                #fresh
            }
        }
    }
}

fn derive(item: &DeriveInput) -> Result<Derived> {
    Options::of(&item.attrs, &[])?;
    match &item.data {
        Data::Struct(data) => {
            let fields = read_fields(&data.fields)?;
            Repr::of(item)?;
            let entries = fields.iter().map(|(member, field)| {
                field.entry(&quote!(::core::mem::offset_of!(Self, #member)))
            });
            Ok(Derived {
                kind: quote!(::shared::live::Kind::Struct { fields: &[#(#entries),*] }),
                fresh: construct(&quote!(Self), &fields),
            })
        }
        Data::Enum(data) if !data.variants.is_empty() => derive_enum(data, &Repr::of(item)?),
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

fn derive_enum(data: &DataEnum, repr: &Repr) -> Result<Derived> {
    let (tag, discriminant) = (repr.tag(), repr.discriminant());
    let tag_size = quote!(::core::mem::size_of::<#tag>());
    let fields_start = if repr.is_c {
        let types = data.variants.iter().flat_map(|it| &it.fields);
        let types = types.map(|field| &field.ty);
        quote!(#tag_size.next_multiple_of(::core::mem::align_of::<(#(#types,)*)>()))
    } else {
        tag_size.clone()
    };

    let mut variants = Vec::new();
    let mut fresh = None;
    let (mut counted_from, mut count) = (quote!(0), 0_i128);
    for variant in &data.variants {
        if let Some((_, value)) = &variant.discriminant {
            counted_from = quote!(::core::convert::identity::<#discriminant>(#value) as i128);
            count = 0;
        }
        let ident = &variant.ident;
        let name = ident.unraw().to_string();
        let was = Options::of(&variant.attrs, &["was"])?.was;
        let fields = read_fields(&variant.fields)?;
        let entries = fields.iter().map(|(_, field)| field.entry(&quote!(0)));
        let table = match fields.is_empty() {
            true => quote!(&[]),
            false => quote!(&::shared::live::Field::in_a_row(#fields_start, [#(#entries),*])),
        };
        variants.push(quote!(::shared::live::Variant {
            name: #name,
            was: &[#(#was),*],
            discriminant: #counted_from + #count,
            fields: #table,
        }));
        fresh.get_or_insert_with(|| construct(&quote!(Self::#ident), &fields));
        count += 1;
    }
    Ok(Derived {
        kind: quote!(::shared::live::Kind::Enum {
            tag_size: #tag_size,
            variants: &[#(#variants),*],
        }),
        fresh: quote!(#fresh),
    })
}

/// Reads every field, and reports all their mistakes together.
fn read_fields(fields: &Fields) -> Result<Vec<(Member, Field)>> {
    let mut read = Vec::new();
    let mut errors: Option<Error> = None;
    for (member, field) in fields.members().zip(fields) {
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let result = Options::of(&field.attrs, &["default", "was", "range"])
            .and_then(|options| Field::new(name, field.ty.clone(), options));
        match (result, &mut errors) {
            (Ok(field), _) => read.push((member, field)),
            (Err(error), Some(errors)) => errors.combine(error),
            (Err(error), None) => errors = Some(error),
        }
    }
    errors.map_or(Ok(read), Err)
}

fn construct(path: &TokenStream, fields: &[(Member, Field)]) -> TokenStream {
    let members = fields.iter().map(|(member, _)| member);
    let values = fields.iter().map(|(_, field)| field.starting_value());
    quote!(#path { #(#members: #values),* })
}
