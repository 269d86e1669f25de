//! Advice for the usual mistake: a field that holds a pointer, which would not survive a reload.

use syn::{Error, GenericArgument, PathArguments, Result, Type, TypePath};

/// Fails if a pointer is written anywhere in a type. A macro sees only the type as it is written, so this
/// does not find a pointer that is behind an alias or inside another struct.
pub fn refuse(ty: &Type) -> Result<()> {
    match ty {
        Type::Reference(_) | Type::Ptr(_) => Err(advice(
            ty,
            "a reference or pointer",
            "keep the value itself, an index, a `Handle<T>` into a `VecPool`, or a `String` for text",
        )),
        Type::TraitObject(_) => Err(advice(
            ty,
            "a `dyn` trait object",
            "its methods move at each reload, so use an enum with a variant for each type",
        )),
        Type::FnPtr(_) => Err(advice(
            ty,
            "a function pointer",
            "functions move at each reload, so use an enum and `match` on it",
        )),
        Type::Array(array) => refuse(&array.elem),
        Type::Paren(inner) => refuse(&inner.elem),
        Type::Group(inner) => refuse(&inner.elem),
        Type::Tuple(tuple) => tuple.elems.iter().try_for_each(refuse),
        Type::Path(path) => refuse_in_path(ty, path),
        _ => Ok(()),
    }
}

/// Does the work of [`refuse`] for a named type, such as `Vec<Rc<Bat>>`.
fn refuse_in_path(ty: &Type, path: &TypePath) -> Result<()> {
    let Some(last) = path.path.segments.last() else {
        return Ok(());
    };
    let arguments = type_arguments(&last.arguments);
    let name = last.ident.to_string();
    // A game may have its own `Arc`, for a curve. Only the one in `std` has a type argument.
    let is_shared_pointer = matches!(name.as_str(), "Rc" | "Arc" | "Weak") && arguments.len() == 1;
    if is_shared_pointer {
        return Err(advice(
            ty,
            &format!("`{name}`"),
            "keep the value in one place, such as a `VecPool`, and share a `Handle<T>` or an index",
        ));
    }
    arguments.into_iter().try_for_each(refuse)
}

fn type_arguments(arguments: &PathArguments) -> Vec<&Type> {
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(list) = arguments {
        for argument in &list.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    types
}

fn advice(ty: &Type, what: &str, what_to_do: &str) -> Error {
    let message = format!("{what} cannot be part of the state: {what_to_do}");
    Error::new_spanned(ty, message)
}
