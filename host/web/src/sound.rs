//! Hands the core's voices to the page, which plays them with Web Audio's own nodes.

use std::sync::Arc;

use host_core::assets::Clip;
use host_core::audio::Changes;

use crate::page::Page;

/// The clips that the page has been given.
#[derive(Default)]
pub struct Clips(Vec<Arc<Clip>>);

impl Clips {
    pub fn play(&mut self, changes: Changes, page: &Page) {
        page.set_volumes(changes.effects_volume, changes.music_volume);
        for it in changes.voices {
            let known = self.0.iter().position(|clip| Arc::ptr_eq(clip, &it.clip));
            let clip = known.unwrap_or_else(|| {
                page.add_clip(it.clip.rate, it.clip.frames.as_flattened());
                self.0.push(it.clip.clone());
                self.0.len() - 1
            });
            page.set_voice(
                it.id,
                clip,
                it.volume,
                it.fade_seconds,
                it.pitch,
                it.pan,
                it.repeats,
                it.is_music,
                it.is_ending,
            );
        }
    }
}
