//! Writes WAV files.

use std::f32::consts::TAU;
use std::iter;

/// A WAV of these samples, which are between -1.0 and 1.0. With 32 bits it holds floats.
pub fn wav(rate: u32, channels: u16, bits: u16, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let mut data = Vec::new();
    for sample in samples {
        data.extend(encode(sample, bits).repeat(channels.into()));
    }
    let data_size = data.len() as u32;
    let format: u16 = if bits == 32 { 3 } else { 1 };
    let frame_size = channels * bits / 8;
    let bytes_a_second = rate * u32::from(frame_size);

    let mut file = b"RIFF".to_vec();
    file.extend((36 + data_size).to_le_bytes());
    file.extend(b"WAVEfmt ");
    file.extend(16_u32.to_le_bytes());
    file.extend(format.to_le_bytes());
    file.extend(channels.to_le_bytes());
    file.extend(rate.to_le_bytes());
    file.extend(bytes_a_second.to_le_bytes());
    file.extend(frame_size.to_le_bytes());
    file.extend(bits.to_le_bytes());
    file.extend(b"data");
    file.extend(data_size.to_le_bytes());
    file.extend(data);
    file
}

/// Half a second of 440 Hz at half the full level, as `tone.ogg` and `tone.mp3` are.
pub fn tone(rate: u32, channels: u16, bits: u16) -> Vec<u8> {
    let sample = |index: u32| 0.5 * (TAU * 440.0 * index as f32 / rate as f32).sin();
    wav(rate, channels, bits, (0..rate / 2).map(sample))
}

/// A tenth of a second at one level.
pub fn steady(level: f32) -> Vec<u8> {
    wav(1000, 1, 16, iter::repeat_n(level, 100))
}

/// Adds a `smpl` chunk with one loop, which includes its last frame.
pub fn with_loop(mut wav: Vec<u8>, first: u32, last: u32) -> Vec<u8> {
    let sampler = [0, 0, 0, 0, 0, 0, 0, 1, 0];
    let only_loop = [0, 0, first, last, 0, 0];
    wav.resize(wav.len().next_multiple_of(2), 0);
    wav.extend(b"smpl");
    wav.extend(60_u32.to_le_bytes());
    wav.extend(
        sampler
            .into_iter()
            .chain(only_loop)
            .flat_map(u32::to_le_bytes),
    );
    let size = wav.len() as u32 - 8;
    wav[4..8].copy_from_slice(&size.to_le_bytes());
    wav
}

fn encode(sample: f32, bits: u16) -> Vec<u8> {
    match bits {
        8 => vec![(128.0 + sample * 127.0) as u8],
        32 => sample.to_le_bytes().to_vec(),
        _ => {
            let whole = (sample * i32::MAX as f32) as i32;
            let dropped_bytes = 4 - usize::from(bits / 8);
            whole.to_le_bytes()[dropped_bytes..].to_vec()
        }
    }
}
