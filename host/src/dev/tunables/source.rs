//! Finds the literals of `tune!` in a source file. It reads tokens, so comments and strings that
//! merely mention one are left alone.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use super::literal::Literal;

/// One `tune!` whose value is a literal.
pub struct Found {
    pub name: String,
    pub literal: Literal,
    /// The bytes of the literal.
    pub span: Range<usize>,
}

/// Every such `tune!` in order. A file that is not yet Rust has none.
pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    if let (true, Ok(tokens)) = (text.contains("tune"), text.parse()) {
        search(tokens, text, &mut found);
    }
    // Each parse is otherwise remembered for as long as the thread lives.
    proc_macro2::extra::invalidate_current_thread_spans();
    found
}

/// What an edit did to a file's tunables.
pub struct Edit {
    /// The names whose literal changed, each with its new one.
    pub changed: Vec<(String, Literal)>,
    /// Nothing else did, and no type did, so there is no need to build.
    pub is_only_literals: bool,
}

/// Compares two versions of a file.
pub fn compare(old: &str, new: &str) -> Edit {
    let (before, after) = (find(old), find(new));
    let is_only_literals = old != new
        && between(old, &before).eq(between(new, &after))
        && before
            .iter()
            .zip(&after)
            .all(|(was, now)| was.literal.has_type_of(&now.literal));
    let is_changed = |now: &Found| {
        before
            .iter()
            .any(|was| was.name == now.name && was.literal != now.literal)
    };
    let changed = after
        .into_iter()
        .filter(is_changed)
        .map(|it| (it.name, it.literal));
    Edit {
        changed: changed.collect(),
        is_only_literals,
    }
}

/// The whole line or lines that a span is on.
pub fn line_of<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end..]
        .find('\n')
        .map_or(text.len(), |at| span.end + at);
    text[start..end].trim()
}

fn between<'a>(text: &'a str, found: &'a [Found]) -> impl Iterator<Item = &'a str> {
    let starts = [0].into_iter().chain(found.iter().map(|it| it.span.end));
    let ends = found.iter().map(|it| it.span.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end])
}

fn search(tokens: TokenStream, text: &str, found: &mut Vec<Found>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        match &tokens[..index] {
            [.., TokenTree::Ident(name), bang] if name == "tune" && is(bang, '!') => {
                found.extend(read(group.stream(), text))
            }
            _ => search(group.stream(), text, found),
        }
    }
}

fn read(arguments: TokenStream, text: &str) -> Option<Found> {
    let tokens: Vec<_> = arguments
        .into_iter()
        .take_while(|it| !is(it, ','))
        .collect();
    let [TokenTree::Ident(name), equals, value @ ..] = tokens.as_slice() else {
        return None;
    };
    let span = value.first()?.span().byte_range().start..value.last()?.span().byte_range().end;
    let literal = Literal::parse(text.get(span.clone())?).filter(|_| is(equals, '='))?;
    Some(Found {
        name: name.to_string(),
        literal,
        span,
    })
}

fn is(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == wanted)
}
