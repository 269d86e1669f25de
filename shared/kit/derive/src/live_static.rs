//! Expands `#[live_static]`, which makes a static's value survive reloads as the state does.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, Ident, Result, Token, Type, Visibility};

use crate::field::Field;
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
        let mut value = None;
        if input.peek(Token![=]) {
            input.parse::<Token![=]>()?;
            value = Some(input.parse()?);
        }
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
    // The static's attributes give only its doc comment, so no `#[live(…)]` option is allowed there.
    let mut options = Options::of(&attributes, &[])?;
    // Its options come from the arguments of `#[live_static(…)]` instead.
    let parser = syn::meta::parser(|option| options.read(&option, &["serde", "was", "range"]));
    parser.parse2(arguments)?;
    options.default = value;
    // From here on, the static is treated like a struct's field.
    let field = Field::new(name.unraw().to_string(), ty.clone(), options)?;
    let fresh = field.starting_value_writer();
    // The offset 0 is a stand-in. The kit fills in the real one when it lays the statics out.
    let entry = field.entry(&quote!(0));

    Ok(quote! {
        #(#attributes)*
        #visibility static #name: ::shared::Static<#ty> = {
            ::shared::list_static!(__DECLARED = ::shared::statics::Declared {
                field: #entry,
                file: ::core::file!(),
                fresh: #fresh,
            });
            // SAFETY: the declaration above is written for the same type.
            unsafe { ::shared::Static::new(&__DECLARED) }
        };
    })
}
