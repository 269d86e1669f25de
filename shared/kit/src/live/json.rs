//! A small JSON writer, with which `describe.rs` describes the state's layout to the host. A serialiser
//! crate would slow down reloads, since it would be linked into the game again at every edit.

/// An object, to which members are added in order.
#[derive(Default)]
pub struct Object {
    members: Vec<String>,
}

impl Object {
    /// Adds a member whose value is JSON already.
    pub fn json(mut self, name: &str, json: &str) -> Self {
        self.members.push(format!("{}:{json}", quote(name)));
        self
    }

    pub fn text(self, name: &str, text: &str) -> Self {
        self.json(name, &quote(text))
    }

    pub fn texts(self, name: &str, texts: &[&str]) -> Self {
        let quoted: Vec<_> = texts.iter().map(|text| quote(text)).collect();
        self.json(name, &array(&quoted))
    }

    pub fn number(self, name: &str, number: usize) -> Self {
        self.json(name, &number.to_string())
    }

    pub fn object(self, name: &str, object: Self) -> Self {
        self.json(name, &object.finish())
    }

    pub fn finish(self) -> String {
        format!("{{{}}}", self.members.join(","))
    }
}

/// An array of items that are JSON already.
pub fn array(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

fn quote(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        let needs_escape = matches!(character, '"' | '\\') || character < ' ';
        if needs_escape {
            // Any of these can be written by its code, as in `\u0022`, so no other escapes are needed.
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    json.push('"');
    json
}
