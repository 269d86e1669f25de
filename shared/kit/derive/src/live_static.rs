//! `#[live_static]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Ident, Result, Token, Type, Visibility, parse_quote};

use crate::field::{Field, converted};
use crate::options::Options;

/// `static NAME: Type;` or `static NAME: Type = value;`
struct Declaration {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    ty: Type,
    value: Option<Expr>,
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![static]>()?;
        if input.peek(Token![mut]) {
            return Err(input.error("leave out `mut`: change a live static with `.write(cx)`"));
        }
        let name = input.parse()?;
        input.parse::<Token![:]>()?;
        let ty = input.parse()?;
        let equals: Option<Token![=]> = input.parse()?;
        let value = equals.map(|_| input.parse()).transpose()?;
        input.parse::<Token![;]>()?;
        Ok(Self {
            attributes,
            visibility,
            name,
            ty,
            value,
        })
    }
}

/// Turns the static into a `Static<T>`, and lists it where the library can find it.
pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let Declaration {
        attributes,
        visibility,
        name,
        ty,
        value,
    } = syn::parse2(item)?;
    let mut options = Options::of(&attributes, &[])?;
    let mut is_serde = false;
    let parser = syn::meta::parser(|option| {
        if option.path.is_ident("serde") {
            is_serde = true;
            return Ok(());
        }
        options.read(&option, &["serde", "was", "range"])
    });
    parser.parse2(arguments)?;

    let shown = name.unraw().to_string();
    let (field, fresh, codec) = if is_serde {
        let fresh = value.as_ref().map_or_else(
            || quote_spanned!(ty.span()=> ::core::default::Default::default()),
            converted,
        );
        // The value is on the heap, so it takes no room among the plain fields.
        let field = Field::new(shown, parse_quote!(()), options)?;
        let codec = quote_spanned!(ty.span()=> ::shared::serde_codec!(#ty));
        (field, fresh, codec)
    } else {
        options.default = value;
        let field = Field::new(shown, ty.clone(), options)?;
        let fresh = field.starting_value();
        (field, fresh, quote!(::core::option::Option::None))
    };
    let field = field.entry(&quote!(0));

    Ok(quote! {
        #(#attributes)*
        #visibility static #name: ::shared::Static<#ty> = {
            #[::shared::linkme::distributed_slice(::shared::statics::DECLARED)]
            #[linkme(crate = ::shared::linkme)]
            static __DECLARED: ::shared::statics::Declared = ::shared::statics::Declared {
                field: #field,
                file: ::core::file!(),
                fresh: || ::std::boxed::Box::<#ty>::new(#fresh),
                codec: #codec,
            };
            // SAFETY: the declaration above is written for the same type.
            unsafe { ::shared::Static::new(&__DECLARED) }
        };
    })
}
