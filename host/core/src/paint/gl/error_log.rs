//! Puts every driver's shader errors into one format, with the line numbers of the author's file.
//!
//! Here an *entry* is one line of the driver's log, and a *line* is always a line of the shader.

/// The most errors that are shown.
const MAX_ERRORS: usize = 20;

/// Rewrites a driver's log, with each error as `line 3: what is wrong`. Warnings are left out.
pub fn explain(log: &str) -> String {
    let mut errors: Vec<_> = log
        .lines()
        .map(|it| it.trim_matches(['\0', ' ']))
        .filter(|it| !it.is_empty() && !is_warning(it))
        .map(ShaderError::parse)
        .collect();
    // Of several errors in a row for the same line, keep only the first, which usually causes the rest.
    errors.dedup_by(|a, b| a.line.is_some() && a.line == b.line);
    errors.truncate(MAX_ERRORS);
    let explained: Vec<_> = errors.iter().map(ShaderError::explain).collect();
    // `author.glsl` renames some of GLSL's functions with this prefix, which the author never wrote.
    explained.join("\n").replace("kindling_for_", "")
}

fn is_warning(entry: &str) -> bool {
    entry.starts_with("WARNING") || entry.contains(": warning")
}

struct ShaderError<'a> {
    /// The line number in the author's file. An error from linking has none.
    line: Option<u32>,
    message: &'a str,
}

impl<'a> ShaderError<'a> {
    fn parse(entry: &'a str) -> Self {
        Self::parse_with_line(entry).unwrap_or(Self {
            line: None,
            message: entry,
        })
    }

    /// Returns `None` if the entry has no line number. Depending on the driver, an error in line 3
    /// starts with `0:3(5): error: `, `ERROR: 0:3: ` or `0(3) : error C1008: `.
    fn parse_with_line(entry: &'a str) -> Option<Self> {
        let rest = entry.trim_start_matches("ERROR: ");
        // The 0 is the number of the source text, of which there is only one.
        let rest = rest.strip_prefix('0')?;
        let rest = rest.strip_prefix([':', '('])?;
        let digit_count = rest.find(|it: char| !it.is_ascii_digit())?;
        let (number, rest) = rest.split_at(digit_count);
        let line = number.parse().ok()?;
        let (_column, message) = rest.split_once(": ")?;
        Some(Self {
            line: Some(line),
            message: without_label(message),
        })
    }

    fn explain(&self) -> String {
        let message = self.message;
        if let Some(line) = self.line {
            return format!("line {line}: {message}");
        }
        // An author's shader must define the function `shade`. If it is missing, the error comes from
        // linking and so has no line. "shader" contains "shade" too, so skip any message with that word.
        let names_shade_function = message.contains("shade") && !message.contains("shader");
        if names_shade_function {
            "the shader needs a function `vec4 shade(vec2 uv, vec4 tint)`".to_owned()
        } else {
            message.to_owned()
        }
    }
}

/// Takes off a leading `error: ` or `error C1008: `.
fn without_label(message: &str) -> &str {
    match message.split_once(": ") {
        Some((label, rest)) if label == "error" || label.starts_with("error C") => rest,
        _ => message,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_drivers_error_gets_its_line() {
        for log in [
            "0:7(3): warning: unused\n0:12(5): error: no `warning`\n0:12(1): error: so no type\n",
            "ERROR: 0:12: no `warning`\n\0",
            "0(12) : error C1008: no `warning`",
        ] {
            assert_eq!(super::explain(log), "line 12: no `warning`");
        }
    }
}
