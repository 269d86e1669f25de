//! The engine's answers to a game's questions.
//!
//! In a question, `json` and `defaults` together describe the type that the game wants the answer in.

use kit::Vec2;
use kit::abi::Question;

use super::Engine;
use crate::described::DescribedType;
use crate::game::CallbackList;

impl Engine {
    /// Answers the question that is the only callback in `list`. Returns `None` if there is no answer,
    /// such as for a file that does not exist.
    pub fn answer(&mut self, list: &CallbackList) -> Option<Vec<u8>> {
        let answer_with_size = |size: Vec2| Some(bytemuck::bytes_of(&size).to_vec());
        match list.question()? {
            Question::OldValue {
                path,
                json,
                defaults,
            } => self.old_value(path, DescribedType { json, defaults }),
            Question::Saved {
                name,
                json,
                defaults,
            } => self.saves.read(name, DescribedType { json, defaults }),
            Question::SavedPart {
                name,
                path,
                json,
                defaults,
            } => {
                let wanted = DescribedType { json, defaults };
                self.saves.read_part(name, path, wanted)
            }
            Question::SaveNames { .. } => Some(self.saves.names()),
            Question::ImageSize { name } => {
                let image = self.assets.try_image(name)?;
                answer_with_size(image.frame_size.as_vec2())
            }
            Question::TextSize {
                text,
                font,
                size,
                wrap,
            } => {
                let layout = self
                    .typesetter
                    .lay_out(text, font, *size, *wrap, &mut self.assets);
                answer_with_size(layout.size(*size))
            }
            Question::Wrapped {
                text,
                font,
                size,
                wrap,
            } => {
                let layout = self
                    .typesetter
                    .lay_out(text, font, *size, *wrap, &mut self.assets);
                Some(layout.text().into_bytes())
            }
            Question::TextFile { name } => Some(self.assets.text(name)?.as_bytes().to_vec()),
            Question::File { name } => Some(self.assets.file(name)?.to_vec()),
            Question::List { folder } => Some(self.assets.list(folder).join("\n").into()),
            Question::Animation { name, tag } => {
                let animation = self.assets.animation(name, tag)?;
                Some(bytemuck::cast_slice(&animation).to_vec())
            }
            // For these two questions, an empty answer means yes, and no answer means no.
            Question::HaveChanged { files, version } => {
                self.parsed.have_changed(files, *version).then(Vec::new)
            }
            Question::HasParsed { name, parser } => {
                self.parsed.has_parsed(name, parser).then(Vec::new)
            }
            Question::LastGood {
                name,
                parser,
                file,
                is_text,
            } => {
                // The game wants the file as it was when this parser last succeeded. If that version was
                // not kept, it gets the file as it is now.
                let last_good = self.parsed.last_good(name, parser, file);
                let bytes = last_good.or_else(|| self.assets.file(file))?;
                let wants_raw_bytes = *is_text == 0;
                if wants_raw_bytes {
                    return Some(bytes.to_vec());
                }
                let text = str::from_utf8(&bytes).ok()?;
                Some(kit::abi::tidy_text(text).into())
            }
        }
    }

    /// Answers `cx.old`: the value that was at `path` before the migration, as the wanted type.
    fn old_value(&mut self, path: &str, wanted: DescribedType) -> Option<Vec<u8>> {
        let parsed_path = match path.parse() {
            Ok(parsed_path) => parsed_path,
            Err(error) => {
                say!("`cx.old({path:?})`: {error}");
                return None;
            }
        };
        let old_values = self.old_values.as_mut()?;
        let layout = wanted.layout().ok()?;
        let value = old_values.read(&parsed_path, &layout)?;
        Some(value.image().to_vec())
    }
}
