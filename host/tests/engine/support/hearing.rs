//! Measures sound.

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// What is on one side, if that is taken for a sine.
pub struct Sine {
    pub frequency: f32,
    pub amplitude: f32,
}

pub fn hear(frames: &[[f32; 2]], side: usize, rate: u32) -> Sine {
    let samples: Vec<f32> = frames.iter().map(|frame| frame[side]).collect();
    let count = samples.len() as f32;
    let rises = samples
        .array_windows()
        .filter(|[before, after]| *before < 0.0 && *after >= 0.0)
        .count();
    let power = samples.iter().map(|it| it * it).sum::<f32>() / count;
    Sine {
        frequency: rises as f32 * rate as f32 / count,
        amplitude: (2.0 * power).sqrt(),
    }
}

/// To within 7%.
#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    let is_near = (found - expected).abs() <= 0.07 * expected + 0.001;
    assert!(is_near, "{found} is not {expected}");
}
