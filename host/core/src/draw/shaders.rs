//! The author's shaders: compiling them when they are first used and when they are saved, and
//! checking the uniforms that the game sets.

use std::collections::{HashMap, HashSet};

use kit::abi::tidy_name;

use crate::assets::Assets;
use crate::paint::{Painter, Sampler, ShaderId, ShaderUse, UniformSlot, UniformValue, numbers_in};
use crate::say::Warnings;

/// So that a game which makes up a new name each frame does not fill the memory.
const MAX_SHADERS: usize = 4096;

/// Every shader that the game has used.
#[derive(Default)]
pub struct Shaders {
    ids: HashMap<String, ShaderId>,
    /// By id: each one's name, and its last version that compiled.
    all: Vec<(String, Option<Compiled>)>,
    /// Since each was last saved.
    warnings: HashMap<ShaderId, Warnings>,
}

struct Compiled {
    slots: Vec<UniformSlot>,
    /// The words of its `uniform` declarations. A driver lists only the uniforms that it uses.
    declared: HashSet<String>,
}

impl Shaders {
    /// A shader with all its uniforms at zero, unless it has never compiled.
    pub fn begin_use(
        &mut self,
        file: &str,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> Option<ShaderUse> {
        let file = tidy_name(file);
        if !self.ids.contains_key(&*file) && self.all.len() < MAX_SHADERS {
            self.ids.insert(file.to_string(), ShaderId(self.all.len()));
            self.all.push((file.to_string(), None));
            if let Some(errors) = self.compile(&file, assets, painter) {
                assets.report_errors(&file, Some(errors));
            }
        }
        let id = *self.ids.get(&*file)?;
        let zero = |slot: &UniformSlot| match slot.glsl_type {
            "sampler2D" => UniformValue::Picture(None),
            other => UniformValue::Numbers(vec![0.0; numbers_in(other) * slot.len]),
        };
        let values = self.all[id.0].1.as_ref()?.slots.iter().map(zero).collect();
        Some(ShaderUse { id, values })
    }

    /// Compiles a file if it is a shader that the game has used, and returns its errors.
    pub fn compile(
        &mut self,
        file: &str,
        assets: &mut Assets,
        painter: &mut dyn Painter,
    ) -> Option<String> {
        let (id, source) = (*self.ids.get(file)?, assets.text(file)?);
        match painter.compile(id, &source) {
            Ok(slots) => {
                let declared = declared_words(&source);
                self.all[id.0].1 = Some(Compiled { slots, declared });
                self.warnings.remove(&id);
                None
            }
            Err(errors) => Some(errors),
        }
    }

    /// Sets a uniform to values of a type, which is GLSL's name for it or `Color`.
    pub fn set_numbers(
        &mut self,
        shader: &mut ShaderUse,
        name: &str,
        given: &str,
        numbers: &[f32],
    ) {
        let Some((UniformValue::Numbers(values), size)) = self.slot(shader, name, given) else {
            return;
        };
        // A `vec3` leaves out a colour's alpha.
        let given = numbers.chunks_exact(if given == "Color" { 4 } else { size });
        // A driver may shorten an array to the part that is used, so more values are no mistake.
        for (value, given) in values.chunks_mut(size).zip(given) {
            value.copy_from_slice(&given[..size]);
        }
    }

    pub fn set_picture(&mut self, shader: &mut ShaderUse, name: &str, picture: Option<Sampler>) {
        if let Some((value, _)) = self.slot(shader, name, "sampler2D") {
            *value = UniformValue::Picture(picture);
        }
    }

    /// A uniform that can take this type, and how many numbers make one of its values.
    fn slot<'a>(
        &mut self,
        shader: &'a mut ShaderUse,
        name: &str,
        given: &str,
    ) -> Option<(&'a mut UniformValue, usize)> {
        let (file, compiled) = &self.all[shader.id.0];
        let Compiled { slots, declared } = compiled.as_ref()?;
        let mut warn = |warning| self.warnings.entry(shader.id).or_default().warn(warning);
        let Some(index) = slots.iter().position(|it| it.name == name) else {
            if !declared.contains(name) {
                let near = slots
                    .iter()
                    .find(|it| strsim::osa_distance(&it.name, name) <= 2);
                let hint = near.map(|it| format!("; did you mean `{}`?", it.name));
                warn(format!(
                    "`{file}` has no uniform `{name}`{}",
                    hint.unwrap_or_default()
                ));
            }
            return None;
        };
        let wanted = slots[index].glsl_type;
        if wanted != given && !(given == "Color" && matches!(wanted, "vec3" | "vec4")) {
            warn(format!(
                "the uniform `{name}` in `{file}` has the type `{wanted}`, but the game sets it to a `{given}`"
            ));
            return None;
        }
        Some((&mut shader.values[index], numbers_in(wanted)))
    }
}

fn declared_words(source: &str) -> HashSet<String> {
    let code: Vec<_> = source
        .lines()
        .filter_map(|it| it.split("//").next())
        .collect();
    let code = code.join("\n");
    let declarations = code
        .split(';')
        .filter_map(|it| Some(it.rsplit_once("uniform")?.1));
    let words = declarations.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words.map(str::to_owned).collect()
}
