//! `#[derive(Live)]` on an enum.
//!
//! Each of the three `…_kind` functions writes an expression of type `shared::live::Kind`, which
//! describes the enum to the kit. If the enum's layout is known, a table of its variants is enough.
//! Otherwise the kit also needs a little code, to take a value apart and to build one.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Ident, LitStr, Result, Type};

use crate::derived::Derived;
use crate::members::{self, Member};
use crate::options::Options;
use crate::repr::Repr;
use crate::tokens::mentions;

struct Variant<'a> {
    ident: &'a Ident,
    /// The variant's earlier names, from `#[live(was = "…")]`.
    was: Vec<LitStr>,
    /// The variant's number: the one that the author wrote, or else the previous one plus 1.
    discriminant: TokenStream,
    members: Vec<Member>,
}

pub fn derive(name: &Ident, data: &DataEnum, repr: &Repr) -> Result<Derived> {
    let mut variants = read_variants(data, repr)?;
    // A fresh value starts as the first variant in the table. That variant must not have the enum itself
    // in a `Box`, or building it would recurse for ever. So the first variant with no such `Box` is
    // moved to the front.
    let starting_position = variants.iter().position(|it| !it.has_box_of(name));
    let starting = variants.remove(starting_position.unwrap_or(0));
    let starting_name = starting.ident;
    let fresh = members::starting_value(&quote!(Self::#starting_name), &starting.members);
    variants.insert(0, starting);

    let has_data = variants.iter().any(|it| !it.members.is_empty());
    // An enum with no data is usually just its tag. There are two exceptions: with one variant it has
    // no tag at all, and with `repr(align)` it may have padding after the tag.
    let is_only_a_tag = !has_data && variants.len() > 1 && !repr.has_align;
    let kind = if repr.is_too_wide {
        // The kit cannot describe a 128-bit tag to the host.
        opaque_kind(&variants)
    } else if repr.fixes_enum_layout() {
        fixed_kind(&variants, repr)
    } else if is_only_a_tag {
        tag_kind(&variants)
    } else {
        opaque_kind(&variants)
    };
    let all_members = variants.into_iter().flat_map(|it| it.members);
    let fields = all_members.map(|it| it.field).collect();
    Ok(Derived {
        kind,
        fresh,
        fields,
    })
}

fn read_variants<'a>(data: &'a DataEnum, repr: &Repr) -> Result<Vec<Variant<'a>>> {
    let integer = repr.discriminant_type();
    let mut variants = Vec::new();
    // Each discriminant is the last one that the author wrote, plus the number of variants since then.
    let mut last_written = quote!(0);
    let mut variants_since = 0_i128;
    for variant in &data.variants {
        if let Some((_, written)) = &variant.discriminant {
            // `identity::<T>` gives the expression the same integer type as the enum's discriminants.
            // Otherwise, `!0` or `1 << 40` would be taken for an `i32`.
            last_written = quote!(::core::convert::identity::<#integer>(#written) as i128);
            variants_since = 0;
        }
        variants.push(Variant {
            ident: &variant.ident,
            was: Options::of(&variant.attrs, &["was"])?.was,
            discriminant: quote!(#last_written + #variants_since),
            members: members::read(&variant.fields)?,
        });
        variants_since += 1;
    }
    Ok(variants)
}

/// For an enum whose `repr` says where its tag and its fields are.
fn fixed_kind(variants: &[Variant], repr: &Repr) -> TokenStream {
    let tag_type = repr.tag_type();
    let tag_size = quote!(::core::mem::size_of::<#tag_type>());
    let fields_start = if repr.is_c {
        // With `repr(C)`, the fields start after the tag, at the greatest alignment of any field in any
        // variant. A tuple of all the fields' types has that alignment.
        let all_members = variants.iter().flat_map(|it| &it.members);
        let types = all_members.map(|it| &it.field.ty);
        quote!(#tag_size.next_multiple_of(::core::mem::align_of::<(#(#types,)*)>()))
    } else {
        // With only an integer `repr`, each variant is like a C struct whose first field is the tag.
        tag_size.clone()
    };
    let entries = variants
        .iter()
        .map(|variant| variant.entry(&variant.discriminant, Some(&fields_start)));
    quote!(::shared::live::Kind::Enum { tag_size: #tag_size, variants: &[#(#entries),*] })
}

/// For an enum that is nothing but a tag, whose size and numbers the compiler chooses.
fn tag_kind(variants: &[Variant]) -> TokenStream {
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

/// For any other enum, whose layout the kit cannot see. The kit gets two functions: `visit` reports a
/// value's variant and its fields' addresses, and `build` makes a value from its fields. The variants
/// are numbered by their position in the table.
fn opaque_kind(variants: &[Variant]) -> TokenStream {
    let mut entries = Vec::new();
    let mut visit_arms = Vec::new();
    let mut build_arms = Vec::new();
    for (position, variant) in variants.iter().enumerate() {
        let position = Literal::usize_unsuffixed(position);
        let ident = variant.ident;
        // A key is a field's name or position. Braces work for any variant, as in `Self::A { 0: x }`.
        let keys: Vec<_> = variant.members.iter().map(|it| &it.key).collect();
        let binding_name = |index| format_ident!("__field{index}");
        let bindings: Vec<_> = (0..keys.len()).map(binding_name).collect();
        entries.push(variant.entry(&quote!(#position), None));
        // For `A { x: f32 }`, this is `Self::A { x: ref __field0 } => __visitor(0, &[its address])`.
        visit_arms.push(quote! {
            Self::#ident { #(#keys: ref #bindings),* } =>
                __visitor(#position, &[#((&raw const *#bindings).cast()),*]),
        });
        build_arms.push(quote! {
            #position => Self::#ident { #(#keys: unsafe { __parts.take() }),* },
        });
    }
    // SAFETY: the kit passes `visit` a pointer to a value of this type. It passes `build` room for such
    // a value, and one part for each field that the table lists for the variant at that position.
    quote!(::shared::live::Kind::Opaque {
        form: ::shared::live::Form::Enum,
        variants: &[#(#entries),*],
        visit: |__value, __visitor| match *unsafe { &*__value.cast::<Self>() } {
            #(#visit_arms)*
        },
        build: |__out, __position, __parts| {
            let __value = match __position {
                #(#build_arms)*
                _ => ::core::unreachable!(),
            };
            unsafe { __out.cast::<Self>().write(__value) }
        },
    })
}

impl Variant<'_> {
    /// This variant's entry in the table: an expression of type `shared::live::Variant`. If there is a
    /// `fields_start`, the variant's fields are laid out from that offset, as in C.
    fn entry(&self, number: &TokenStream, fields_start: Option<&TokenStream>) -> TokenStream {
        let name = self.ident.unraw().to_string();
        let was = &self.was;
        // Each offset is 0, unless `laid_out_as_in_c` fills it in below.
        let entries = self.members.iter().map(|it| it.field.entry(&quote!(0)));
        let mut fields = quote!([#(#entries),*]);
        if !self.members.is_empty()
            && let Some(start) = fields_start
        {
            fields = quote!(::shared::live::Field::laid_out_as_in_c(#start, #fields));
        }
        quote!(::shared::live::Variant {
            name: #name,
            was: &[#(#was),*],
            discriminant: #number,
            fields: &#fields,
        })
    }

    fn has_box_of(&self, enum_name: &Ident) -> bool {
        let mut types = self.members.iter().map(|it| &it.field.ty);
        types.any(|ty| is_box_of(ty, enum_name))
    }
}

/// Whether a type is a `Box` with the enum in it, or an array or a tuple that has such a `Box`.
fn is_box_of(ty: &Type, enum_name: &Ident) -> bool {
    match ty {
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            let has_enum = mentions(last, enum_name) || mentions(last, &format_ident!("Self"));
            last.ident == "Box" && has_enum
        }),
        Type::Array(array) => is_box_of(&array.elem, enum_name),
        Type::Tuple(tuple) => tuple.elems.iter().any(|it| is_box_of(it, enum_name)),
        _ => false,
    }
}
