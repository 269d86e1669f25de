//! Compiles each of the author's shaders when it is first used, and again when its file is saved. Also
//! checks the uniforms that the game sets.

use std::collections::{HashMap, HashSet};

use kit::abi::tidy_name;

use crate::assets::Assets;
use crate::paint::{
    FilteredTexture, Painter, ShaderId, ShaderUse, UniformSlot, UniformValue, numbers_in,
};
use crate::say::Warnings;

/// The number of shaders is limited, so that a game which makes up a new name each frame cannot fill
/// the memory.
const MAX_SHADERS: usize = 4096;

/// A warning suggests a uniform whose name is at most this many typos from the given name.
const MAX_TYPOS: usize = 2;

/// Every shader that the game has used.
#[derive(Default)]
pub struct Shaders {
    ids: HashMap<String, ShaderId>,
    /// In the order of their ids.
    all: Vec<Shader>,
}

struct Shader {
    file: String,
    /// Its last version that compiled.
    compiled: Option<Compiled>,
    /// The warnings that have been given since the shader last compiled.
    warnings: Warnings,
}

struct Compiled {
    /// The driver lists only the uniforms that the shader uses.
    used_uniforms: Vec<UniformSlot>,
    /// Every word in the shader's `uniform` declarations. The names of the unused uniforms are
    /// among these words.
    declared_words: HashSet<String>,
}

