//! From a sound file to samples.
//!
//! The crate `symphonia` has a *reader*, which splits a file into packets, and a *decoder*, which turns
//! each packet into frames. A *frame* here is one moment of sound: a sample for each channel.

mod loop_points;

use std::borrow::Cow;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;
use std::ops::Range;

use anyhow::{Error, Result, anyhow, ensure};
use kit::Vec2;
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as SoundError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::decode::{Decode, check_decoded_size, format_name};
use loop_points::LoopPoints;

/// Reading stops after this many damaged packets, since a reader may fail on the same packet for ever.
const MAX_DAMAGED_PACKETS: u32 = 10_000;

/// The formats that can be played, as [`format_name`] spells them.
const SUPPORTED_FORMATS: [&str; 5] = ["WAV", "OGG", "MP3", "FLAC", "AIFF"];

const BYTES_PER_FRAME: usize = size_of::<[i16; 2]>();

/// A decoder's samples run from -1.0 to 1.0. Multiplying by this makes them 16-bit samples.
const FULL_SCALE: f32 = 32768.0;

// A channel's gain says how much of it goes to the left speaker, in `x`, and to the right, in `y`.
const LEFT: Vec2 = Vec2::X;
const RIGHT: Vec2 = Vec2::Y;

/// The gain that halves a channel's power, which is 3 dB quieter.
const HALF_POWER: f32 = FRAC_1_SQRT_2;

/// A decoded sound.
#[derive(Default)]
pub struct SoundClip {
    /// How many frames play in a second.
    pub rate: u32,
    /// Each frame is a left sample and a right sample.
    pub frames: Vec<[i16; 2]>,
    /// The frames that play again and again when the sound loops. This range is never empty.
    pub loop_frames: Range<usize>,
    /// If the file's loop points cannot be used, this says why. The whole sound then loops.
    pub loop_problem: Option<String>,
}

impl SoundClip {
    /// How long the sound lasts.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    fn set_loop(&mut self, points: &LoopPoints) {
        match points.frames(self.frames.len(), self.rate) {
            Ok(frames) => self.loop_frames = frames,
            Err(error) => {
                self.loop_frames = 0..self.frames.len();
                self.loop_problem = Some(error.to_string());
            }
        }
    }

    /// Decodes a stream, and adds its frames to the clip. A packet that fails to decode is left out.
    fn append(&mut self, stream: Stream, decoder: &mut dyn AudioDecoder) -> Result<()> {
        self.frames.reserve(stream.frame_count);
        let mut samples = Vec::<f32>::new();
        for packet in stream.packets {
            let Ok(decoded) = decoder.decode(&packet) else {
                continue;
            };
            check_frame_count(self.frames.len() + decoded.frames())?;
            decoded.copy_to_vec_interleaved(&mut samples);
            self.rate = decoded.spec().rate();
            let gains = gains_of(decoded.spec().channels());
            let frames = samples.chunks_exact(gains.len());
            self.frames.extend(frames.map(|it| to_stereo(it, &gains)));
        }
        Ok(())
    }
}

impl Decode for SoundClip {
    /// A file of over 64 KiB is decoded in the background.
    const MAX_FOREGROUND_BYTES: usize = 64 << 10;

    fn decode(mut bytes: Cow<'static, [u8]>) -> Result<Self> {
        let format = format_name(&bytes);
        let mut loop_points = LoopPoints::default();
        if format == "WAV" {
            loop_points.read_wav(&bytes);
            forget_wav_sizes(bytes.to_mut());
        }
        remove_id3v1_tag(&mut bytes);
        let mut reader = open(bytes).map_err(|_| unreadable(&format))?;
        loop_points.read_comments(&mut *reader);
        let mut clip = Self::default();
        // Most files have one stream, but an Ogg file may have a chain of them, one after another.
        loop {
            let mut track = Track::open(&*reader, &format)?;
            let stream = Stream::read(&mut *reader, track.id, clip.frames.len())?;
            let is_last = stream.is_last;
            clip.append(stream, &mut *track.decoder)?;
            if is_last {
                break;
            }
        }
        ensure!(!clip.frames.is_empty() && clip.rate > 0, "it has no sound");
        clip.set_loop(&loop_points);
        Ok(clip)
    }
}

/// Finds the reader for a file's format.
fn open(bytes: Cow<'static, [u8]>) -> Result<Box<dyn FormatReader>, SoundError> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let no_hint = Default::default();
    let probe = symphonia::default::get_probe();
    probe.probe(&no_hint, source, Default::default(), Default::default())
}

/// The audio track of a reader's current stream.
struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
}

impl Track {
    fn open(reader: &dyn FormatReader, format: &str) -> Result<Self> {
        let Some(track) = reader.default_track(TrackType::Audio) else {
            return Err(unreadable(format));
        };
        let Some(parameters) = track.codec_params.as_ref().and_then(|it| it.audio()) else {
            return Err(unreadable(format));
        };
        let codecs = symphonia::default::get_codecs();
        match codecs.make_audio_decoder(parameters, &Default::default()) {
            Ok(decoder) => Ok(Self {
                id: track.id,
                decoder,
            }),
            Err(_) if parameters.codec == CODEC_ID_OPUS => Err(unplayable("Opus")),
            Err(_) => Err(unreadable(format)),
        }
    }
}

