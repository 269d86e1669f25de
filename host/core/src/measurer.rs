//! A game's unit tests have no host to ask for a text's size or an animation's length. [`Measurer`]
//! answers such questions with an engine of its own.

use kit::abi::{Measure, ReadAsset};

use crate::Engine;
use crate::assets::{Assets, ReadFile};
use crate::game::CallbackList;
use crate::saves::TemporarySaves;

/// Measures texts and animations for `Context::for_test_with::<host_core::Measurer>()`.
pub struct Measurer {
    engine: Engine,
}

impl Measure for Measurer {
    fn new(files: Vec<(String, ReadAsset)>) -> Self {
        let to_asset_file = |(name, read): (String, ReadAsset)| {
            let read: ReadFile = Box::new(move || Ok(read()?.into()));
            (name, read)
        };
        let files = files.into_iter().map(to_asset_file).collect();
        // The closure does each piece of decoding at once, where a host would do it in the background.
        let assets = Assets::new(files, |work| work());
        let game_name = "";
        let engine = Engine::new(game_name, assets, Box::<TemporarySaves>::default());
        Self { engine }
    }

    fn set_fallback_fonts(&mut self, names: &str) {
        let names = names.lines().map(str::to_owned).collect();
        self.engine.typesetter.set_fallbacks(names);
    }

    fn answer(&mut self, id: u32, arguments: &[&[u8]]) -> Option<Vec<u8>> {
        let mut question = CallbackList::default();
        question.push(id, arguments);
        let answer = self.engine.answer(&question);
        for report in self.engine.poll_assets() {
            if let Some(failure) = report.failure {
                say!("cannot use `{}`: {failure}", report.name);
            }
        }
        answer
    }
}