impl Shaders {
    /// Returns a shader with all its uniforms at zero. A shader is compiled on its first use. Returns
    /// `None` if no version of the shader has compiled, or if there are too many shaders to add it.
    pub fn begin_use(
        &mut self,
        file: &str,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> Option<ShaderUse> {
        let file = tidy_name(file);
        if !self.ids.contains_key(&*file) && self.all.len() < MAX_SHADERS {
            self.add(&file, assets, painter);
        }
        let id = *self.ids.get(&*file)?;
        let compiled = self.get(id).compiled.as_ref()?;
        let values = compiled.used_uniforms.iter().map(zero_for).collect();
        Some(ShaderUse { id, values })
    }

    /// Compiles a file if it is a shader that the game has used. An `Err` has the shader's errors.
    pub fn compile_if_used(
        &mut self,
        file: &str,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> Result<(), String> {
        let Some(&id) = self.ids.get(file) else {
            return Ok(());
        };
        // A file that cannot be read is reported by `assets`.
        let Some(source) = assets.text(file) else {
            return Ok(());
        };
        let used_uniforms = painter.compile(id, &source)?;
        let shader = self.get(id);
        shader.compiled = Some(Compiled {
            used_uniforms,
            declared_words: declared_words(&source),
        });
        shader.warnings = Warnings::default();
        Ok(())
    }

    /// Sets a uniform to one value, or to an array of values. `given_type` is the type of one value:
    /// either a GLSL type such as `vec2`, or `Color`.
    pub fn set_numbers(
        &mut self,
        shader: &mut ShaderUse,
        name: &str,
        given_type: &str,
        numbers: &[f32],
    ) {
        let Some(uniform) = self.get(shader.id).find_uniform(name, given_type) else {
            return;
        };
        // Every uniform holds numbers except a `sampler2D`, which `set_picture` sets.
        let UniformValue::Numbers(values) = &mut shader.values[uniform.index] else {
            return;
        };
        let numbers_per_value = numbers_in(uniform.glsl_type);
        // A colour is always given as four numbers. A `vec3` takes the first three, and drops the alpha.
        let numbers_per_given_value = match given_type {
            "Color" => 4,
            _ => numbers_per_value,
        };
        let given_values = numbers.chunks_exact(numbers_per_given_value);
        // Extra values are dropped with no warning, since a driver may shorten an array to the part that
        // the shader uses.
        for (value, given) in values.chunks_mut(numbers_per_value).zip(given_values) {
            value.copy_from_slice(&given[..numbers_per_value]);
        }
    }

    pub fn set_picture(
        &mut self,
        shader: &mut ShaderUse,
        name: &str,
        picture: Option<FilteredTexture>,
    ) {
        if let Some(uniform) = self.get(shader.id).find_uniform(name, "sampler2D") {
            shader.values[uniform.index] = UniformValue::Picture(picture);
        }
    }

    fn add(&mut self, file: &str, assets: &mut Assets, painter: &mut dyn Painter) {
        self.ids.insert(file.to_owned(), ShaderId(self.all.len()));
        self.all.push(Shader {
            file: file.to_owned(),
            compiled: None,
            warnings: Warnings::default(),
        });
        if let Err(errors) = self.compile_if_used(file, assets, painter) {
            assets.report_errors(file, Some(errors));
        }
    }

    fn get(&mut self, ShaderId(index): ShaderId) -> &mut Shader {
        &mut self.all[index]
    }
}

struct FoundUniform {
    /// Its place in [`ShaderUse::values`].
    index: usize,
    glsl_type: &'static str,
}

impl Shader {
    /// Finds the uniform with this name, if the shader uses it and it can take `given_type`. Warns if
    /// the name is unknown or the type is wrong.
    fn find_uniform(&mut self, name: &str, given_type: &str) -> Option<FoundUniform> {
        let file = &self.file;
        let compiled = self.compiled.as_ref()?;
        let uniforms = &compiled.used_uniforms;
        let Some(index) = uniforms.iter().position(|it| it.name == name) else {
            // Setting a uniform that is declared but unused is no mistake.
            if !compiled.declared_words.contains(name) {
                let hint = spelling_hint(uniforms, name);
                self.warnings
                    .warn(format!("`{file}` has no uniform `{name}`{hint}"));
            }
            return None;
        };
        let glsl_type = uniforms[index].glsl_type;
        if !can_take(glsl_type, given_type) {
            self.warnings.warn(format!(
                "the uniform `{name}` in `{file}` has the type `{glsl_type}`, but the game sets it to a `{given_type}`"
            ));
            return None;
        }
        Some(FoundUniform { index, glsl_type })
    }
}

fn zero_for(uniform: &UniformSlot) -> UniformValue {
    match uniform.glsl_type {
        "sampler2D" => UniformValue::Picture(None),
        other => UniformValue::Numbers(vec![0.0; numbers_in(other) * uniform.len]),
    }
}

fn can_take(glsl_type: &str, given_type: &str) -> bool {
    match given_type {
        "Color" => matches!(glsl_type, "vec3" | "vec4"),
        _ => glsl_type == given_type,
    }
}

/// A "did you mean" for the end of a warning. It is empty if no uniform has a similar name.
fn spelling_hint(uniforms: &[UniformSlot], name: &str) -> String {
    let is_similar = |it: &&UniformSlot| strsim::osa_distance(&it.name, name) <= MAX_TYPOS;
    match uniforms.iter().find(is_similar) {
        Some(similar) => format!("; did you mean `{}`?", similar.name),
        None => String::new(),
    }
}

/// The words from each `uniform` to the end of its statement.
fn declared_words(source: &str) -> HashSet<String> {
    let lines: Vec<_> = source.lines().map(without_comment).collect();
    let code = lines.join("\n");
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    let mut words = HashSet::new();
    for statement in code.split(';') {
        let all = statement.split(is_separator);
        let declaration = all.skip_while(|&word| word != "uniform");
        words.extend(declaration.map(str::to_owned));
    }
    words
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

#[cfg(test)]
mod tests {
    use super::declared_words;

    #[test]
    fn a_name_may_have_the_word_uniform_in_it() {
        let words = declared_words("uniform float uniform_scale, nonuniform; float other;");
        assert!(words.contains("uniform_scale"));
        assert!(words.contains("nonuniform"));
        assert!(!words.contains("other"));
    }
}
