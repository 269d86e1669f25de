//! `#[derive(Live)]` on an enum. Where Rust promises no layout, the kit needs a little code to take
//! a value apart and to build one.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Ident, LitStr, Result, Type};

use crate::live::{Derived, Members, construct, mentions, read_fields};
use crate::options::Options;
use crate::repr::Repr;

struct Variant<'a> {
    ident: &'a Ident,
    was: Vec<LitStr>,
    /// What the author wrote, or what Rust counts on from that.
    discriminant: TokenStream,
    fields: Members,
}

pub fn derive(name: &Ident, data: &DataEnum, repr: &Repr) -> Result<Derived> {
    let mut variants = read_variants(data, repr)?;
    // A variant that must hold another of the enum's values cannot be the one that it starts as.
    let has_end = |it: &Variant| !it.fields.iter().any(|(_, it)| is_box_of(&it.ty, name));
    let starting = variants.iter().position(has_end).unwrap_or(0);
    variants[..=starting].rotate_right(1);

    let is_only_a_tag = variants.len() > 1 && variants.iter().all(|it| it.fields.is_empty());
    let kind = match repr.is_fixed {
        true => fixed(&variants, repr),
        false if is_only_a_tag && !repr.is_aligned => only_a_tag(&variants),
        false => opaque(&variants),
    };
    let (first, fields) = (variants[0].ident, &variants[0].fields);
    Ok(Derived {
        kind,
        fresh: construct(&quote!(Self::#first), fields),
        fields: (variants.into_iter().flat_map(|it| it.fields))
            .map(|(_, field)| field)
            .collect(),
    })
}

fn read_variants<'a>(data: &'a DataEnum, repr: &Repr) -> Result<Vec<Variant<'a>>> {
    let integer = repr.discriminant();
    let mut variants = Vec::new();
    let (mut counted_from, mut count) = (quote!(0), 0_i128);
    for variant in &data.variants {
        if let Some((_, value)) = &variant.discriminant {
            counted_from = quote!(::core::convert::identity::<#integer>(#value) as i128);
            count = 0;
        }
        variants.push(Variant {
            ident: &variant.ident,
            was: Options::of(&variant.attrs, &["was"])?.was,
            discriminant: quote!(#counted_from + #count),
            fields: read_fields(&variant.fields)?,
        });
        count += 1;
    }
    Ok(variants)
}

fn is_box_of(ty: &Type, name: &Ident) -> bool {
    match ty {
        Type::Path(path) => path.path.segments.last().is_some_and(|it| {
            it.ident == "Box" && (mentions(it, name) || mentions(it, &format_ident!("Self")))
        }),
        Type::Array(array) => is_box_of(&array.elem, name),
        Type::Tuple(tuple) => tuple.elems.iter().any(|it| is_box_of(it, name)),
        _ => false,
    }
}

fn fixed(variants: &[Variant], repr: &Repr) -> TokenStream {
    let tag = repr.tag();
    let tag_size = quote!(::core::mem::size_of::<#tag>());
    let fields_start = if repr.is_c {
        let types = variants.iter().flat_map(|it| &it.fields);
        let types = types.map(|(_, field)| &field.ty);
        quote!(#tag_size.next_multiple_of(::core::mem::align_of::<(#(#types,)*)>()))
    } else {
        tag_size.clone()
    };
    let entries = (variants.iter()).map(|it| it.entry(&it.discriminant, Some(&fields_start)));
    quote!(::shared::live::Kind::Enum { tag_size: #tag_size, variants: &[#(#entries),*] })
}

fn only_a_tag(variants: &[Variant]) -> TokenStream {
    let entries = variants.iter().map(|variant| {
        let ident = variant.ident;
        // SAFETY: an enum with no fields and no `align` is nothing but its tag.
        let number = quote!(unsafe { ::shared::live::Variant::number_of(Self::#ident {}) });
        variant.entry(&number, None)
    });
    quote!(::shared::live::Kind::Enum {
        tag_size: ::core::mem::size_of::<Self>(),
        variants: &[#(#entries),*],
    })
}

fn opaque(variants: &[Variant]) -> TokenStream {
    let (mut entries, mut visits, mut builds) = (Vec::new(), Vec::new(), Vec::new());
    for (position, variant) in variants.iter().enumerate() {
        let (ident, position) = (variant.ident, Literal::usize_unsuffixed(position));
        let members: Vec<_> = variant.fields.iter().map(|(member, _)| member).collect();
        let names: Vec<_> = (0..members.len())
            .map(|it| format_ident!("__field{it}"))
            .collect();
        entries.push(variant.entry(&quote!(#position), None));
        visits.push(quote! {
            Self::#ident { #(#members: ref #names),* } =>
                __visitor(#position, &[#((&raw const *#names).cast()),*]),
        });
        builds.push(quote!(#position => Self::#ident { #(#members: __parts.take()),* },));
    }
    // SAFETY: the kit passes a value of this type, or room for one and the parts that the table names.
    quote!(::shared::live::Kind::Opaque {
        form: ::shared::live::Form::Enum,
        variants: &[#(#entries),*],
        visit: |__value, __visitor| match *unsafe { &*__value.cast::<Self>() } { #(#visits)* },
        build: |__out, __position, __parts| unsafe {
            __out.cast::<Self>().write(match __position {
                #(#builds)*
                _ => ::core::unreachable!(),
            })
        },
    })
}

impl Variant<'_> {
    /// An expression of type `shared::live::Variant`. The fields have offsets if they have a start.
    fn entry(&self, number: &TokenStream, fields_start: Option<&TokenStream>) -> TokenStream {
        let (name, was) = (self.ident.unraw().to_string(), &self.was);
        let entries = self.fields.iter().map(|(_, field)| field.entry(&quote!(0)));
        let table = match fields_start.filter(|_| !self.fields.is_empty()) {
            Some(start) => quote!(&::shared::live::Field::in_a_row(#start, [#(#entries),*])),
            None => quote!(&[#(#entries),*]),
        };
        quote!(::shared::live::Variant {
            name: #name,
            was: &[#(#was),*],
            discriminant: #number,
            fields: #table,
        })
    }
}
