//! What a browser must do in a way of its own: mipmaps, shaders, the limiter and loop points.

use checks::*;

use super::{picture_after, shipped, stopped};

/// `heard` gives the last sixth of a second or more, and `pitch` its frequency.
const EAR: &str = "
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to, ...rest) {
        if (to instanceof AudioDestinationNode) {
            window.sound = this.context;
            window.ear = connect.call(this, new AnalyserNode(sound, { fftSize: 8192 }));
        }
        return connect.call(this, to, ...rest);
    };
    window.heard = () => {
        const samples = new Float32Array(8192);
        ear.getFloatTimeDomainData(samples);
        return samples;
    };
    window.peak = () => Math.max(...heard().map(Math.abs));
    window.pitch = () => {
        const rises = heard().filter((sample, at, all) => all[at - 1] < 0 && sample >= 0);
        return rises.length * sound.sampleRate / 8192;
    };";

fn number(browser: &mut Browser, code: &str) -> f64 {
    browser.eval(code).as_f64().unwrap()
}

/// Runs updates until the sound's own clock has gone on by so many seconds.
fn listen(browser: &mut Browser, seconds: f64) {
    let end = number(browser, "sound.currentTime") + seconds;
    browser.wait_until(&format!("tick(1000 / 60), sound.currentTime >= {end}"));
}

#[test]
fn shrunk_pictures_clear_pixels_and_light_come_out_right() {
    let shipped = shipped();
    let mut browser = stopped(&shipped.1, "");
    browser.tap("KeyC");
    let picture = picture_after(&mut browser, 2);
    let scale = picture.width() / 320;
    let squares = [
        [64, 64, 64],
        [64, 64, 64],
        [200, 100, 50],
        [0, 255, 0],
        [192, 128, 192],
        [94, 129, 164],
    ];
    for (index, expected) in (0..).zip(squares) {
        let found = picture[((32 * index + 16) * scale, 16 * scale)].0;
        let is_near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(is_near, "square {index} is {found:?}");
    }
}

#[test]
fn the_mix_is_turned_down_only_while_it_is_too_loud() {
    let shipped = shipped();
    let mut browser = stopped(&shipped.1, EAR);
    browser.set_key("KeyO", true);
    listen(&mut browser, 1.0);
    let alone = number(&mut browser, "peak()");
    browser.set_key("KeyO", false);
    listen(&mut browser, 0.2);
    browser.set_key("KeyL", true);
    listen(&mut browser, 1.0);
    let together = number(&mut browser, "peak()");
    assert!((0.49..0.51).contains(&alone), "one sound reaches {alone}");
    assert!((0.8..=1.0).contains(&together), "three reach {together}");
}

#[test]
fn an_intro_plays_only_once() {
    let shipped = shipped();
    let mut browser = stopped(&shipped.1, EAR);
    browser.tap("KeyI");
    listen(&mut browser, 0.8);
    for _ in 0..15 {
        listen(&mut browser, 0.1);
        let pitch = number(&mut browser, "pitch()");
        assert!((420.0..460.0).contains(&pitch), "the pitch is {pitch}");
    }
}
