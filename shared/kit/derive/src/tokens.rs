//! Finds a name or a string literal in the code that a macro is given.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Expr, ExprLit, Ident, Lit, LitStr};

/// Whether `name` appears anywhere in `code`, even inside brackets.
pub fn mentions(code: &impl ToTokens, name: &Ident) -> bool {
    code.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// The string literal, if the expression is nothing but one.
pub fn string_literal(expression: &Expr) -> Option<&LitStr> {
    match expression {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text),
        _ => None,
    }
}
