//! Finds the literals of `tune!` and `tunables!` in a source file. It reads tokens, so comments and
//! strings that merely mention those macros are left alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use proc_macro2::{TokenStream, TokenTree};

use super::literal::Literal;

/// What [`find`] gives for each source file.
pub type Literals = BTreeMap<PathBuf, Arc<[TuneLiteral]>>;

/// One `tune!`, or one constant of a `tunables!`, whose value is a literal.
pub struct TuneLiteral {
    pub name: String,
    pub literal: Literal,
    /// The range of bytes that the literal takes up in its file.
    pub span: Range<usize>,
    /// The number of the line that the tunable's name is on.
    pub line_number: u32,
    /// The text of the line or lines that the literal is on, trimmed.
    pub whole_line: String,
    /// The same text with every tunable's literal left out. So this does not change when a neighbour on
    /// the line gets a new value.
    pub line: String,
    /// Whether the `tune!` is in a `macro_rules!`. If so, the library reports the tunable as being in
    /// the file that uses the macro, which may not be the file that defines it.
    pub is_in_macro: bool,
}

/// Finds every tunable whose value is a literal, in order. Finds nothing if the text cannot be split into
/// Rust tokens.
pub fn find(text: &str) -> Vec<TuneLiteral> {
    let mut search = Search {
        text,
        found: Vec::new(),
    };
    let may_have_any = text.contains("tune") || text.contains("tunables");
    if may_have_any && let Ok(tokens) = text.parse() {
        let is_in_macro = false;
        search.look_through(tokens, is_in_macro);
    }
    // `proc_macro2` keeps a copy of each text that it parses, until the thread ends. Free that copy.
    proc_macro2::extra::invalidate_current_thread_spans();
    let mut found = search.found;
    let spans: Vec<_> = found.iter().map(|it| it.span.clone()).collect();
    for literal in &mut found {
        let lines = lines_around(text, literal.span.clone());
        literal.whole_line = text[lines.clone()].trim().to_owned();
        literal.line = without_spans(text, lines, &spans).trim().to_owned();
    }
    found
}

/// Whether two versions of a file differ in their literals' values and in nothing else, so that
/// there is no need to build. Each version is a pair: its text, and what [`find`] gives for that text.
pub fn differ_only_in_literals(
    (old_text, old_found): (&str, &[TuneLiteral]),
    (new_text, new_found): (&str, &[TuneLiteral]),
) -> bool {
    if old_text == new_text {
        return false;
    }
    if around_literals(old_text, old_found) != around_literals(new_text, new_found) {
        return false;
    }
    // A literal that has changed its type, as from `1` to `1.0`, still needs a build.
    let mut pairs = old_found.iter().zip(new_found);
    pairs.all(|(old, new)| old.literal.has_type_of(&new.literal))
}

/// The pieces of text before, between and after the literals.
fn around_literals<'a>(text: &'a str, found: &[TuneLiteral]) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for TuneLiteral { span, .. } in found {
        pieces.push(&text[start..span.start]);
        start = span.end;
    }
    pieces.push(&text[start..]);
    pieces
}

/// A search through one file.
struct Search<'a> {
    text: &'a str,
    found: Vec<TuneLiteral>,
}

impl Search<'_> {
    /// Looks into each pair of brackets. The tokens just before a pair tell whether it belongs to a
    /// `tune!`, a `tunables!` or a `macro_rules!`.
    fn look_through(&mut self, tokens: TokenStream, is_in_macro: bool) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                continue;
            };
            let before = &tokens[..index];
            if ends_with_macro_call(before, "tune") {
                self.read_tune(group.stream(), is_in_macro);
            } else if ends_with_macro_call(before, "tunables") {
                self.read_tunables(group.stream(), is_in_macro);
            } else {
                let is_macro_body = ends_with_macro_rules(before);
                self.look_through(group.stream(), is_in_macro || is_macro_body);
            }
        }
    }

    /// Reads `name = value, range`.
    fn read_tune(&mut self, arguments: TokenStream, is_in_macro: bool) {
        let tokens = Vec::from_iter(arguments);
        if let [name, rest @ ..] = tokens.as_slice()
            && let Some(found) = self.read_value(name, rest, is_in_macro)
        {
            self.found.push(found);
        }
    }

    /// Reads the body of `tunables!`: constants with a `;` after each.
    fn read_tunables(&mut self, body: TokenStream, is_in_macro: bool) {
        let tokens = Vec::from_iter(body);
        for constant in tokens.split(|it| is_punct(it, ';')) {
            if let Some(found) = self.read_constant(constant, is_in_macro) {
                self.found.push(found);
            }
        }
    }

    /// Reads `pub const NAME: Type = value, range`.
    fn read_constant(&self, tokens: &[TokenTree], is_in_macro: bool) -> Option<TuneLiteral> {
        let colon = tokens.iter().position(|it| is_punct(it, ':'))?;
        let equals = tokens.iter().position(|it| is_punct(it, '='))?;
        let name = tokens[..colon].last()?;
        self.read_value(name, &tokens[equals..], is_in_macro)
    }

    /// Reads a name, and the `= value, range` in `rest`. Returns `None` if the value is not a literal.
    fn read_value(
        &self,
        name: &TokenTree,
        rest: &[TokenTree],
        is_in_macro: bool,
    ) -> Option<TuneLiteral> {
        let TokenTree::Ident(name) = name else {
            return None;
        };
        let before_range = rest.split(|it| is_punct(it, ',')).next()?;
        let (equals, value) = before_range.split_first()?;
        if !is_punct(equals, '=') {
            return None;
        }
        let first_token = value.first()?;
        let last_token = value.last()?;
        let start = first_token.span().byte_range().start;
        let end = last_token.span().byte_range().end;
        let value_text = self.text.get(start..end)?;
        let literal = Literal::parse(value_text)?;
        Some(TuneLiteral {
            name: name.to_string(),
            literal,
            span: start..end,
            line_number: name.span().start().line as u32,
            // `find` fills these two in, once it knows all the literals.
            whole_line: String::new(),
            line: String::new(),
            is_in_macro,
        })
    }
}

/// Whether the last tokens are `name!`.
fn ends_with_macro_call(tokens: &[TokenTree], name: &str) -> bool {
    match tokens {
        [.., TokenTree::Ident(called), bang] => called == name && is_punct(bang, '!'),
        _ => false,
    }
}

/// Whether the last tokens are `macro_rules! some_name`.
fn ends_with_macro_rules(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., TokenTree::Ident(keyword), _bang, _name] => keyword == "macro_rules",
        _ => false,
    }
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// The range of the whole line or lines that some bytes are on.
fn lines_around(text: &str, span: Range<usize>) -> Range<usize> {
    let start = match text[..span.start].rfind('\n') {
        Some(line_break) => line_break + 1,
        None => 0,
    };
    let end = match text[span.end..].find('\n') {
        Some(distance) => span.end + distance,
        None => text.len(),
    };
    start..end
}

/// A part of `text`, less whatever lies in one of `spans`. The spans must be in order.
fn without_spans(text: &str, part: Range<usize>, spans: &[Range<usize>]) -> String {
    let first = spans.partition_point(|it| it.end <= part.start);
    let mut rest = part;
    let mut kept = String::new();
    for span in &spans[first..] {
        if span.start >= rest.end {
            break;
        }
        kept += &text[rest.start..span.start.max(rest.start)];
        rest.start = span.end.min(rest.end);
    }
    kept + &text[rest]
}
