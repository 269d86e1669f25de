//! Tells the page which sounds to play, and how. The page mixes them with Web Audio.

use std::sync::Arc;

use host_core::assets::SoundClip;
use host_core::audio::Changes;

use crate::page::Page;

/// The *clips*, or decoded sounds, that the page has been given.
#[derive(Default)]
pub struct Clips {
    /// The page knows each clip by its index in this list.
    given: Vec<Arc<SoundClip>>,
}

impl Clips {
    /// Gives the page the volumes, and each voice that is new or has changed. A *voice* is one playing
    /// of a clip.
    pub fn play(&mut self, changes: Changes, page: &Page) {
        page.set_volumes(changes.effects_volume, changes.music_volume);
        for voice in changes.voices {
            let clip_index = self.give_once(&voice.clip, page);
            page.set_voice(
                voice.id,
                clip_index,
                voice.volume,
                voice.fade_seconds,
                voice.pitch,
                voice.pan,
                voice.repeats,
                voice.is_music,
                voice.is_ending,
            );
        }
    }

    /// Returns a clip's index. If the clip is new to the page, this first gives it to the page.
    fn give_once(&mut self, clip: &Arc<SoundClip>, page: &Page) -> usize {
        if let Some(index) = self.given.iter().position(|it| Arc::ptr_eq(it, clip)) {
            return index;
        }
        let looped = &clip.loop_frames;
        page.add_clip(
            clip.rate,
            clip.frames.as_flattened(),
            looped.start,
            looped.end,
        );
        self.given.push(clip.clone());
        self.given.len() - 1
    }
}
