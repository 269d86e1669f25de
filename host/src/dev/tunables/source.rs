//! Finds the literals of `tune!` and `tunables!` in a source file. It reads tokens, so comments and
//! strings that merely mention one are left alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use proc_macro2::{TokenStream, TokenTree};

use super::literal::Literal;

/// What [`find`] gives for each source file.
pub type Literals = BTreeMap<PathBuf, Arc<[Found]>>;

/// One `tune!` whose value is a literal.
pub struct Found {
    pub name: String,
    pub literal: Literal,
    /// The bytes of the literal.
    pub span: Range<usize>,
    pub line_number: u32,
    /// The whole line or lines that the literal is on.
    pub line: String,
    /// It is in a `macro_rules!`, so the library names the file in which that is used.
    pub is_in_macro: bool,
}

/// Every such `tune!` in order. A file that is not yet Rust has none.
pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    if (text.contains("tune") || text.contains("tunables"))
        && let Ok(tokens) = text.parse()
    {
        search(tokens, text, false, &mut found);
    }
    // Each parse is otherwise remembered for as long as the thread lives.
    proc_macro2::extra::invalidate_current_thread_spans();
    found
}

/// Whether two versions of a file differ in their literals' values and in nothing else, so that
/// there is no need to build. Each comes with what [`find`] gives for it.
pub fn differ_only_in_literals(
    (old, before): (&str, &[Found]),
    (new, after): (&str, &[Found]),
) -> bool {
    let has_same_type = |(was, now): (&Found, &Found)| was.literal.has_type_of(&now.literal);
    old != new
        && between(old, before).eq(between(new, after))
        && before.iter().zip(after).all(has_same_type)
}

fn line_of<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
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

fn search(tokens: TokenStream, text: &str, is_in_macro: bool, found: &mut Vec<Found>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        match &tokens[..index] {
            [.., TokenTree::Ident(name), bang] if name == "tune" && is(bang, '!') => {
                if let [name, rest @ ..] = &Vec::from_iter(group.stream())[..] {
                    found.extend(read(name, rest, text, is_in_macro));
                }
            }
            [.., TokenTree::Ident(name), bang] if name == "tunables" && is(bang, '!') => {
                let tokens = Vec::from_iter(group.stream());
                let constants = tokens.split(|it| is(it, ';'));
                found.extend(constants.filter_map(|it| read_constant(it, text, is_in_macro)));
            }
            [.., TokenTree::Ident(name), _, _] if name == "macro_rules" => {
                search(group.stream(), text, true, found)
            }
            _ => search(group.stream(), text, is_in_macro, found),
        }
    }
}

/// From `pub const NAME: Type = value, range`.
fn read_constant(tokens: &[TokenTree], text: &str, is_in_macro: bool) -> Option<Found> {
    let colon = tokens.iter().position(|it| is(it, ':'))?;
    let equals = tokens.iter().position(|it| is(it, '='))?;
    read(
        tokens[..colon].last()?,
        &tokens[equals..],
        text,
        is_in_macro,
    )
}

/// From a name, and the `= value, range` that follows it.
fn read(name: &TokenTree, rest: &[TokenTree], text: &str, is_in_macro: bool) -> Option<Found> {
    let (TokenTree::Ident(name), [equals, value @ ..]) =
        (name, rest.split(|it| is(it, ',')).next()?)
    else {
        return None;
    };
    let span = value.first()?.span().byte_range().start..value.last()?.span().byte_range().end;
    let literal = Literal::parse(text.get(span.clone())?).filter(|_| is(equals, '='))?;
    Some(Found {
        name: name.to_string(),
        literal,
        line_number: name.span().start().line as u32,
        line: line_of(text, &span).to_owned(),
        span,
        is_in_macro,
    })
}

fn is(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == wanted)
}
