//! From a sound file to samples.

use std::borrow::Cow;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use kit::{Vec2, vec2};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as SoundError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::decode::{Decode, check_size, format_name};

/// So that a reader which is stuck at one damaged packet does not try for ever.
const MAX_DAMAGED: u32 = 10_000;

/// A decoded sound.
#[derive(Default)]
pub struct Clip {
    /// Frames a second.
    pub rate: u32,
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
}

impl Clip {
    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    /// Adds one stream, less any damaged packets. Returns whether another follows.
    fn append(
        &mut self,
        format: &mut dyn FormatReader,
        track: u32,
        decoder: &mut dyn AudioDecoder,
    ) -> Result<bool> {
        // A header's length is often wrong. The packets know theirs, and cost little to count.
        let (mut packets, mut promised, mut damaged) = (Vec::new(), 0, 0);
        let has_more = loop {
            match format.next_packet() {
                Ok(Some(packet)) if packet.track_id != track => {}
                Ok(Some(packet)) => {
                    promised += packet.dur.get() as usize;
                    check_size(4 * (self.frames.len() + promised))?;
                    packets.push(packet);
                }
                Err(SoundError::DecodeError(_)) if damaged < MAX_DAMAGED => damaged += 1,
                end => break matches!(end, Err(SoundError::ResetRequired)),
            }
        };
        let mut samples = Vec::<f32>::new();
        self.frames.reserve(promised);
        for packet in packets {
            let Ok(decoded) = decoder.decode(&packet) else {
                continue;
            };
            check_size(4 * (self.frames.len() + decoded.frames()))?;
            decoded.copy_to_vec_interleaved(&mut samples);
            let gains = gains_of(decoded.spec().channels());
            let stereo = |frame: &[f32]| {
                let sum: Vec2 = frame.iter().zip(&gains).map(|(it, gains)| gains * it).sum();
                (sum * 32768.0).as_i16vec2().to_array()
            };
            self.rate = decoded.spec().rate();
            self.frames
                .extend(samples.chunks_exact(gains.len()).map(stereo));
        }
        Ok(has_more)
    }
}

impl Decode for Clip {
    const MAX_WHILE_WAITING: usize = 64 << 10;

    fn decode(mut bytes: Cow<'static, [u8]>) -> Result<Self> {
        let kind = format_name(&bytes);
        let unplayable = |kind: &str| {
            anyhow!("it is {kind}, which cannot be played. Export it as Ogg Vorbis or 16-bit WAV")
        };
        if kind == "WAV" {
            forget_wav_sizes(bytes.to_mut());
        }
        // The decoder would take an ID3v1 tag for a part of the last packet, and drop both.
        if let Some(tag) = bytes
            .len()
            .checked_sub(128)
            .filter(|&it| bytes[it..].starts_with(b"TAG"))
        {
            bytes.to_mut().truncate(tag);
        }
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let format = symphonia::default::get_probe().probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        );
        let is_supported = ["WAV", "OGG", "MP3", "FLAC", "AIFF"].contains(&&*kind);
        let kind = if is_supported {
            format!("a damaged or unusual kind of {kind}")
        } else {
            kind
        };
        let mut format = format.map_err(|_| unplayable(&kind))?;
        let mut clip = Self::default();
        // An Ogg file may be a chain of streams.
        loop {
            let track = format.default_track(TrackType::Audio);
            let track = track.and_then(|it| Some((it.id, it.codec_params.as_ref()?.audio()?)));
            let (id, codec) = track.ok_or_else(|| unplayable(&kind))?;
            let kind = if codec.codec == CODEC_ID_OPUS {
                "Opus"
            } else {
                &kind
            };
            let decoder =
                symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
            if !clip.append(
                &mut *format,
                id,
                &mut *decoder.map_err(|_| unplayable(kind))?,
            )? {
                break;
            }
        }
        ensure!(!clip.frames.is_empty() && clip.rate > 0, "it has no sound");
        Ok(clip)
    }
}

/// A program that streams a WAV cannot go back to write its sizes. Some mark them as unknown, which
/// the decoder takes, and others leave zero or a guess.
fn forget_wav_sizes(wav: &mut [u8]) {
    const UNKNOWN: &[u8] = &[0xff; 4];
    wav[4..8].copy_from_slice(UNKNOWN);
    let data = wav
        .windows(8)
        .take(4096)
        .position(|it| it.starts_with(b"data"));
    if let Some(size) = data
        .map(|at| &mut wav[at + 4..at + 8])
        .filter(|it| **it == [0; 4])
    {
        size.copy_from_slice(UNKNOWN);
    }
}

/// How much of each channel goes to the left and to the right.
fn gains_of(channels: &Channels) -> Vec<Vec2> {
    let side = |speaker: Position| match speaker {
        Position::FRONT_LEFT => Vec2::X,
        Position::FRONT_RIGHT => Vec2::Y,
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER => {
            vec2(FRAC_1_SQRT_2, 0.0)
        }
        Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER => {
            vec2(0.0, FRAC_1_SQRT_2)
        }
        _ => Vec2::splat(FRAC_1_SQRT_2),
    };
    match (channels, channels.count()) {
        (_, ..=1) => vec![Vec2::ONE],
        (Channels::Positioned(speakers), 3..) => speakers.iter().map(side).collect(),
        (_, count) => Vec2::AXES.into_iter().cycle().take(count).collect(),
    }
}