/// The packets of one stream's track, before they are decoded.
struct Stream {
    packets: Vec<Packet>,
    /// How many frames the packets hold in all. A file's header has a length too, but it is often wrong.
    frame_count: usize,
    /// Whether this is the file's last stream.
    is_last: bool,
}

impl Stream {
    /// Reads one stream's packets, and leaves out any that are damaged. Fails if the whole sound is too
    /// long. `earlier_frames` is how many frames the streams before this one have already added to it.
    fn read(reader: &mut dyn FormatReader, track_id: u32, earlier_frames: usize) -> Result<Self> {
        let mut stream = Self {
            packets: Vec::new(),
            frame_count: 0,
            is_last: true,
        };
        let mut damaged = 0;
        loop {
            match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != track_id => {}
                Ok(Some(packet)) => {
                    stream.frame_count += packet.dur.get() as usize;
                    check_frame_count(earlier_frames + stream.frame_count)?;
                    stream.packets.push(packet);
                }
                Err(SoundError::DecodeError(_)) if damaged < MAX_DAMAGED_PACKETS => damaged += 1,
                // The reader has come to the next stream of a chain.
                Err(SoundError::ResetRequired) => {
                    stream.is_last = false;
                    return Ok(stream);
                }
                Ok(None) | Err(_) => return Ok(stream),
            }
        }
    }
}

fn check_frame_count(frames: usize) -> Result<()> {
    check_decoded_size(BYTES_PER_FRAME * frames)
}

/// The error for a file that cannot be opened. If its format is a supported one, the file is blamed.
fn unreadable(format: &str) -> Error {
    if SUPPORTED_FORMATS.contains(&format) {
        unplayable(&format!("a damaged or unusual kind of {format}"))
    } else {
        unplayable(format)
    }
}

fn unplayable(kind: &str) -> Error {
    anyhow!("it is {kind}, which cannot be played. Export it as Ogg Vorbis or 16-bit WAV")
}

/// Replaces the file size in a WAV's header with "unknown", which the reader accepts. If the size of the
/// `data` chunk is zero, it is replaced too. A program that streams a WAV cannot go back to fill in
/// these sizes, and may leave zero or a guess.
fn forget_wav_sizes(wav: &mut [u8]) {
    const UNKNOWN_SIZE: &[u8] = &[0xff; 4];
    const SEARCHED_BYTES: usize = 4096;
    // The file, and each chunk in it, starts with four bytes for a name and four for a size.
    const HEADER_BYTES: usize = 8;
    const SIZE_IN_HEADER: Range<usize> = 4..HEADER_BYTES;

    wav[SIZE_IN_HEADER].copy_from_slice(UNKNOWN_SIZE);
    // Look for the `data` chunk's header at each offset near the file's start.
    let mut headers = wav.windows(HEADER_BYTES).take(SEARCHED_BYTES);
    let Some(start) = headers.position(|it| it.starts_with(b"data")) else {
        return;
    };
    let data_chunk = &mut wav[start..];
    if data_chunk[SIZE_IN_HEADER] == [0; 4] {
        data_chunk[SIZE_IN_HEADER].copy_from_slice(UNKNOWN_SIZE);
    }
}

/// An ID3v1 tag holds an MP3's title and artist, at the file's end. If the tag stayed, `symphonia` would
/// mistake it for a part of the last packet, and then drop that whole packet.
fn remove_id3v1_tag(bytes: &mut Cow<'static, [u8]>) {
    const TAG_BYTES: usize = 128;
    if let Some(start) = bytes.len().checked_sub(TAG_BYTES)
        && bytes[start..].starts_with(b"TAG")
    {
        bytes.to_mut().truncate(start);
    }
}

/// Mixes one sample from each channel down to the left and the right.
#[inline]
fn to_stereo(samples: &[f32], gains: &[Vec2]) -> [i16; 2] {
    let mut sum = Vec2::ZERO;
    for (sample, gain) in samples.iter().zip(gains) {
        sum += gain * sample;
    }
    (sum * FULL_SCALE).as_i16vec2().to_array()
}

/// How much of each channel goes to the left and to the right.
fn gains_of(channels: &Channels) -> Vec<Vec2> {
    let count = channels.count();
    if count <= 1 {
        // Mono plays in full on both sides.
        return vec![Vec2::ONE];
    }
    match channels {
        Channels::Positioned(speakers) if count > 2 => speakers.iter().map(gain_of).collect(),
        // Stereo, or channels with no known positions. They go to the left and to the right in turn.
        _ => [LEFT, RIGHT].into_iter().cycle().take(count).collect(),
    }
}

fn gain_of(speaker: Position) -> Vec2 {
    match speaker {
        Position::FRONT_LEFT => LEFT,
        Position::FRONT_RIGHT => RIGHT,
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER => {
            LEFT * HALF_POWER
        }
        Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER => {
            RIGHT * HALF_POWER
        }
        _ => Vec2::splat(HALF_POWER),
    }
}
