//! The JavaScript functions that the game calls on its web page. `page/main.js` makes the `Page` object.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = warn)]
    pub fn log(text: &str);

    #[derive(Clone)]
    pub type Page;

    /// `reads_text` says whether the game wants typed text at the moment.
    #[wasm_bindgen(method, js_name = setWindow)]
    pub fn set_window(this: &Page, title: &str, has_cursor: bool, reads_text: bool);

    #[wasm_bindgen(method, js_name = setFullscreen)]
    pub fn set_fullscreen(this: &Page, is_on: bool);

    #[wasm_bindgen(method, js_name = setIcon)]
    pub fn set_icon(this: &Page, rgba: &[u8], width: u32);

    /// Offers the player a recording of their recent play to download.
    #[wasm_bindgen(method, js_name = offerReport)]
    pub fn offer_report(this: &Page);

    /// Tells the player why saves are not being kept. `None` means that all is well.
    #[wasm_bindgen(method, js_name = showSaveProblem)]
    pub fn show_save_problem(this: &Page, problem: Option<&str>);

    // The next four use local storage. `catch` turns a JavaScript exception into an `Err`.
    #[wasm_bindgen(method, catch)]
    pub fn read(this: &Page, key: &str) -> Result<Option<Vec<u8>>, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn write(this: &Page, key: &str, bytes: &[u8]) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn remove(this: &Page, key: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn keys(this: &Page) -> Result<Vec<String>, JsValue>;

    /// Gives the page a sound clip, whose samples alternate between the left and right channels. Clips
    /// are numbered from 0, in the order of these calls. The loop's ends count pairs of samples.
    #[wasm_bindgen(method, js_name = addClip)]
    pub fn add_clip(this: &Page, rate: u32, samples: &[i16], loop_start: usize, loop_end: usize);

    /// Starts a sound, or changes one that is playing. `clip` is the clip's number, and the other
    /// arguments are the fields of [`host_core::audio::Voice`].
    #[wasm_bindgen(method, js_name = setVoice)]
    #[allow(clippy::too_many_arguments)]
    pub fn set_voice(
        this: &Page,
        id: Option<u64>,
        clip: usize,
        volume: f32,
        fade_seconds: f32,
        pitch: f32,
        pan: f32,
        repeats: bool,
        is_music: bool,
        is_ending: bool,
    );

    #[wasm_bindgen(method, js_name = setVolumes)]
    pub fn set_volumes(this: &Page, effects: f32, music: f32);
}
